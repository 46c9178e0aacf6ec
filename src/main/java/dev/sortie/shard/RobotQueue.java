package dev.sortie.shard;

import dev.sortie.dispatch.Candidate;
import dev.sortie.engine.Programs;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionRobot;
import dev.sortie.model.Capabilities;
import dev.sortie.model.EventData;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.RobotView;
import dev.sortie.model.Wait;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.RobotAction;
import dev.sortie.robot.session.RobotSession;
import dev.sortie.tree.Target;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A robot with its link, its holds and its missions, each of which it tells of changes in the others. Belongs to a loop. */
public final class RobotQueue implements MissionRobot {
    static final int MAX_MISSIONS = 10_000;

    private static final Logger LOG = LoggerFactory.getLogger(RobotQueue.class);
    private static final int QUEUE_SHOWN = 100;

    /** How long a submission waits for a new robot to say what it offers. */
    private static final long FIRST_REPORT_MILLIS = 2000;

    private final Loop loop;
    private final RobotSession session;
    private final RobotEvents events;
    private final RobotStateKeeper state;
    private final RobotDirectory directory;
    private final boolean configured;
    private final HoldPolicy policy;
    private final TurnOrder turns = new TurnOrder();
    private final Timer dispatchSoon;
    private final RobotAvailability availability;
    private final IdleRuns idle;
    private final Reloads reloads;

    /** All its missions, also the new ones that are not yet in the store and so have no turn. */
    private int missionCount;

    /** Missions that had the robot, and that this process cannot run. The robot is theirs until they are cancelled. */
    private final Set<String> parked = new TreeSet<>();

    /** Parked missions that never had the robot. They keep no other from it. */
    private final Set<String> parkedInQueue = new TreeSet<>();

    /** What the queued missions were last told. */
    private @Nullable Wait queueWait;

    private CompletableFuture<@Nullable Void> firstReport = new CompletableFuture<>();
    private boolean deleted;
    private boolean closed;
    private List<Hold> fleetHolds = List.of();
    private Holds holds = Holds.NONE;
    private Holds holdsTold = Holds.NONE;

    RobotQueue(
            Loop loop,
            ShardWriter writer,
            RobotSetup setup,
            PoolRobots pools,
            Reloads reloads,
            boolean configured,
            Function<RobotSession.Listener, RobotSession> open) {
        this.loop = loop;
        this.reloads = reloads;
        directory = setup.directory();
        policy = setup.holds();
        dispatchSoon = Timer.of(loop, this::dispatch);
        this.configured = configured;
        session = open.apply(new SessionListener(writer));
        state = new RobotStateKeeper(session.spec().id(), session.actions(), writer);
        idle = new IdleRuns(loop, this, state, pools.calls());
        availability = new RobotAvailability(this, idle, pools);
        events = new RobotEvents(
                writer,
                () -> new EventData.RobotChange(
                        session.spec().id(),
                        link(),
                        session.linkProblem(),
                        session.actions().isBlocked(),
                        hold(),
                        deleted));
        awaitFirstReport();
    }

    @Override
    public RobotSession session() {
        return session;
    }

    @Override
    public @Nullable Wait obstacle(MissionSummary mission) {
        if (turns.isBehindAnother(mission)) {
            return Wait.PREEMPTION;
        }
        return holds.keepBack(mission) ? Wait.HOLD : queueWait;
    }

    @Override
    public boolean holdStops(MissionSummary mission) {
        return holds.stop(mission);
    }

    /** Called from within a mission's step, so the other missions hear of it afterwards. */
    @Override
    public void holdAfterFailure(String reason) {
        String choice = session.spec().afterFailure();
        if (choice == null ? policy.afterFailure() : choice.equals("hold")) {
            state.hold(new Hold(Hold.Kind.FAILURE, reason, Hold.SERVICE, now()));
            holds = Holds.of(state.holds(), fleetHolds);
            turnsMayChange();
        }
    }

    @Override
    public void turnsMayChange() {
        dispatchSoon.fireNext();
    }

    boolean hasFailureHold() {
        return state.holds().stream().anyMatch(hold -> hold.kind() == Hold.Kind.FAILURE);
    }

    @Override
    public void idleTreeCanceled() {
        idle.canceled();
    }

    Candidate.Availability availability() {
        return availability.now();
    }

    boolean isClosed() {
        return closed;
    }

    /** The strongest of its holds, or null. */
    public @Nullable Hold hold() {
        return holds.strongest();
    }

    /** Takes effect at once, whether or not the store is up. A repeat changes nothing. */
    void hold(Hold.Kind kind, String reason, String by) {
        state.add(new Hold(kind, reason, by, now()));
        dispatch();
    }

    List<Hold> ownHolds() {
        return state.holds();
    }

    void lift(Predicate<Hold> which) {
        state.lift(which);
        dispatch();
    }

    /** Call {@link #dispatch} afterwards. */
    void setFleetHolds(List<Hold> all) {
        fleetHolds = all;
        holds = Holds.of(state.holds(), fleetHolds);
    }

    /** {@code actions} names the stops that the operator vouches for. Completes once that is on disk. */
    public CompletableFuture<@Nullable Void> release(@Nullable List<String> actions) {
        return state.release(actions);
    }

    /** What the robot offers. For a robot that is new, this waits a moment for it to say. */
    public CompletableFuture<Capabilities> capabilities() {
        return firstReport.thenApply(unused -> Capabilities.of(session.isSimulated(), session.leaves()));
    }

    public RobotView view(boolean withNodes) {
        RobotSpec robot = session.spec();
        long heardAt = session.heardAt();
        Mission first = turns.first();
        List<String> waiting =
                turns.waiting().limit(QUEUE_SHOWN).map(Mission::id).toList();
        return new RobotView(
                robot.id(),
                robot.adapter(),
                robot.url(),
                configured,
                link(),
                session.linkProblem(),
                session.shownTelemetry(),
                heardAt == Timer.NEVER ? null : Math.max(0, loop.now() - heardAt),
                first == null ? parked.stream().findFirst().orElse(null) : first.id(),
                first == null ? null : RobotView.CurrentMission.of(first.shownSummary()),
                waiting,
                turns.waitingCount(),
                turns.preemptedCount(),
                session.actions().isBlocked(),
                session.actions().unconfirmedCancels().stream()
                        .map(RobotAction::id)
                        .toList(),
                hold(),
                holds.all(),
                robot.afterFailure(),
                robot.labels(),
                robot.idle(),
                idle.error(),
                withNodes ? session.leaves() : null);
    }

    void restoreState(RobotState stored) {
        state.restore(stored);
        holds = Holds.of(state.holds(), fleetHolds);
    }

    void storeState() {
        state.store();
    }

    void setParked(MissionSummary mission, boolean isParked) {
        Set<String> ids = mission.startedAt() == null ? parkedInQueue : parked;
        if (isParked) {
            ids.add(mission.id());
        } else {
            ids.remove(mission.id());
        }
    }

    /** Whether any unfinished mission names it, parked or not. */
    boolean hasMissions() {
        return missionCount > 0 || hasParked() || !parkedInQueue.isEmpty();
    }

    boolean hasParked() {
        return !parked.isEmpty();
    }

    boolean isConfigured() {
        return configured;
    }

    /** A tree that was loaded for a simulated robot passes over the leaves that it lacks, so no real one may run it. */
    boolean canRun(Programs.Checked tree) {
        return session.isSimulated() == (tree.recipe().target().mode() == Target.Mode.SIMULATED_ROBOT);
    }

    int missionCount() {
        return missionCount;
    }

    void reserve() {
        missionCount++;
    }

    void unreserve() {
        missionCount--;
        turnsMayChange();
    }

    void replace(RobotSpec robot, RobotAdapter adapter) {
        if (!Objects.equals(robot.idle(), session.spec().idle())) {
            idle.startAfresh();
        }
        if (robot.connectsLike(session.spec())) {
            session.amend(robot);
            turnsMayChange();
        } else {
            session.replace(robot, adapter);
            awaitFirstReport();
        }
    }

    void delete() {
        deleted = true;
        close();
        events.announceIfChanged();
    }

    /** Call {@link #dispatch} afterwards. */
    void add(Mission mission) {
        directory.missionAdded(mission.id(), session.spec().id());
        turns.add(mission);
        idle.added(mission);
    }

    void replace(Mission earlier, Mission later) {
        turns.replace(earlier, later);
        idle.added(later);
    }

    /** Call {@link #dispatch} afterwards. */
    void remove(Mission mission) {
        directory.missionRemoved(mission.id());
        turns.remove(mission);
        idle.removed(mission);
    }

    void allowIdleTree() {
        idle.startAfresh();
    }

    void close() {
        closed = true;
        turns.all().forEach(mission -> directory.missionRemoved(mission.id()));
        session.close();
    }

    /** Tells the missions of a change in the robot's holds or link, and gives the robot to the one whose turn it is. */
    void dispatch() {
        if (closed) {
            return;
        }
        holds = Holds.of(state.holds(), fleetHolds);
        Wait wait = session.isOnline() ? Wait.ROBOT : firstReport.isDone() ? Wait.LINK : null;
        boolean changed = wait != queueWait || !holds.equals(holdsTold);
        queueWait = wait;
        holdsTold = holds;
        turns.started().forEach(Mission::reconcile);
        availability.makeWay(turns, holds);
        turns.dispatch(
                session.isOnline() && parked.isEmpty(),
                session.actions(),
                holds,
                loop.time().wallMillis(),
                reloads::prepare);
        if (changed) {
            turns.waiting().toList().forEach(Mission::reconcile);
        }
        if (wait != null || hold() != null) {
            events.announceIfChanged();
        }
        availability.review();
    }

    private Instant now() {
        return Instant.ofEpochMilli(loop.time().wallMillis());
    }

    private void awaitFirstReport() {
        CompletableFuture<@Nullable Void> awaited = firstReport.isDone() ? new CompletableFuture<>() : firstReport;
        firstReport = awaited;
        loop.after(FIRST_REPORT_MILLIS, () -> {
            if (awaited.complete(null)) {
                dispatch();
            }
        });
    }

    private RobotView.LinkState link() {
        return session.isOnline() ? RobotView.LinkState.ONLINE : RobotView.LinkState.OFFLINE;
    }

    private final class SessionListener implements RobotSession.Listener {
        private final ShardWriter writer;
        private boolean compared;

        SessionListener(ShardWriter writer) {
            this.writer = writer;
        }

        @Override
        public @Nullable String duplicateOf(@Nullable String bootId, long epoch) {
            return directory.heard(session.spec().id(), bootId, epoch);
        }

        @Override
        public @Nullable String ownerOf(String action, long epoch) {
            return directory.carriesOut(session.spec().id(), action, epoch);
        }

        @Override
        public long leastEpoch() {
            return directory.leastEpoch(session.spec().id());
        }

        @Override
        public void linkChanged() {
            firstReport.complete(null);
            robotChanged();
        }

        @Override
        public void telemetryChanged(Map<String, @Nullable Object> changes) {
            Mission first = turns.first();
            if (first != null) {
                first.telemetryChanged(changes);
            }
        }

        /** A start is stored before it is sent. So if the robot knows one that its mission does not, the store has gone back. */
        @Override
        public void remembers(List<Report.ActionStatus> actions) {
            if (compared) {
                return;
            }
            compared = true;
            RestoreCheck.missionBehind(turns.all(), actions).ifPresent(mission -> {
                String reason = "The robot has done more of mission " + mission
                        + " than the store knows, which must have been restored.";
                LOG.warn(
                        "Robot {} is held. {} Check it, and then POST /fleet/resume or /robots/{id}/resume",
                        session.spec().id(),
                        reason);
                state.hold(new Hold(Hold.Kind.OUTAGE, reason, Hold.SERVICE, now()));
                holds = Holds.of(state.holds(), fleetHolds);
            });
        }

        @Override
        public void cancelsChanged() {
            robotChanged();
        }

        @Override
        public void confirmOwnership(Runnable then) {
            writer.commit(List.of(), then);
        }

        private void robotChanged() {
            state.update();
            dispatch();
        }
    }
}
