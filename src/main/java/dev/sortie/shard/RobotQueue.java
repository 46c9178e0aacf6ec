package dev.sortie.shard;

import dev.sortie.dispatch.Candidate;
import dev.sortie.engine.Programs;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionRobot;
import dev.sortie.model.Capabilities;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.RobotView;
import dev.sortie.model.Wait;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.RobotSession;
import dev.sortie.tree.Target;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A robot with its link, its holds and its missions. It passes each change on to those missions. Belongs to a loop. */
public final class RobotQueue implements MissionRobot {
    static final int MAX_MISSIONS = 10_000;

    /** How long a submission waits for a new robot to say what it offers. */
    private static final long FIRST_REPORT_MILLIS = 2000;

    private final Loop loop;
    private final RobotSession session;
    private final RobotReporter reporter;
    private final RobotHolds holds;
    private final RobotStateKeeper state;
    private final RobotDirectory directory;
    private final boolean configured;
    private final TurnOrder turns = new TurnOrder();
    private final Timer dispatchSoon;
    private final RobotAvailability availability;
    private final IdleRuns idle;
    private final Reloads reloads;

    /** All its missions, also the new ones that are not yet in the store and so have no turn. */
    private int missionCount;

    // The link and the holds as the queued missions were last told them.
    private @Nullable Wait queueWait;
    private Holds holdsTold = Holds.NONE;

    private CompletableFuture<@Nullable Void> firstReport = new CompletableFuture<>();
    private boolean closed;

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
        dispatchSoon = Timer.of(loop, this::dispatch);
        this.configured = configured;
        session = open.apply(new SessionListener(writer));
        state = new RobotStateKeeper(session.spec().id(), session.actions(), writer);
        idle = new IdleRuns(loop, this, state, pools.calls());
        availability = new RobotAvailability(this, idle, pools);
        holds = new RobotHolds(loop, state, setup.holds());
        reporter = new RobotReporter(loop, writer, session, holds, turns, idle);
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
        return holds.current().keepBack(mission) ? Wait.HOLD : queueWait;
    }

    @Override
    public boolean holdStops(MissionSummary mission) {
        return holds.current().stop(mission);
    }

    /** Called from within a mission's step, so the other missions hear of it afterwards. */
    @Override
    public void holdAfterFailure(String reason) {
        if (holds.holdAfterFailure(session.spec(), reason)) {
            turnsMayChange();
        }
    }

    @Override
    public void turnsMayChange() {
        dispatchSoon.fireNext();
    }

    /** A schedule's mission is new, so it would pass these holds, but nobody has asked for it since they were set. */
    boolean refusesScheduled(boolean overrideHold) {
        return holds.has(overrideHold ? Hold.Kind.OUTAGE : Hold.Kind.FAILURE);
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
        return holds.current().strongest();
    }

    /** Takes effect at once, whether or not the store is up. A repeat changes nothing. */
    void hold(Hold.Kind kind, String reason, String by) {
        holds.add(kind, reason, by);
        dispatch();
    }

    List<Hold> ownHolds() {
        return holds.own();
    }

    void lift(Predicate<Hold> which) {
        holds.lift(which);
        dispatch();
    }

    /** Call {@link #dispatch} afterwards. */
    void setFleetHolds(List<Hold> all) {
        holds.setFleet(all);
    }

    /** {@code actions} names the stops that the operator vouches for. Completes once that is on disk. */
    public CompletableFuture<@Nullable Void> release(@Nullable List<String> actions) {
        return state.release(actions);
    }

    /** What the robot offers. For a robot that is new, this waits a moment for it to say. */
    public CompletableFuture<Capabilities> capabilities() {
        return firstReport.thenApply(unused -> offer());
    }

    public RobotView view(boolean withNodes) {
        return reporter.view(configured, withNodes);
    }

    void restoreState(RobotState stored) {
        state.restore(stored);
        holds.refresh();
    }

    void storeState() {
        state.store();
    }

    void setParked(MissionSummary mission, boolean isParked) {
        turns.setParked(mission, isParked);
    }

    /** Whether any unfinished mission names it, parked or not. */
    boolean hasMissions() {
        return missionCount > 0 || turns.hasAnyParked();
    }

    boolean isTakenByParkedMission() {
        return turns.firstParked() != null;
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
        close();
        reporter.announceDeleted();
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
        Wait wait = session.isOnline() ? Wait.ROBOT : firstReport.isDone() ? Wait.LINK : null;
        boolean changed = wait != queueWait || !holds.current().equals(holdsTold);
        queueWait = wait;
        holdsTold = holds.current();
        turns.started().forEach(Mission::reconcile);
        availability.returnWhatCannotBegin(turns, holds.current());
        availability.cancelIdleTreeIfInTheWay(turns, holds.current());
        turns.dispatch(
                session.isOnline() && !isTakenByParkedMission(),
                session.actions(),
                holds.current(),
                loop.time().wallMillis(),
                reloads::prepare);
        if (changed) {
            turns.waiting().toList().forEach(Mission::reconcile);
        }
        if (wait != null || hold() != null) {
            reporter.announceIfChanged();
        }
        availability.review();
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

    private final class SessionListener implements RobotSession.Listener {
        private final ShardWriter writer;
        private boolean checkedForRestore;

        SessionListener(ShardWriter writer) {
            this.writer = writer;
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

        @Override
        public void actionsInFirstReport(List<Report.ActionStatus> actions) {
            if (!checkedForRestore) {
                checkedForRestore = true;
                RestoreCheck.missionBehind(turns.all(), actions)
                        .ifPresent(mission -> holds.holdAfterRestore(session.spec(), mission));
            }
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
            state.updateStops();
            dispatch();
        }
    }
}
