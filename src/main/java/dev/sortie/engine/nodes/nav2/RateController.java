package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.script.Values;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;

/**
 * Runs its child at once, and again a period after each success. It is RUNNING in between. A reset forgets the period,
 * so it limits the rate only under a parent that ticks it on, such as a PipelineSequence.
 */
final class RateController extends Decorator {
    static final NodeType TYPE = NodeType.of(
            Models.decorator(
                            "RateController",
                            "Runs its child again at a rate.",
                            PortModel.optional("hz", PortType.NUMBER, "10.0", "Runs a second; 0 is only once."))
                    .with(NodeModel.Trait.CACHING),
            RateController::new,
            node -> Values.number(node.literal("hz")) < 0 ? "hz must not be negative." : null);

    /** Keeps a quotient such as 100.00000000000001 from costing a whole tick. */
    private static final double ROUNDING = 1e-6;

    private final Input rate;
    private final int period;
    private final int due;

    private RateController(NodeContext context) {
        super(context);
        rate = context.input("hz");
        period = context.runWord("period");
        due = context.runWord("deadline");
    }

    static long periodMillis(double hertz) {
        return (long) Math.max(1, Math.ceil(1000 / hertz - ROUNDING));
    }

    @Override
    protected int tick(TreeState state) {
        boolean starts = isIdle(state);
        if (starts) {
            state.set(period, periodMillis(rate.number(state)));
        } else if (child.status(state) != RUNNING && !state.hasReached(state.get(due))) {
            return RUNNING;
        }
        int result = tickChild(state);
        if (starts || result == SUCCESS) {
            state.set(due, state.after(state.get(period)));
        }
        return result;
    }
}
