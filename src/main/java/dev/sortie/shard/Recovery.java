package dev.sortie.shard;

import static java.util.Objects.requireNonNull;

import dev.sortie.archive.StoredShard;
import dev.sortie.claim.ClaimNotice;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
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
    /** Also read on the journal's thread. */
    private final Map<String, Parked> parked = new ConcurrentSkipListMap<>();

    /** The cancels that are on their way to the store. */
    private final Map<String, CompletableFuture<@Nullable Void>> canceling = new HashMap<>();

    /** Each mission has a write of its own, so that one which the store rejects holds up no other. */
    private final List<CompletableFuture<?>> writes = new ArrayList<>();

    Recovery(Shard shard) {
        this.shard = shard;
    }

    public boolean isParked(String mission) {
        return parked.containsKey(mission) || canceling.containsKey(mission);
    }

    /** Ends a parked mission. What its robot still did for it has been cancelled as a stray, or will be. */
    public CompletableFuture<@Nullable Void> cancel(String id) {
        shard.writer().requireHealthy();
        Parked mission = parked.remove(id);
        if (mission == null) {
            CompletableFuture<@Nullable Void> earlier = canceling.get(id);
            return earlier != null ? earlier : shard.writer().whenStored();
        }
        if (mission.summary().idle()) {
            shard.robots().idleTreeCanceled(requireNonNull(mission.summary().robot()));
        }
        Failure doubt = Failure.of(
                Failure.Kind.ROBOT,
                "The mission was canceled while parked. Its robot did not confirm a stop, and may still be moving.");
        List<Change> ending =
                ending(mission.row(), MissionState.CANCELED, mayBeMoving(mission.summary()) ? doubt : null);
        CompletableFuture<@Nullable Void> written = shard.writer().commit(ending, () -> {
            canceling.remove(id);
            shard.whereabouts().left(id, shard.lease().shard());
            setParkedOnRobot(mission.summary(), false);
            shard.missions().open();
        });
        canceling.put(id, written);
        return written;
    }

    /** On the shard's loop. Completes once the missions that failed or were parked are on disk as such. */
    CompletableFuture<@Nullable Void> recover(StoredShard stored) {
        shard.robots().restore(stored.robots());
        shard.restoreDocuments(stored.documents(), shard.holds().outage(stored.state(), now()));
        restore(stored.missions());
        shard.robots().restoreStates(stored.robotStates());
        RestoredCallers.pause(shard, stored, parked.values().stream().map(Parked::summary));
        shard.schedules().restore(stored.schedules(), shard.holds().isStale(stored.state()));
        shard.holds().restore(stored, missingRobots(), now());
        CompletableFuture<@Nullable Void> written = open();
        shard.writer().keepAlive();
        return written;
    }

    /** Takes in the mission that has come from another shard, if there is one. */
    void takeIn(StoredShard.Missions stored, long lastEventId) {
        restore(stored);
        writes.clear();
        stored.readable()
                .forEach(mission -> shard.missions().arrived(mission.row().id(), lastEventId));
    }

    private void restore(StoredShard.Missions stored) {
        stored.unreadable().forEach(mission -> giveUp(mission.row(), null, mission.cause()));
        stored.readable().forEach(this::tryToRestore);
    }

    /** A robot has been added or changed, so the missions that were parked for it may be able to run. */
    void retry(String robot) {
        List<Parked> waiting = parked.values().stream()
                .filter(mission -> robot.equals(mission.summary().robot()))
                .toList();
        for (Parked mission : waiting) {
            StoredShard.StoredMission stored = mission.stored();
            setParkedOnRobot(mission.summary(), stored == null);
            if (stored != null) {
                parked.remove(mission.row().id());
                tryToRestore(stored);
            }
        }
        shard.robots().absent().arrived(shard.robots().queue(robot));
        if (!waiting.isEmpty()) {
            var unused = open();
        }
    }

    private Set<String> missingRobots() {
        return parked.values().stream()
                .map(mission -> mission.summary().robot())
                .filter(robot -> robot != null && shard.robots().find(robot) == null)
                .collect(Collectors.toSet());
    }

    private CompletableFuture<@Nullable Void> open() {
        shard.missions().open();
        CompletableFuture<?>[] all = writes.toArray(CompletableFuture<?>[]::new);
        writes.clear();
        return CompletableFuture.allOf(all).<@Nullable Void>handle((written, delayed) -> null);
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
        if (stored.summary().awaitsPool() && queue != null && !queue.canRun(stored.checked())) {
            queue = null;
        }
        if (robot != null && queue == null && !stored.summary().awaitsPool()) {
            throw new Unsupported("its robot '" + robot + "' is not configured here");
        }
        // Queued missions wait for the link as long as it takes, but one that has started would fail.
        boolean hasStarted = stored.summary().startedAt() != null;
        if (queue != null && hasStarted && !shard.robots().hasAdapter(queue)) {
            throw new Unsupported("the adapter of its robot '" + robot + "' is not installed here");
        }
        if (queue != null && hasStarted && Adapters.isLocked(queue.session().spec())) {
            throw new Unsupported("the credentials of its robot '" + robot + "' cannot be decrypted");
        }
        if (queue != null && !queue.canRun(stored.checked())) {
            throw new Unsupported("its robot '" + robot + "' has changed between simulated and real");
        }
        shard.missions()
                .restore(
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
            Failure error = Failure.of(Failure.Kind.RECOVERY, "The mission cannot be recovered: " + reason + ".");
            writes.add(shard.writer().commit(ending(row, MissionState.FAILED, error)));
        }
    }

    private void park(MissionRow row, StoredShard.@Nullable StoredMission stored, String reason) {
        MissionSummary before = summary(row);
        MissionState state = before.state() == MissionState.RUNNING ? MissionState.PAUSED : before.state();
        MissionSummary summary = before.in(state, Wait.RECOVERY, reason, before.startedAt());
        MissionRow changed = MissionRows.row(summary, row.shard(), row.recipe(), withClocksStopped(row.checkpoint()));
        parked.put(
                row.id(),
                new Parked(
                        changed,
                        summary,
                        stored == null
                                ? null
                                : new StoredShard.StoredMission(
                                        changed, summary, Checkpoint.read(changed.checkpoint()), stored.checked())));
        setParkedOnRobot(summary, true);
        shard.whereabouts().entered(row.id(), row.shard());
        writes.add(shard.writer().commitLatest(() -> changesIfParked(row.id())));
    }

    /** A write that was set aside is tried again after later ones, and must not undo a cancel or an unparking. */
    private List<Change> changesIfParked(String id) {
        Parked latest = parked.get(id);
        return latest == null ? List.of() : changes(latest.row(), latest.summary(), ClaimNotice.Type.MISSION_PARKED);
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

    private void setParkedOnRobot(MissionSummary mission, boolean isParked) {
        RobotQueue queue = mission.robot() == null ? null : shard.robots().find(mission.robot());
        if (queue != null) {
            queue.setParked(mission, isParked);
        }
    }

    private List<Change> ending(MissionRow row, MissionState state, @Nullable Failure error) {
        // The id before that of the final event is the snapshot's.
        long eventId = MissionWatch.firstEventId(shard.lease()) + 2;
        MissionSummary summary = summary(row).ended(state, error, now(), eventId);
        return changes(
                MissionRows.row(summary, row.shard(), row.recipe(), row.checkpoint()),
                summary,
                ClaimNotice.Type.MISSION_ENDED);
    }

    private static List<Change> changes(MissionRow row, MissionSummary summary, ClaimNotice.Type forClaims) {
        return List.of(
                new Change.UpdateMission(row),
                MissionRows.announcement(summary, row.summary()),
                ClaimNotice.of(forClaims, row.id()).toChange());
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
        return shard.context().wallTime();
    }
}
