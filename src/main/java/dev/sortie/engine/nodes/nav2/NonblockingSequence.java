package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;

import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;

/** Ticks every child on every tick, until one fails or none runs. A skipped child, an error in Nav2, is passed over. */
final class NonblockingSequence extends Node {
    static final NodeType TYPE = NodeType.of(
            Models.control("NonblockingSequence", "Ticks all its children until all have succeeded or one fails."),
            NonblockingSequence::new);

    private NonblockingSequence(NodeContext context) {
        super(context);
    }

    @Override
    protected int tick(TreeState state) {
        int outcome = SKIPPED;
        for (int index = 0; index < children.length && outcome != FAILURE; index++) {
            int result = children[index].execute(state);
            if (result == FAILURE || (result != SKIPPED && outcome != RUNNING)) {
                outcome = result;
            }
        }
        if (outcome != RUNNING) {
            resetChildren(state);
        }
        return outcome;
    }
}
