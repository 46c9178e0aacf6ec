package dev.sortie.exploration;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.nodes.http.HttpRequest;
import dev.sortie.memory.Work;
import dev.sortie.model.Command;
import dev.sortie.simulation.Scenario;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A path that the search has found, as a scenario that makes a simulation go the same way. */
final class Witness {
    private static final int BYTES_OF_A_STEP = 1000;

    /** One start of an action. Until it is known to have ended, it outlasts the scenario. */
    private static final class Run {
        final long startedAt;
        ActionOutcomes.@Nullable Outcome outcome;
        long endedAt;
        long stopMs;

        Run(long startedAt) {
            this.startedAt = startedAt;
        }
    }

    private final List<PathStep> path = new ArrayList<>();
    private final Environment environment;
    private final StateTable.Snapshot table;
    private final Expander expander;

    /** Retraces the way to a state. Throws {@link NoRoom} if that is too long. */
    Witness(Environment environment, BreadthFirstSearch search, int state) {
        this.environment = environment;
        table = search.table.snapshot();
        expander = search.expander();
        expander.recordSteps();
        long[] key = new long[expander.codec.packed().length];
        long[] zone = new long[expander.zone.length];
        for (int id = state; id != 0; id = search.table.parent(id)) {
            int length = table.read(id, key, zone);
            addStep(search.table.parent(id), tick -> {
                int size = Zones.storedSize(tick.codec.packedTimers());
                return tick.brokenRule == null
                        && !tick.state.isOver()
                        && Arrays.equals(tick.codec.packed(), 0, tick.keyLength, key, 0, length)
                        && Arrays.equals(tick.zone, 0, size, zone, 0, size);
            });
        }
        Collections.reverse(path);
    }

    /** Adds the first tick from a state that passes a test. The expander is left as that tick has left it. */
    void addStep(int from, Predicate<Expander> wanted) {
        Work.count(BYTES_OF_A_STEP);
        if (expander.expand(table, from, tick -> !wanted.test(tick))) {
            throw new IllegalStateException("A tick did not repeat what it did in the search");
        }
        path.add(expander.step());
    }

    Scenario scenario() {
        int period = environment.exploration.tickPeriodMs();
        long[] times = TickTimes.of(path, period);
        long end = times[times.length - 1] + period;
        long ticks = 1;
        List<Long> earlyTicks = new ArrayList<>();
        List<Scenario.OperatorCommand> commands = new ArrayList<>();
        for (int step = 0; step < times.length; step++) {
            long gap = step == 0 ? 0 : times[step] - times[step - 1];
            ticks += (gap + period - 1) / period;
            if (gap % period != 0) {
                earlyTicks.add(times[step]);
            }
            if (path.get(step).cancels()) {
                commands.add(new Scenario.OperatorCommand(times[step], Command.CANCEL));
            }
        }
        Map<String, List<Scenario.Change>> conditions = new TreeMap<>();
        List<Scenario.Write> telemetry = new ArrayList<>();
        for (int index = 0; index < environment.signals.size(); index++) {
            Environment.Signal signal = environment.signals.get(index);
            List<Scenario.Write> changes = changes(index, times);
            if (signal.isCondition()) {
                conditions.put(
                        signal.key(),
                        changes.stream()
                                .map(change -> new Scenario.Change(change.atMs(), Boolean.TRUE.equals(change.value())))
                                .toList());
            } else {
                telemetry.addAll(changes);
            }
        }
        telemetry.sort(Comparator.comparingLong(Scenario.Write::atMs));
        Scenario.Interventions usual = Scenario.Interventions.NONE;
        return new Scenario(
                environment.exploration.blackboard(),
                period,
                ticks,
                scripts(times, end),
                conditions,
                List.of(),
                telemetry,
                true,
                true,
                earlyTicks,
                new Scenario.Interventions(
                        commands,
                        List.of(),
                        usual.onPreempt(),
                        List.of(),
                        null,
                        commands.isEmpty() ? usual.cleanupTimeoutMs() : Math.max(usual.cleanupTimeoutMs(), end)));
    }

    /** A signal begins with the value that is first read, and changes only when a tick reads another. */
    private List<Scenario.Write> changes(int index, long[] times) {
        Environment.Signal signal = environment.signals.get(index);
        List<Scenario.Write> changes = new ArrayList<>();
        for (int step = 0; step < times.length; step++) {
            PathStep taken = path.get(step);
            Object value = taken.signals().get(index);
            if (taken.signals().containsKey(index)
                    && (changes.isEmpty()
                            || !Objects.equals(
                                    value, changes.get(changes.size() - 1).value()))) {
                long at = changes.isEmpty() ? 0 : taken.waits() ? times[step - 1] + 1 : times[step];
                changes.add(new Scenario.Write(at, signal.key(), value));
            }
        }
        return changes.isEmpty()
                ? List.of(new Scenario.Write(0, signal.key(), signal.values().get(0)))
                : changes;
    }

    private Map<String, List<Scenario.ActionRun>> scripts(long[] times, long end) {
        Map<String, List<Run>> byType = new HashMap<>();
        Map<Integer, Run> latest = new HashMap<>();
        for (int step = 0; step < times.length; step++) {
            PathStep taken = path.get(step);
            long now = times[step];
            long sinceLastTick = step == 0 ? now : times[step - 1] + 1;
            taken.results().forEach((node, outcome) -> {
                Run run = requireNonNull(latest.get(node));
                run.outcome = outcome;
                // A call's timeout may have run out before this tick, though not before the last.
                run.endedAt = environment.program.node(node) instanceof HttpRequest ? sinceLastTick : now;
            });
            List<Run> runs = taken.starts().stream().map(action -> new Run(now)).toList();
            for (PathStep.SlowStop stop : taken.slowStops()) {
                Run halted = stop.startInTick() < 0 ? latest.get(stop.node()) : runs.get(stop.startInTick());
                requireNonNull(halted).stopMs = confirmedAt(step, times, end) - now;
            }
            for (int i = 0; i < runs.size(); i++) {
                RemoteAction action = taken.starts().get(i);
                if (action.target() == ActionTarget.RENDEZVOUS) {
                    // So that it ends when the path says, even if that is after its timeout.
                    runs.get(i).stopMs = end - now;
                }
                latest.put(action.id(), runs.get(i));
                byType.computeIfAbsent(action.type(), unused -> new ArrayList<>())
                        .add(runs.get(i));
            }
        }
        Map<String, List<Scenario.ActionRun>> scripts = new TreeMap<>();
        environment
                .template
                .actions()
                .forEach((type, declaration) -> scripts.put(
                        type,
                        byType.getOrDefault(type, List.of(new Run(0))).stream()
                                .map(run -> script(run, declaration.get(0).outputs(), end))
                                .toList()));
        return scripts;
    }

    private long confirmedAt(int haltedIn, long[] times, long end) {
        return IntStream.range(haltedIn + 1, times.length)
                .filter(step -> path.get(step).confirmsStops())
                .mapToLong(step -> times[step])
                .findFirst()
                .orElse(end);
    }

    /** {@code declared} are the ports that only the scenario makes outputs, each with no value. */
    private static Scenario.ActionRun script(Run run, Map<String, @Nullable Object> declared, long end) {
        Map<String, @Nullable Object> outputs = new TreeMap<>(declared);
        ActionOutcomes.Outcome outcome = run.outcome;
        if (outcome != null) {
            outputs.putAll(outcome.outputs());
        }
        return new Scenario.ActionRun(
                (outcome == null ? end : run.endedAt) - run.startedAt,
                outcome == null || outcome.success(),
                outputs,
                "",
                run.stopMs);
    }
}
