package dev.sortie.mission;

import dev.sortie.common.Json;
import dev.sortie.executor.Timer;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.ActionLedger;
import dev.sortie.robot.session.RobotAction;
import dev.sortie.robot.session.RobotSession;
import dev.sortie.store.Change;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A robot with its missions: the one that has it, those that this one preempted, and the queue. Belongs to a loop. */
final class Lane implements RobotSession.Listener {
    static final int MAX_MISSIONS = 10_000;

    private static final int QUEUE_SHOWN = 100;

    /** How long a submission waits for a new robot to say what it offers. */
    private static final long FIRST_REPORT_MILLIS = 2000;

    private static final Comparator<Mission> TURN = Comparator.<Mission>comparingInt(
                    mission -> mission.summary.priority())
            .reversed()
            .thenComparing(Mission::id);

    record LinkEvent(
            String id,
            RobotView.@Nullable LinkState link,
            @Nullable String linkError,
            boolean blocked,
            boolean deleted) {}

    final RobotSession session;
    final boolean configured;

    /** Missions of this robot, those that are not yet in the store included. */
    int missions;

    private final Shard shard;
    private final NavigableSet<Mission> queue = new TreeSet<>(TURN);
    private final NavigableSet<Mission> preempting = new TreeSet<>(TURN);

    /** The first has the robot. Each of the others was preempted by one before it, whose priority is higher. */
    private final NavigableSet<Mission> started = new TreeSet<>(TURN);

    private CompletableFuture<@Nullable Void> heard = new CompletableFuture<>();
    private @Nullable LinkEvent announced;
    private boolean announcing;
    private boolean deleted;

    Lane(Shard shard, RobotSpec robot, boolean configured) {
        this.shard = shard;
        this.configured = configured;
        Services services = shard.services;
        session = new RobotSession(
                shard.worker.loop,
                robot,
                services.adapters().named(robot.adapter()),
                shard.lease.epoch(),
                services.timeouts(),
                services.random(),
                this);
        awaitFirstReport();
    }

    CompletableFuture<Offer> offer() {
        return heard.thenApply(unused -> Offer.of(session));
    }

    void replace(RobotSpec robot) {
        session.replace(robot, shard.services.adapters().named(robot.adapter()));
        awaitFirstReport();
    }

    void delete() {
        deleted = true;
        session.close();
        announce();
    }

    /** Call {@link #dispatch} afterwards. */
    void add(Mission mission) {
        (mission.isStarted() ? started : queue).add(mission);
        if (!mission.isStarted() && mission.summary.preempt()) {
            preempting.add(mission);
        }
    }

    void remove(Mission mission) {
        queue.remove(mission);
        preempting.remove(mission);
        started.remove(mission);
        dispatch();
    }

    /** Gives the robot to the mission whose turn it is. */
    void dispatch() {
        Mission next = nextToStart();
        if (next != null) {
            queue.remove(next);
            preempting.remove(next);
            started.add(next);
        }
        // The lowest first, so that whatever must stop is being cancelled before anything starts.
        for (Mission mission : List.copyOf(started.descendingSet())) {
            mission.setPreempted(mission != started.first());
        }
        if (next != null) {
            next.start();
        }
    }

    RobotView view(boolean withNodes) {
        RobotSpec robot = session.spec();
        long heardAt = session.heardAt();
        List<String> waiting = Stream.concat(started.stream().skip(1), queue.stream())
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
                Json.plain(session.telemetry()),
                heardAt == Timer.NEVER ? null : Math.max(0, shard.worker.loop.now() - heardAt),
                started.isEmpty() ? null : started.first().id(),
                waiting,
                queue.size() + Math.max(0, started.size() - 1),
                session.actions().isBlocked(),
                session.actions().unconfirmedCancels().stream()
                        .map(RobotAction::id)
                        .toList(),
                withNodes ? session.leaves() : null);
    }

    @Override
    public void linkChanged() {
        heard.complete(null);
        cancelsChanged();
    }

    @Override
    public void telemetryChanged(Map<String, @Nullable Object> changes) {
        if (!started.isEmpty()) {
            started.first().run.telemetry(changes);
        }
    }

    @Override
    public void cancelsChanged() {
        List.copyOf(started).forEach(Mission::update);
        dispatch();
        announce();
    }

    @Override
    public void confirmOwnership(Runnable then) {
        shard.commit(List.of(), then);
    }

    private @Nullable Mission nextToStart() {
        ActionLedger actions = session.actions();
        if (started.isEmpty()) {
            return actions.hasUnconfirmedCancels() ? null : first(queue);
        }
        Mission urgent = first(preempting);
        return urgent != null
                        && urgent.summary.priority() > started.first().summary.priority()
                        && !actions.isBlocked()
                ? urgent
                : null;
    }

    private static @Nullable Mission first(NavigableSet<Mission> missions) {
        for (Mission mission : missions) {
            if (!mission.isEnding()) {
                return mission;
            }
        }
        return null;
    }

    private void awaitFirstReport() {
        CompletableFuture<@Nullable Void> first = heard.isDone() ? new CompletableFuture<>() : heard;
        heard = first;
        shard.worker.loop.after(FIRST_REPORT_MILLIS, () -> first.complete(null));
    }

    private RobotView.LinkState link() {
        return session.isOnline() ? RobotView.LinkState.ONLINE : RobotView.LinkState.OFFLINE;
    }

    /** Tells the fleet's event stream of the robot's state, one write at a time. */
    private void announce() {
        String id = session.spec().id();
        LinkEvent event = new LinkEvent(
                id, link(), session.linkProblem(), session.actions().isBlocked(), deleted);
        if (!announcing && !event.equals(announced)) {
            announced = event;
            announcing = true;
            shard.commit(List.of(new Change.Announce("robot", id, Json.write(event))), () -> {
                announcing = false;
                announce();
            });
        }
    }
}
