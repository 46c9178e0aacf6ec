package dev.sortie.model;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.robot.Report;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a robot says that it can do.
 *
 * @param leaves null if it has not said
 */
public record Capabilities(Target.Mode mode, @Nullable List<Report.Leaf> leaves) {
    public static final Capabilities NO_ROBOT = new Capabilities(Target.Mode.NO_ROBOT, null);

    /** For a mission that waits in a pool. */
    public static final Capabilities ANY_ROBOT = new Capabilities(Target.Mode.UNHEARD_ROBOT, null);

    public static Capabilities of(boolean simulated, @Nullable List<Report.Leaf> leaves) {
        Target.Mode real = leaves == null ? Target.Mode.UNHEARD_ROBOT : Target.Mode.REAL_ROBOT;
        return new Capabilities(simulated ? Target.Mode.SIMULATED_ROBOT : real, leaves);
    }

    public Target target() {
        Map<String, NodeModel> models = new TreeMap<>();
        requireNonNullElse(leaves, List.<Report.Leaf>of()).forEach(leaf -> models.put(leaf.id(), model(leaf)));
        return new Target(mode, models);
    }

    /** Why a tree that was loaded before the robot said this cannot run on it, or null. */
    public @Nullable Failure mismatch(Program program) {
        return mismatch(program, true);
    }

    /** Like {@link #mismatch}, but only for a leaf that the robot lacks, which no new load would put right. */
    public @Nullable Failure missingLeaf(Program program) {
        return mismatch(program, false);
    }

    private @Nullable Failure mismatch(Program program, boolean comparesKinds) {
        if (leaves == null) {
            return null;
        }
        Map<String, NodeKind> offered = new HashMap<>();
        leaves.forEach(leaf -> offered.put(leaf.id(), kind(leaf)));
        for (Map.Entry<String, NodeKind> needed : program.robotLeaves().entrySet()) {
            NodeKind kind = offered.get(needed.getKey());
            if (kind == null || (comparesKinds && kind != needed.getValue())) {
                int id = IntStream.rangeClosed(1, program.size())
                        .filter(node -> program.definition(node).model().id().equals(needed.getKey()))
                        .findFirst()
                        .orElse(1);
                return kind == null
                        ? Failure.at(
                                Failure.Kind.ROBOT,
                                program,
                                id,
                                "The robot does not offer ",
                                "." + Spelling.hint(needed.getKey(), offered.keySet()))
                        : Failure.at(
                                Failure.Kind.ROBOT,
                                program,
                                id,
                                "The robot offers ",
                                " as <" + kind.tag() + ">, but it was loaded as <"
                                        + needed.getValue().tag() + ">. Submit the mission again.");
            }
        }
        return null;
    }

    private static NodeModel model(Report.Leaf leaf) {
        NodeModel model = NodeModel.of(leaf.id(), kind(leaf), "")
                .withPorts(leaf.ports().stream().map(Capabilities::port).toList());
        return leaf.mayBeRepeated() ? model : model.with(NodeModel.Trait.UNREPEATABLE);
    }

    private static NodeKind kind(Report.Leaf leaf) {
        return leaf.kind().equals(Report.Leaf.CONDITION) ? NodeKind.CONDITION : NodeKind.ACTION;
    }

    private static PortModel port(Report.LeafPort port) {
        PortModel.Direction direction = switch (port.direction()) {
            case "input" -> PortModel.Direction.INPUT;
            case "output" -> PortModel.Direction.OUTPUT;
            case "inout" -> PortModel.Direction.INOUT;
            default -> PortModel.Direction.UNDECLARED;
        };
        return new PortModel(port.name(), direction, PortType.named(port.type()), port.fallback(), false, "");
    }
}
