package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.RUNNING;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Ticks its child at most once an interval and otherwise repeats the last result, also across resets. A halt clears it. */
final class Throttle extends Decorator {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.decorator(
                            "Throttle",
                            "Ticks its child at most once an interval, and repeats the result in between.",
                            PortModel.optional(
                                    "min_interval_ms", PortType.UNSIGNED, "100", "The interval in milliseconds."))
                    .with(NodeModel.Trait.CACHING),
            Throttle::new));

    private final Input interval;
    private final int last;
    private final int next;

    private Throttle(NodeContext context) {
        super(context);
        interval = context.input("min_interval_ms");
        last = context.statusWord("result");
        next = context.word("deadline");
    }

    @Override
    protected int tick(TreeState state) {
        if (state.get(last) == IDLE || state.hasReached(state.get(next))) {
            state.set(next, state.after(interval.whole(state)));
            state.wakeAt(state.get(next));
            state.set(last, tickChild(state));
        }
        return (int) state.get(last);
    }

    @Override
    protected void halt(TreeState state) {
        if (status(state) == RUNNING) {
            state.set(last, IDLE);
        }
        resetChildren(state);
    }
}
