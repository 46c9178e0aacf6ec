package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs its child when, close to the goal, a much longer path to the same goal replaces the old one. Otherwise it
 * succeeds, and halts a child that still runs; Nav2 would leave that running unattended.
 */
final class PathLongerOnApproach extends Decorator {
    static final NodeType TYPE = NodeType.of(
            Models.decorator(
                    "PathLongerOnApproach",
                    "Runs its child if the path gets much longer close to the goal, and otherwise succeeds.",
                    PortModel.optional(
                            "path", PortType.ANY, null, "The planned path: a list of poses, or an object with poses."),
                    PortModel.optional("prox_len", PortType.NUMBER, "3.0", "The old path must be shorter than this."),
                    PortModel.optional(
                            "length_factor", PortType.NUMBER, "2.0", "The new path must be this many times longer.")),
            PathLongerOnApproach::new);

    private final Input path;
    private final Input proximity;
    private final Input factor;
    private final Remembered oldPath;

    private PathLongerOnApproach(NodeContext context) {
        super(context);
        path = context.input("path");
        proximity = context.input("prox_len");
        factor = context.input("length_factor");
        oldPath = new Remembered(context, "path");
    }

    @Override
    protected int tick(TreeState state) {
        Object newPath = path.valueOrNull(state);
        int result = SUCCESS;
        if (isDetour(state, poses(oldPath.get(state)), poses(newPath))) {
            result = tickChild(state);
        } else {
            child.reset(state);
        }
        if (Status.isCompleted(result)) {
            oldPath.update(state, newPath);
        }
        return result;
    }

    private boolean isDetour(TreeState state, List<?> before, List<?> now) {
        if (before.isEmpty()
                || now.isEmpty()
                || before.size() == now.size()
                || !Objects.equals(end(before), end(now))) {
            return false;
        }
        state.spend(before.size() + now.size());
        double oldLength = length(before);
        return oldLength < proximity.number(state) && length(now) > factor.number(state) * oldLength;
    }

    private static List<?> poses(@Nullable Object path) {
        Object poses = path instanceof Map<?, ?> message ? message.get("poses") : path;
        return poses instanceof List<?> list ? list : List.of();
    }

    /** The last pose without its header, whose time stamp differs from plan to plan. */
    private static @Nullable Object end(List<?> poses) {
        Object last = poses.get(poses.size() - 1);
        return last instanceof Map<?, ?> stamped && stamped.containsKey("pose") ? stamped.get("pose") : last;
    }

    private static double length(List<?> poses) {
        double length = 0;
        Point previous = null;
        for (Object pose : poses) {
            Point point = Point.of(pose);
            if (point == null) {
                throw new ScriptException("the path's pose " + Values.describe(pose) + " has no x and y");
            }
            length += previous == null ? 0 : previous.distance(point);
            previous = point;
        }
        return length;
    }
}
