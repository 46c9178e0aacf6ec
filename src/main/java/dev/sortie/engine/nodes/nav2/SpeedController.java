package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.RUNNING;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;

/**
 * Runs its child at once and when the goal changes, and otherwise at a rate that rises with the robot's speed. It is
 * RUNNING in between. An unknown speed gives the highest rate.
 */
final class SpeedController extends Decorator {
    static final NodeType TYPE = NodeType.of(
            Models.decorator(
                            "SpeedController",
                            "Runs its child again at a rate that rises with the robot's speed.",
                            PortModel.optional("min_rate", PortType.NUMBER, "0.1", "Runs a second at min_speed."),
                            PortModel.optional("max_rate", PortType.NUMBER, "1.0", "Runs a second at max_speed."),
                            PortModel.optional(
                                    "min_speed", PortType.NUMBER, "0.0", "The speed up to which min_rate holds."),
                            PortModel.optional(
                                    "max_speed", PortType.NUMBER, "0.5", "The speed from which max_rate holds."),
                            PortModel.optional(
                                    "speed", PortType.ANY, "{robot.speed}", "A number, or a velocity with x and y."),
                            GoalWatch.GOAL,
                            GoalWatch.GOALS)
                    .with(NodeModel.Trait.CACHING),
            SpeedController::new,
            node -> Values.number(node.literal("min_rate")) <= 0 || Values.number(node.literal("max_rate")) <= 0
                    ? "min_rate and max_rate must be above zero."
                    : null);

    private final Input minRate;
    private final Input maxRate;
    private final Input minSpeed;
    private final Input maxSpeed;
    private final Input speed;
    private final GoalWatch goal;
    private final int due;

    private SpeedController(NodeContext context) {
        super(context);
        minRate = context.input("min_rate");
        maxRate = context.input("max_rate");
        minSpeed = context.input("min_speed");
        maxSpeed = context.input("max_speed");
        speed = context.input("speed");
        goal = new GoalWatch(context);
        due = context.runWord("deadline");
    }

    @Override
    protected int tick(TreeState state) {
        if (goal.takeChange(state) || isIdle(state)) {
            schedule(state, maxRate.number(state));
        } else if (state.hasReached(state.get(due))) {
            schedule(state, scaledRate(state));
        } else if (child.status(state) != RUNNING) {
            return RUNNING;
        }
        return tickChild(state);
    }

    private void schedule(TreeState state, double rate) {
        if (rate <= 0) {
            throw new ScriptException("min_rate and max_rate must be above zero");
        }
        state.set(due, state.after(RateController.periodMillis(rate)));
    }

    private double scaledRate(TreeState state) {
        Object reported = speed.valueOrNull(state);
        Point velocity = Point.of(reported);
        double now = velocity != null ? Math.hypot(velocity.x(), velocity.y()) : Math.abs(Values.number(reported));
        double lowest = minRate.number(state);
        double highest = maxRate.number(state);
        double share = (now - minSpeed.number(state)) / (maxSpeed.number(state) - minSpeed.number(state));
        double rate = lowest + share * (highest - lowest);
        return Double.isNaN(rate) ? highest : Math.max(lowest, Math.min(highest, rate));
    }
}
