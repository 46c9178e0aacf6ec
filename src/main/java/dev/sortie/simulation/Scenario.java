package dev.sortie.simulation;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.model.Command;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.OnPreempt;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the world does during a dry run.
 *
 * @param actions for each action type, or name of a node, how its successive starts go; the last entry repeats
 * @param conditions for each condition, when it changes; it is false before the first change
 * @param telemetry values that conditions of their names read, and scripts as {@code robot.<key>}
 * @param ticksAtMs times at which the tree is ticked before its period is over, as a mission is when it has news
 */
public record Scenario(
        Map<String, @Nullable Object> blackboard,
        long tickPeriodMs,
        long maxTicks,
        Map<String, List<ActionRun>> actions,
        Map<String, List<Change>> conditions,
        List<Write> writes,
        List<Write> telemetry,
        boolean skipUnchanged,
        boolean trace,
        List<Long> ticksAtMs,
        Interventions interventions) {

    /** {@code stopMs} is how long the robot takes to confirm a halt, which clean-ups wait for. */
    public record ActionRun(
            long ms, boolean succeeds, Map<String, @Nullable Object> outputs, String message, long stopMs) {
        static final ActionRun AT_ONCE = new ActionRun(0, true, Map.of(), "", 0);
    }

    public record Change(long atMs, boolean value) {}

    public record Write(long atMs, String key, @Nullable Object value) {}

    public record OperatorCommand(long atMs, Command command) {}

    /** A more urgent mission asks for the robot, and once it has it, moves it for {@code ms}. */
    public record Preemption(long atMs, long ms) {}

    /** It goes to the oldest open question, or else to the next. */
    public record Answer(long atMs, String answer) {}

    /** What reaches the mission from operators, from other missions and from its time limits. */
    public record Interventions(
            List<OperatorCommand> commands,
            List<Preemption> preemptions,
            OnPreempt onPreempt,
            List<Answer> answers,
            @Nullable Long timeoutMs,
            long cleanupTimeoutMs) {
        public static final Interventions NONE = new Interventions(
                List.of(),
                List.of(),
                MissionOptions.DEFAULT.onPreempt(),
                List.of(),
                null,
                MissionOptions.DEFAULT.cleanupTimeoutMs());
    }

    /** The leaves that this scenario declares, if it names no node. */
    public Target target() {
        return target(Map.of());
    }

    /**
     * A port that an action writes is an output, unless a palette says more.
     *
     * @param namedTypes for each key of {@code actions} that is a name, the types of the nodes that have it
     */
    Target target(Map<String, Set<String>> namedTypes) {
        Map<String, Set<String>> outputs = new TreeMap<>();
        actions.forEach((key, runs) -> {
            for (String type : requireNonNullElse(namedTypes.get(key), Set.of(key))) {
                Set<String> ports = outputs.computeIfAbsent(type, unused -> new TreeSet<>());
                runs.forEach(run -> ports.addAll(run.outputs().keySet()));
            }
        });
        Map<String, NodeModel> leaves = new TreeMap<>();
        outputs.forEach((type, ports) -> leaves.put(
                type,
                NodeModel.of(type, NodeKind.ACTION, "")
                        .withPorts(ports.stream()
                                .map(port -> PortModel.output(port, PortType.ANY, ""))
                                .toList())));
        conditions.keySet().forEach(id -> leaves.put(id, NodeModel.of(id, NodeKind.CONDITION, "")));
        Set<String> keys = new TreeSet<>(conditions.keySet());
        telemetry.forEach(write -> keys.add(write.key()));
        return new Target(telemetry.isEmpty() ? Target.Mode.DRY_RUN : Target.Mode.DRY_RUN_WITH_TELEMETRY, leaves, keys);
    }
}
