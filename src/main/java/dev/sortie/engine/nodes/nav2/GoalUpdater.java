package dev.sortie.engine.nodes.nav2;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Output;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.script.Values;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the goal or its latest update to an entry, then ticks the child. If both carry a ROS time stamp, the update
 * counts unless it is older. Otherwise it counts if it came after the goal, so that one from an earlier mission never does.
 */
final class GoalUpdater extends Decorator {
    static final NodeType TYPE = NodeType.of(
            Models.decorator(
                    "GoalUpdater",
                    "Gives its child the goal, or a newer one that the robot reports.",
                    PortModel.optional("input_goal", PortType.ANY, null, "The original goal."),
                    PortModel.optional("input_goals", PortType.ANY, null, "The original list of goals."),
                    PortModel.optional("goal_update", PortType.ANY, "{robot.goal_update}", "Where newer goals appear."),
                    PortModel.optional(
                            "goals_update", PortType.ANY, "{robot.goals_update}", "Where newer lists appear."),
                    PortModel.output("output_goal", PortType.ANY, "The goal to go to."),
                    PortModel.output("output_goals", PortType.ANY, "The goals to go to.")),
            GoalUpdater::new);

    private final Channel goal;
    private final Channel goals;

    private GoalUpdater(NodeContext context) {
        super(context);
        goal = new Channel(context, "goal");
        goals = new Channel(context, "goals");
    }

    @Override
    protected int tick(TreeState state) {
        goal.pass(state);
        goals.pass(state);
        return tickChild(state);
    }

    private static final class Channel {
        private final Input input;
        private final Input updates;
        private final Output output;
        private final Remembered lastInput;
        private final Remembered lastUpdate;
        private final int started;
        private final int updated;

        Channel(NodeContext context, String name) {
            input = context.input("input_" + name);
            updates = context.input(name + "_update");
            output = context.output("output_" + name);
            lastInput = new Remembered(context, name);
            lastUpdate = new Remembered(context, name + "Update");
            started = context.word(name + "Seen");
            updated = context.word(name + "Updated");
        }

        void pass(TreeState state) {
            Object original = input.valueOrNull(state);
            Object update = updates.valueOrNull(state);
            if (lastUpdate.update(state, update)) {
                state.set(updated, 1);
            }
            if (lastInput.update(state, original) || state.get(started) == 0) {
                state.set(started, 1);
                state.set(updated, 0);
            }
            double lead = stamp(update) - stamp(original);
            boolean newer = Double.isNaN(lead) ? state.get(updated) == 1 : lead >= 0;
            Object chosen = newer && !isEmpty(update) ? update : original;
            if (chosen != null) {
                output.set(state, chosen);
            }
        }

        private static boolean isEmpty(@Nullable Object update) {
            return update == null
                    || List.of().equals(update instanceof Map<?, ?> message ? message.get("goals") : update);
        }

        /** In seconds, or NaN if there is none. */
        private static double stamp(@Nullable Object goal) {
            if (goal instanceof Map<?, ?> message
                    && message.get("header") instanceof Map<?, ?> header
                    && header.get("stamp") instanceof Map<?, ?> time) {
                double nanos = Values.number(time.get("nanosec"));
                double seconds = Values.number(time.get("sec")) + (Double.isNaN(nanos) ? 0 : nanos / 1e9);
                return seconds == 0 ? Double.NaN : seconds;
            }
            return Double.NaN;
        }
    }
}
