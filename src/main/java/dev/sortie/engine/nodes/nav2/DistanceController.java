package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.script.Reference;
import dev.sortie.script.Values;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;

/**
 * Runs its child at once, and again when the robot is a distance from where the child last succeeded. It is RUNNING in
 * between. Without a pose it halts the child and fails.
 */
final class DistanceController extends Decorator {
    static final NodeType TYPE = NodeType.of(
            Models.decorator(
                            "DistanceController",
                            "Runs its child again each time the robot has moved a distance.",
                            PortModel.optional("distance", PortType.NUMBER, "1.0", "The distance, in the pose's unit."),
                            PortModel.optional("pose", PortType.ANY, "{robot.pose}", "The robot's position: x and y."),
                            PortModel.optional(
                                    "global_frame", PortType.TEXT, null, "Not used: the robot chooses the frame."),
                            PortModel.optional(
                                    "robot_base_frame", PortType.TEXT, null, "Not used: the robot chooses the frame."))
                    .with(NodeModel.Trait.CACHING),
            DistanceController::new);

    private final Input distance;
    private final Input pose;
    private final Remembered start;

    private DistanceController(NodeContext context) {
        super(context);
        distance = context.input("distance");
        pose = context.input("pose");
        start = new Remembered(context, "start");
    }

    @Override
    protected int tick(TreeState state) {
        Object reported = pose.valueOrNull(state);
        Point here = Point.of(reported);
        if (here == null) {
            child.reset(state);
            Reference entry = pose.entry();
            return fail(
                    state,
                    reported == null && entry != null
                            ? entry.whyUnset()
                            : "the pose " + Values.describe(reported) + " has no x and y");
        }
        Point from = isIdle(state) ? null : Point.of(start.get(state));
        if (from != null && child.status(state) != RUNNING && from.distance(here) < distance.number(state)) {
            return RUNNING;
        }
        int result = tickChild(state);
        if (from == null || result == SUCCESS) {
            start.update(state, reported);
        }
        return result;
    }
}
