package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import java.util.List;

/** Asks its first child on every tick, and halts the branch that no longer applies before it ticks the other. */
final class WhileDoElse extends Node {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.control("WhileDoElse", "Runs its second child while the first succeeds, else its third.")
                    .withChildren(2, 3),
            WhileDoElse::new));

    private WhileDoElse(NodeContext context) {
        super(context);
    }

    @Override
    protected int tick(TreeState state) {
        int result = children[0].execute(state);
        boolean hasElse = children.length == 3;
        if (result == SUCCESS || (result == FAILURE && hasElse)) {
            int chosen = result == SUCCESS ? 1 : 2;
            if (hasElse) {
                children[3 - chosen].reset(state);
            }
            result = children[chosen].execute(state);
        }
        if (result != RUNNING) {
            resetChildren(state);
        }
        return result;
    }
}
