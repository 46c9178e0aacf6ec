package dev.sortie.mission.checkpoint;

import dev.sortie.common.Json;
import dev.sortie.model.MissionSummary;
import dev.sortie.store.Change;
import dev.sortie.store.MissionRow;
import java.time.Instant;

/** Puts a mission into the forms that the store takes. */
public final class MissionRows {
    private MissionRows() {}

    public static MissionRow row(MissionSummary summary, int shard, String recipe, String checkpoint) {
        Instant ended = summary.endedAt();
        return new MissionRow(
                summary.id(),
                shard,
                summary.robot(),
                summary.state().name(),
                ended == null ? null : ended.toEpochMilli(),
                recipe,
                Json.write(summary),
                checkpoint);
    }

    /** An event for the fleet's stream. {@code json} is the summary, which the caller has usually written already. */
    public static Change announcement(MissionSummary summary, String json) {
        return new Change.Announce("mission", summary.robot(), json);
    }
}
