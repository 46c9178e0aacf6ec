package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.RUNNING;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Waits for delay_msec, then ticks its child. Even a delay of zero waits for the next tick. */
final class Delay extends Decorator {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.decorator(
                    "Delay",
                    "Waits, then runs its child.",
                    PortModel.required("delay_msec", PortType.UNSIGNED, "The wait in milliseconds.")),
            Delay::new));

    private final Input millis;
    private final int deadline;

    private Delay(NodeContext context) {
        super(context);
        millis = context.input("delay_msec");
        deadline = context.word("deadline");
    }

    @Override
    protected int tick(TreeState state) {
        if (state.get(deadline) == 0) {
            state.set(deadline, state.after(millis.whole(state)));
            state.wakeAt(state.get(deadline));
            return RUNNING;
        }
        if (!state.hasReached(state.get(deadline))) {
            return RUNNING;
        }
        int result = tickChild(state);
        if (Status.isCompleted(result)) {
            state.set(deadline, 0);
        }
        return result;
    }

    @Override
    protected void halt(TreeState state) {
        state.set(deadline, 0);
        resetChildren(state);
    }
}
