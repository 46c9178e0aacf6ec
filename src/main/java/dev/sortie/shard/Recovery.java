package dev.sortie.shard;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.archive.StoredShard;
import dev.sortie.common.Json;
import dev.sortie.engine.Failure;
import dev.sortie.mission.MissionSetup;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.MissionRows;
import dev.sortie.mission.checkpoint.Unsupported;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Submission;
import dev.sortie.model.Wait;
import dev.sortie.robot.Connection;
import dev.sortie.store.Change;
import dev.sortie.store.MissionRow;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/**
 * Builds a shard's robots and missions again from what was stored. A mission that is damaged fails alone. One that this
 * process merely cannot run is parked: it stays in the store as it is, for a process that can.
 */
public final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    /** {@code stored} is null if it could not even be read here. */
    private record Parked(MissionRow row, MissionSummary summary, StoredShard.@Nullable StoredMission stored) {}

    private final Shard shard;
    private final Map<String, Parked> parked = new TreeMap<>();
    private final Set<String> canceling = new HashSet<>();
    private final List<Change> changes = new ArrayList<>();

    Recovery(Shard shard) {
        this.shard = shard;
    }

    public boolean isParked(String mission) {
        return parked.containsKey(mission) || canceling.contains(mission);
    }

    /** Ends a parked mission. What its robot still did for it has been cancelled as a stray, or will be. */
    public CompletableFuture<@Nullable Void> cancel(String id) {
        shard.writer().requireHealthy();
        Parked mission = parked.remove(id);
        if (mission == null) {
            return shard.writer().whenStored();
        }
        canceling.add(id);
        Failure doubt = Failure.of(
                Failure.Kind.ROBOT,
                "The mission was canceled while parked. Its robot did not confirm a stop, and may still be moving.");
        end(mission.row(), MissionState.CANCELED, mayBeMoving(mission.summary()) ? doubt : null);
        return shard.writer().commit(takeChanges(), () -> {
            canceling.remove(id);
            keepRobot(mission.summary(), false);
            shard.open();
        });
    }

    /** On the shard's loop. Completes once the missions that failed or were parked are on disk as such. */
    CompletableFuture<@Nullable Void> recover(StoredShard stored) {
        shard.robots().restore(stored.robots());
        stored.unreadable().forEach(mission -> giveUp(mission.row(), null, mission.cause()));
        stored.missions().forEach(this::tryToRestore);
        for (RobotQueue queue : shard.robots().queues()) {
            String state = stored.robotStates().get(queue.session().spec().id());
            if (state != null) {
                queue.restoreState(state);
            }
        }
        shard.holds().restore(stored.state());
        CompletableFuture<@Nullable Void> written = open();
        shard.writer().keepAlive();
        return written;
    }

    /** A robot has been added or changed, so the missions that were parked for it may be able to run. */
    void retry(String robot) {
        List<Parked> waiting = parked.values().stream()
                .filter(mission -> robot.equals(mission.summary().robot()))
                .toList();
        for (Parked mission : waiting) {
            StoredShard.StoredMission stored = mission.stored();
            keepRobot(mission.summary(), stored == null);
            if (stored != null) {
                parked.remove(mission.row().id());
                tryToRestore(stored);
            }
        }
        if (!waiting.isEmpty()) {
            var unused = open();
        }
    }

    private CompletableFuture<@Nullable Void> open() {
        shard.open();
        return changes.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : shard.writer().commit(takeChanges(), () -> {}).exceptionally(delayed -> null);
    }

    private void tryToRestore(StoredShard.StoredMission stored) {
        try {
            restore(stored);
        } catch (RuntimeException e) {
            giveUp(stored.row(), stored, e);
        }
    }

    private void restore(StoredShard.StoredMission stored) {
        String robot = stored.summary().robot();
        RobotQueue queue = robot == null ? null : shard.robots().find(robot);
        if (robot != null && queue == null) {
            throw new Unsupported("its robot '" + robot + "' is not configured here");
        }
        // Queued missions wait for the link as long as it takes, but one that has started would fail.
        if (queue != null
                && stored.summary().startedAt() != null
                && !shard.robots().hasAdapter(queue)) {
            throw new Unsupported("the adapter of its robot '" + robot + "' is not installed here");
        }
        if (queue != null
                && stored.summary().startedAt() != null
                && Adapters.isLocked(queue.session().spec())) {
            throw new Unsupported("the credentials of its robot '" + robot + "' cannot be decrypted");
        }
        if (queue != null && !queue.canRun(stored.checked())) {
            throw new Unsupported("its robot '" + robot + "' has changed between simulated and real");
        }
        shard.restore(
                queue,
                stored.checked(),
                MissionSetup.recovered(
                        stored.summary(),
                        stored.row().recipe(),
                        stored.checked().require(),
                        stored.checkpoint(),
                        shard.lease()));
    }

    /** What the robot still does for the mission is cancelled as a stray, since no tree guards it. */
    private void giveUp(MissionRow row, StoredShard.@Nullable StoredMission stored, RuntimeException cause) {
        String reason = StringUtils.stripEnd(reason(cause), ".");
        boolean sound = cause instanceof Unsupported || cause instanceof InvalidTreeException;
        LOG.atError()
                .addKeyValue("mission", row.id())
                .addKeyValue("robot", row.robot())
                .log(
                        "Mission {} {}: {}",
                        row.id(),
                        sound ? "is parked" : "cannot be recovered",
                        StringUtils.normalizeSpace(reason));
        if (sound) {
            park(row, stored, "This process cannot run the mission: " + reason + ".");
        } else {
            end(
                    row,
                    MissionState.FAILED,
                    Failure.of(Failure.Kind.RECOVERY, "The mission cannot be recovered: " + reason + "."));
        }
    }

    private void park(MissionRow row, StoredShard.@Nullable StoredMission stored, String reason) {
        MissionSummary before = summary(row);
        MissionState state = before.state() == MissionState.RUNNING ? MissionState.PAUSED : before.state();
        MissionSummary summary = before.in(state, Wait.RECOVERY, reason, before.startedAt());
        MissionRow changed = store(row, summary, withClocksStopped(row.checkpoint()));
        parked.put(
                row.id(),
                new Parked(
                        changed,
                        summary,
                        stored == null
                                ? null
                                : new StoredShard.StoredMission(
                                        changed, summary, Checkpoint.read(changed.checkpoint()), stored.checked())));
        keepRobot(summary, true);
    }

    private String withClocksStopped(String json) {
        try {
            Checkpoint checkpoint = Checkpoint.read(json);
            return Json.write(new Checkpoint(
                    checkpoint.format(), checkpoint.progress().stopped(shard.lease()), checkpoint.tree()));
        } catch (Unsupported newerFormat) {
            return json;
        }
    }

    private boolean mayBeMoving(MissionSummary mission) {
        if (mission.robot() == null || mission.startedAt() == null) {
            return false;
        }
        RobotQueue queue = shard.robots().find(mission.robot());
        boolean startMayArrive = shard.context().wallMillis() - shard.lease().acquiredAt()
                < Connection.DEADLINE.multipliedBy(2).toMillis();
        return queue == null
                || !queue.session().isOnline()
                || queue.session().actions().hasUnconfirmedCancels()
                || startMayArrive;
    }

    private void keepRobot(MissionSummary mission, boolean keeps) {
        RobotQueue queue = mission.robot() == null ? null : shard.robots().find(mission.robot());
        if (queue != null && mission.startedAt() != null) {
            queue.setParked(mission.id(), keeps);
        }
    }

    private void end(MissionRow row, MissionState state, @Nullable Failure error) {
        // The id before that of the final event is the snapshot's.
        long eventId = MissionWatch.firstEventId(shard.lease()) + 2;
        store(row, summary(row).ended(state, error, now(), eventId), row.checkpoint());
    }

    @CanIgnoreReturnValue
    private MissionRow store(MissionRow row, MissionSummary summary, String checkpoint) {
        MissionRow changed = MissionRows.row(summary, row.shard(), row.recipe(), checkpoint);
        changes.add(new Change.UpdateMission(changed));
        changes.add(MissionRows.announcement(summary, changed.summary()));
        return changed;
    }

    private List<Change> takeChanges() {
        List<Change> taken = List.copyOf(changes);
        changes.clear();
        return taken;
    }

    private static String reason(RuntimeException cause) {
        if (cause instanceof InvalidTreeException) {
            return "its tree does not load here: " + cause.getMessage();
        }
        return cause instanceof IllegalArgumentException
                ? String.valueOf(cause.getMessage())
                : "what is stored of it is damaged (" + cause.getClass().getSimpleName() + ")";
    }

    private MissionSummary summary(MissionRow row) {
        try {
            return Json.read(row.summary(), MissionSummary.class);
        } catch (JacksonException e) {
            Submission blank =
                    new Submission(Sources.of(""), null, row.robot(), null, Map.of(), 0, 0, false, null, null, "");
            return MissionSummary.submitted(row.id(), "", blank, now());
        }
    }

    private Instant now() {
        return Instant.ofEpochMilli(shard.context().wallMillis());
    }
}
