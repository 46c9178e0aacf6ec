package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Input;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/**
 * A Sequence over all children but the last. If one fails, the last child runs to clean up, and the result is FAILURE
 * whatever that gives. With catch_on_halt, a halt gives the last child one tick.
 */
final class TryCatch extends Node {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.control(
                            "TryCatch",
                            "Runs its children in turn; if one fails, runs the last to clean up and fails.",
                            PortModel.optional(
                                    "catch_on_halt",
                                    PortType.BOOLEAN,
                                    "false",
                                    "Tick the last child once when halted."))
                    .withChildren(2, NodeModel.ANY_NUMBER),
            TryCatch::new));

    private final Input catchOnHalt;
    private final int handler;
    private final int current;
    private final int skipped;

    private TryCatch(NodeContext context) {
        super(context);
        catchOnHalt = context.input("catch_on_halt");
        handler = children.length - 1;
        current = context.word("child");
        skipped = context.word("skipped");
    }

    @Override
    protected int tick(TreeState state) {
        for (int index = (int) state.get(current); index < handler; index++) {
            state.set(current, index);
            int result = children[index].execute(state);
            if (result == RUNNING) {
                return RUNNING;
            }
            if (result == FAILURE) {
                resetChildren(state);
                state.set(current, handler);
                break;
            }
            state.set(skipped, state.get(skipped) + (result == SKIPPED ? 1 : 0));
        }
        int result = state.get(skipped) == handler ? SKIPPED : SUCCESS;
        if (state.get(current) == handler) {
            if (children[handler].execute(state) == RUNNING) {
                return RUNNING;
            }
            result = FAILURE;
        }
        clear(state);
        return result;
    }

    @Override
    protected void halt(TreeState state) {
        if (status(state) == RUNNING
                && state.get(current) != handler
                && Boolean.TRUE.equals(catchOnHalt.valueOrNull(state))) {
            resetChildren(state);
            // If the handler raises an error, the halt that follows must not run it again.
            state.set(current, handler);
            state.revisit(children[handler]);
            children[handler].execute(state);
        }
        clear(state);
    }

    private void clear(TreeState state) {
        state.set(current, 0);
        state.set(skipped, 0);
        resetChildren(state);
    }
}
