package dev.sortie.simulation;

import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.Target;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the world does during a dry run.
 *
 * @param actions for each action type, how its successive starts go; the last entry repeats
 * @param conditions for each condition, when it changes; it is false before the first change
 * @param telemetry values that scripts read as {@code robot.<key>}
 * @param cancelAtMs when an operator cancels the run, if at all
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
        @Nullable Long cancelAtMs) {

    public record ActionRun(long ms, boolean succeeds, Map<String, @Nullable Object> outputs, String message) {
        static final ActionRun AT_ONCE = new ActionRun(0, true, Map.of(), "");
    }

    public record Change(long atMs, boolean value) {}

    public record Write(long atMs, String key, @Nullable Object value) {}

    /** The leaves that this scenario declares. A port that an action writes is an output, unless a palette says more. */
    public Target target() {
        Map<String, NodeModel> leaves = new TreeMap<>();
        actions.forEach((id, runs) -> leaves.put(
                id,
                NodeModel.of(id, NodeKind.ACTION, "")
                        .withPorts(runs.stream()
                                .flatMap(run -> run.outputs().keySet().stream())
                                .distinct()
                                .map(port -> PortModel.output(port, PortType.ANY, ""))
                                .toList())));
        conditions.keySet().forEach(id -> leaves.put(id, NodeModel.of(id, NodeKind.CONDITION, "")));
        return new Target(telemetry.isEmpty() ? Target.Mode.DRY_RUN : Target.Mode.DRY_RUN_WITH_TELEMETRY, leaves);
    }
}
