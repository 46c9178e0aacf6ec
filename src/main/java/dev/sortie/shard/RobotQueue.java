package dev.sortie.shard;

import dev.sortie.engine.Programs;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionRobot;
import dev.sortie.mission.MissionStage;
import dev.sortie.model.Capabilities;
import dev.sortie.model.RobotView;
import dev.sortie.model.Wait;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.ActionLedger;
import dev.sortie.robot.session.RobotAction;
import dev.sortie.robot.session.RobotSession;
import dev.sortie.tree.Target;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A robot with its missions: the one that has it, those that this one preempted, and the queue. Belongs to a loop. */
public final class RobotQueue implements MissionRobot {
    static final int MAX_MISSIONS = 10_000;

    private static final int QUEUE_SHOWN = 100;

    /** How long a submission waits for a new robot to say what it offers. */
    private static final long FIRST_REPORT_MILLIS = 2000;

    /** By priority and then by age, which ids sort by. */
    private static final Comparator<Mission> TURN =
            Comparator.<Mission>comparingInt(RobotQueue::priority).reversed().thenComparing(Mission::id);

    private final Loop loop;
    private final RobotSession session;
    private final RobotEvents events;
    private final RobotStateKeeper state;
    private final RobotDirectory directory;
    private final boolean configured;
    private final NavigableSet<Mission> queued = new TreeSet<>(TURN);

    /** Those of the queued missions that may preempt. */
    private final NavigableSet<Mission> preempting = new TreeSet<>(TURN);

    /** The first has the robot. Each of the others was preempted by one before it, whose priority is higher. */
    private final NavigableSet<Mission> started = new TreeSet<>(TURN);

    /** All its missions, also the new ones that are not yet in the store and so in none of the sets. */
    private int missionCount;

    /** Missions that had the robot, and that this process cannot run. The robot is theirs until they are cancelled. */
    private final Set<String> parked = new TreeSet<>();

    /** What the queued missions were last told. */
    private @Nullable Wait queueWait;

    private CompletableFuture<@Nullable Void> firstReport = new CompletableFuture<>();
    private boolean deleted;

    RobotQueue(
            Loop loop,
            ShardWriter writer,
            RobotDirectory directory,
            boolean configured,
            Function<RobotSession.Listener, RobotSession> open) {
        this.loop = loop;
        this.directory = directory;
        this.configured = configured;
        session = open.apply(new SessionListener(writer));
        state = new RobotStateKeeper(session.spec().id(), session.actions(), writer);
        events = new RobotEvents(
                writer,
                () -> new RobotEvents.State(
                        session.spec().id(),
                        link(),
                        session.linkProblem(),
                        session.actions().isBlocked(),
                        deleted));
        awaitFirstReport();
    }

    @Override
    public RobotSession session() {
        return session;
    }

    @Override
    public @Nullable Wait obstacle(String missionId) {
        boolean preempted =
                started.stream().skip(1).anyMatch(mission -> mission.id().equals(missionId));
        return preempted ? Wait.PREEMPTION : queueWait;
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
        List<String> waiting = Stream.concat(started.stream().skip(1), queued.stream())
                .limit(QUEUE_SHOWN)
                .map(Mission::id)
                .toList();
        return new RobotView(
                robot.id(),
                robot.adapter(),
                robot.url(),
                configured,
                link(),
                session.linkProblem(),
                session.shownTelemetry(),
                heardAt == Timer.NEVER ? null : Math.max(0, loop.now() - heardAt),
                started.isEmpty()
                        ? parked.stream().findFirst().orElse(null)
                        : started.first().id(),
                waiting,
                queued.size() + Math.max(0, started.size() - 1),
                session.actions().isBlocked(),
                session.actions().unconfirmedCancels().stream()
                        .map(RobotAction::id)
                        .toList(),
                withNodes ? session.leaves() : null);
    }

    void restoreState(String json) {
        state.restore(json);
    }

    void setParked(String mission, boolean isParked) {
        if (isParked) {
            parked.add(mission);
        } else {
            parked.remove(mission);
        }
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
    }

    void replace(RobotSpec robot, RobotAdapter adapter) {
        session.replace(robot, adapter);
        awaitFirstReport();
    }

    void delete() {
        deleted = true;
        session.close();
        events.announceIfChanged();
    }

    /** Call {@link #dispatch} afterwards. */
    void add(Mission mission) {
        (mission.isStarted() ? started : queued).add(mission);
        if (!mission.isStarted() && mission.summary().preempt()) {
            preempting.add(mission);
        }
    }

    void remove(Mission mission) {
        queued.remove(mission);
        preempting.remove(mission);
        started.remove(mission);
        dispatch();
    }

    /** Gives the robot to the mission whose turn it is. While the robot is offline nobody's turn comes, or each would fail in turn. */
    void dispatch() {
        boolean available = session.isOnline() && parked.isEmpty();
        Wait wait = session.isOnline() ? Wait.ROBOT : firstReport.isDone() ? Wait.LINK : null;
        boolean waitChanged = wait != queueWait;
        queueWait = wait;
        Mission next = available ? nextToStart() : null;
        if (next != null) {
            queued.remove(next);
            preempting.remove(next);
            started.add(next);
        }
        // The lowest priority first, so that whatever must stop is being cancelled before anything starts.
        for (Mission mission : List.copyOf(started.descendingSet())) {
            if (available || mission != started.first()) {
                mission.setPreempted(mission != started.first());
            } else {
                mission.reconcile();
            }
        }
        if (next != null) {
            next.start();
        }
        if (waitChanged) {
            List.copyOf(queued).forEach(Mission::reconcile);
        }
    }

    private @Nullable Mission nextToStart() {
        ActionLedger actions = session.actions();
        if (started.isEmpty()) {
            return actions.hasUnconfirmedCancels() ? null : firstWaiting(queued);
        }
        Mission urgent = firstWaiting(preempting);
        return urgent != null && priority(urgent) > priority(started.first()) && !actions.isBlocked() ? urgent : null;
    }

    /** Passes over a mission that was cancelled in the queue, which stays there until its end is on disk. */
    private static @Nullable Mission firstWaiting(NavigableSet<Mission> missions) {
        for (Mission mission : missions) {
            if (mission.stage() == MissionStage.QUEUED) {
                return mission;
            }
        }
        return null;
    }

    private static int priority(Mission mission) {
        return mission.summary().priority();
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

        SessionListener(ShardWriter writer) {
            this.writer = writer;
        }

        @Override
        public @Nullable String duplicateOf(@Nullable String bootId) {
            return directory.heard(session.spec().id(), bootId);
        }

        @Override
        public void linkChanged() {
            firstReport.complete(null);
            robotChanged();
        }

        @Override
        public void telemetryChanged(Map<String, @Nullable Object> changes) {
            if (!started.isEmpty()) {
                started.first().telemetryChanged(changes);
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
            state.update();
            List.copyOf(started).forEach(Mission::reconcile);
            dispatch();
            events.announceIfChanged();
        }
    }
}
