package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import java.util.List;

/** Asks its first child once, then runs the second or the third to its end. Without a third child, no is FAILURE. */
final class IfThenElse extends Node {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.control("IfThenElse", "Runs its second child if the first succeeds, else its third.")
                    .withChildren(2, 3),
            IfThenElse::new));

    private final int branch;

    private IfThenElse(NodeContext context) {
        super(context);
        branch = context.word("child");
    }

    @Override
    protected int tick(TreeState state) {
        int chosen = (int) state.get(branch);
        int result = children[chosen].execute(state);
        if (chosen == 0 && (result == SUCCESS || (result == FAILURE && children.length == 3))) {
            chosen = result == SUCCESS ? 1 : 2;
            state.set(branch, chosen);
            result = children[chosen].execute(state);
        }
        if (result != RUNNING) {
            halt(state);
        }
        return result;
    }

    @Override
    protected void halt(TreeState state) {
        state.set(branch, 0);
        resetChildren(state);
    }
}
