package dev.sortie.shard;

import dev.sortie.archive.StoredShard;
import dev.sortie.common.Json;
import dev.sortie.engine.Failure;
import dev.sortie.mission.MissionSetup;
import dev.sortie.mission.checkpoint.MissionRows;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Submission;
import dev.sortie.store.Change;
import dev.sortie.store.MissionRow;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** Builds a shard's robots and missions again from what was stored. A mission that cannot be read fails alone. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    private final Shard shard;
    private final List<Change> failures = new ArrayList<>();

    private Recovery(Shard shard) {
        this.shard = shard;
    }

    /** On the shard's loop. Completes once the missions that failed are on disk as such. */
    static CompletableFuture<@Nullable Void> recover(Shard shard, StoredShard stored) {
        Recovery recovery = new Recovery(shard);
        shard.robots().restore(stored.robots());
        stored.unreadable().forEach(mission -> recovery.fail(mission.row(), mission.cause()));
        for (StoredShard.StoredMission mission : stored.missions()) {
            try {
                recovery.restore(mission);
            } catch (RuntimeException e) {
                recovery.fail(mission.row(), e);
            }
        }
        shard.open();
        return recovery.failures.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : shard.writer().commit(recovery.failures, () -> {}).exceptionally(delayed -> null);
    }

    private void restore(StoredShard.StoredMission stored) {
        String robot = stored.summary().robot();
        RobotQueue queue = robot == null ? null : shard.robots().find(robot);
        if (robot != null && queue == null) {
            throw new IllegalArgumentException("its robot '" + robot + "' is no longer configured");
        }
        if (queue != null && !queue.canRun(stored.checked())) {
            throw new IllegalArgumentException("its robot '" + robot + "' has changed between simulated and real");
        }
        shard.restore(
                queue,
                stored.checked(),
                MissionSetup.recovered(
                        stored.summary(),
                        stored.row().recipe(),
                        stored.checked().require(),
                        stored.checkpoint(),
                        shard.lease().previouslyAliveAt()));
    }

    /** The checkpoint stays as it is. What the robot still does for the mission is cancelled as a stray. */
    private void fail(MissionRow row, RuntimeException cause) {
        String reason = reason(cause);
        LOG.atError()
                .addKeyValue("mission", row.id())
                .addKeyValue("robot", row.robot())
                .log("Mission {} cannot be recovered: {}", row.id(), StringUtils.normalizeSpace(reason));
        Instant now = Instant.ofEpochMilli(shard.context().wallMillis());
        Failure error = Failure.of(
                Failure.Kind.RECOVERY, "The mission cannot be recovered: " + StringUtils.stripEnd(reason, ".") + ".");
        // The id before that of the final event is the snapshot's.
        long eventId = MissionWatch.firstEventId(shard.lease()) + 2;
        MissionSummary failed = summary(row, now).ended(MissionState.FAILED, error, now, eventId);
        MissionRow ended = MissionRows.row(failed, row.shard(), row.recipe(), row.checkpoint());
        failures.add(new Change.UpdateMission(ended));
        failures.add(MissionRows.announcement(failed, ended.summary()));
    }

    private static String reason(RuntimeException cause) {
        if (cause instanceof InvalidTreeException) {
            return "its tree no longer loads: " + cause.getMessage();
        }
        return cause instanceof IllegalArgumentException
                ? String.valueOf(cause.getMessage())
                : "what is stored of it is damaged (" + cause.getClass().getSimpleName() + ")";
    }

    private static MissionSummary summary(MissionRow row, Instant now) {
        try {
            return Json.read(row.summary(), MissionSummary.class);
        } catch (JacksonException e) {
            Submission blank =
                    new Submission(Sources.of(""), null, row.robot(), null, Map.of(), 0, 0, false, null, null, "");
            return MissionSummary.submitted(row.id(), "", blank, now).in(MissionState.FAILED, null, null);
        }
    }
}
