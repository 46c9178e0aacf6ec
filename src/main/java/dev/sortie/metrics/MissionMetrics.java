package dev.sortie.metrics;

import static java.util.Objects.requireNonNull;

import dev.sortie.mission.MissionObserver;
import dev.sortie.model.LibraryTree;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.robot.Report;
import dev.sortie.store.Journal;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Counts and times missions, actions and commits. */
@Component
final class MissionMetrics implements MissionObserver, Journal.Listener {
    private static final Duration[] WAITS = millis(10, 100, 1000, 5000, 15_000, 60_000, 300_000, 900_000, 3_600_000);
    private static final Duration[] COMMITS = millis(1, 2, 5, 10, 25, 50, 100, 250, 1000, 5000);

    private static final String NO_TREE = "(none)";

    private record MissionKind(String tree, MissionState outcome) {}

    private record MissionMeters(Counter ended, Timer duration) {}

    private record ActionKind(String type, Report.ActionState outcome) {}

    private final MeterRegistry registry;
    private final Map<MissionState, LongAdder> missions = new EnumMap<>(MissionState.class);
    private final LabelValues actionTypes = new LabelValues("other");

    /** No library tree has brackets in its name. */
    private final LabelValues trees = new LabelValues("(other)");

    private final Map<MissionKind, MissionMeters> endings = new ConcurrentHashMap<>();
    private final Map<ActionKind, Timer> actions = new ConcurrentHashMap<>();
    private final Timer queueWait;
    private final Timer commits;
    private final Counter assignments;
    private final Counter returns;
    private final Counter writes;
    private final Counter failures;

    MissionMetrics(MeterRegistry registry) {
        this.registry = registry;
        for (MissionState state : MissionState.values()) {
            LongAdder count = new LongAdder();
            missions.put(state, count);
            Gauge.builder("sortie.missions", count, LongAdder::doubleValue)
                    .description("Missions in a state; for a final one, since this process began")
                    .tag("state", state.name())
                    .register(registry);
            if (state.isFinal()) {
                FunctionCounter.builder("sortie.missions.ended", count, LongAdder::doubleValue)
                        .description("Missions that ended")
                        .tag("outcome", state.name())
                        .register(registry);
                // A rate shows only what is counted after a series' first scrape.
                endings.computeIfAbsent(new MissionKind(NO_TREE, state), this::meters);
            }
        }
        queueWait = Timer.builder("sortie.queue.wait")
                .description("From a mission's submission until it has its robot")
                .serviceLevelObjectives(WAITS)
                .register(registry);
        commits = Timer.builder("sortie.store.commit")
                .description("How long a commit takes")
                .serviceLevelObjectives(COMMITS)
                .register(registry);
        assignments = Counter.builder("sortie.pool.assigned")
                .description("Missions that a pool gave to a robot")
                .register(registry);
        returns = Counter.builder("sortie.pool.returned")
                .description("Missions that went back to their pool")
                .register(registry);
        writes = Counter.builder("sortie.store.writes")
                .description("Checkpoints and other writes that were committed")
                .register(registry);
        failures = Counter.builder("sortie.store.failures")
                .description("Commits that failed")
                .register(registry);
    }

    @Override
    public void stateChanged(@Nullable MissionState from, @Nullable MissionState to) {
        if (from != null) {
            requireNonNull(missions.get(from)).decrement();
        }
        if (to != null) {
            requireNonNull(missions.get(to)).increment();
        }
    }

    @Override
    public void missionEnded(MissionSummary mission) {
        LibraryTree tree = mission.libraryTree();
        MissionMeters meters = endings.computeIfAbsent(
                new MissionKind(tree == null ? NO_TREE : trees.of(tree.name()), mission.state()), this::meters);
        meters.ended().increment();
        if (mission.startedAt() != null) {
            meters.duration().record(Duration.between(mission.startedAt(), requireNonNull(mission.endedAt())));
        }
    }

    private MissionMeters meters(MissionKind kind) {
        Tags tags = Tags.of("tree", kind.tree(), "outcome", kind.outcome().name());
        return new MissionMeters(
                Counter.builder("sortie.tree.missions")
                        .description("Missions that ended, by their library tree")
                        .tags(tags)
                        .register(registry),
                Timer.builder("sortie.mission.duration")
                        .description("From a mission's start to its end")
                        .tags(tags)
                        .serviceLevelObjectives(WAITS)
                        .register(registry));
    }

    @Override
    public void assigned() {
        assignments.increment();
    }

    @Override
    public void returnedToPool() {
        returns.increment();
    }

    @Override
    public void leftQueue(long waitedMillis) {
        queueWait.record(waitedMillis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void actionEnded(String type, Report.ActionState state, long millis) {

        actions.computeIfAbsent(
                        new ActionKind(actionTypes.of(type), state),
                        kind -> Timer.builder("sortie.action.duration")
                                .description("From an action's start to its end")
                                .tags(
                                        "type",
                                        kind.type(),
                                        "outcome",
                                        kind.outcome().name())
                                .serviceLevelObjectives(WAITS)
                                .register(registry))
                .record(millis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void committed(int count, long nanos) {
        writes.increment(count);
        commits.record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void commitFailed() {
        failures.increment();
    }

    static Duration[] millis(long... edges) {
        return Arrays.stream(edges).mapToObj(Duration::ofMillis).toArray(Duration[]::new);
    }
}
