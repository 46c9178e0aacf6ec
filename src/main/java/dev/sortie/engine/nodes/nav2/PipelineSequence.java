package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;

import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;

/** Ticks all children up to the furthest that has run, and goes on once that one succeeds. Any failure ends it. */
final class PipelineSequence extends Node {
    static final NodeType TYPE = NodeType.of(
            Models.control(
                    "PipelineSequence", "A Sequence that keeps ticking its earlier children beside the one that runs."),
            PipelineSequence::new);

    private final int furthest;

    private PipelineSequence(NodeContext context) {
        super(context);
        furthest = context.word("child");
    }

    @Override
    protected int tick(TreeState state) {
        int outcome = SKIPPED;
        for (int index = 0; index < children.length && outcome != FAILURE; index++) {
            int result = children[index].execute(state);
            if (result == RUNNING && index >= state.get(furthest)) {
                state.set(furthest, index);
                return RUNNING;
            }
            if (result != SKIPPED) {
                outcome = Status.of(result != FAILURE);
            }
        }
        halt(state);
        return outcome;
    }

    @Override
    protected void halt(TreeState state) {
        state.set(furthest, 0);
        resetChildren(state);
    }
}
