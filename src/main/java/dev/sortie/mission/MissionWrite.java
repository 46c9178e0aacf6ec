package dev.sortie.mission;

import dev.sortie.common.Json;
import dev.sortie.engine.Failure;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.store.Change;
import dev.sortie.store.KeyClaim;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionRow;
import dev.sortie.store.MissionStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One checkpoint on its way to the store, with the history and the announcements that lead up to it. */
final class MissionWrite implements Journal.Write {
    /** What only a mission's first write has. */
    record Birth(String recipe, Submission.@Nullable Key key) {}

    private final Mission mission;
    private final long revision;
    private final Still still;
    private final HistoryEntry.@Nullable Part history;
    private final List<MissionSummary> announcements;
    private final @Nullable Birth birth;
    private final long bytes;
    private boolean abandoned;
    private @Nullable String defect;

    MissionWrite(Mission mission, long revision, List<MissionSummary> announcements, @Nullable Birth birth) {
        this.mission = mission;
        this.revision = revision;
        this.announcements = announcements;
        this.birth = birth;
        history = mission.recorder.take();
        still = mission.stillToStore();
        bytes = mission.run.bytes();
    }

    @Override
    public Lease lease() {
        return mission.shard.lease;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public List<Change> changes() {
        MissionSummary summary = still.summary();
        if (abandoned) {
            return List.of(new Change.DeleteMission(summary.id()));
        }
        MissionRow row = row(summary, lease().shard(), mission.recipe, checkpoint());
        List<Change> changes = new ArrayList<>();
        if (birth == null) {
            changes.add(new Change.UpdateMission(row));
        } else {
            Submission.Key key = birth.key();
            changes.add(new Change.CreateMission(
                    row, birth.recipe(), key == null ? null : new KeyClaim(key.key(), key.fingerprint(), row.id())));
        }
        if (history != null) {
            changes.add(new Change.AppendHistory(
                    row.id(), still.progress().history().parts() - 1, Json.write(history)));
        }
        announcements.forEach(changed ->
                changes.add(announcement(changed, changed.equals(summary) ? row.summary() : Json.write(changed))));
        return changes;
    }

    static MissionRow row(MissionSummary summary, int shard, String recipe, String checkpoint) {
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

    static Change announcement(MissionSummary summary, String json) {
        return new Change.Announce("mission", summary.robot(), json);
    }

    @Override
    public void done(MissionStore.Outcome outcome) {
        if (abandoned) {
            return;
        }
        String fault = defect;
        mission.worker().loop.execute(() -> {
            if (fault != null) {
                mission.end(Ending.failed(Failure.Kind.ERROR, "The tree's state cannot be stored: " + fault));
            }
            mission.saver.done(revision, still.summary(), outcome);
        });
    }

    @Override
    public void delayed() {
        // The client of a submission is told that nothing happened, so what may have reached the disk is taken back.
        if (!abandoned) {
            abandoned = birth != null;
            mission.worker().loop.execute(mission.saver::delayed);
        }
    }

    private String checkpoint() {
        try {
            return Json.write(new Checkpoint(Checkpoint.FORMAT, still.progress(), TreeCheckpoint.of(still.tree())));
        } catch (RuntimeException e) {
            // A plug-in's node can cause this, and must not hold up the other missions' writes.
            defect = String.valueOf(e.getMessage());
            return Json.write(new Checkpoint(Checkpoint.FORMAT, still.progress(), null));
        }
    }
}
