package dev.sortie.engine.nodes.v3;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.KeepsPlace;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import java.util.List;

/** Goes on at the child that failed. Unlike SequenceWithMemory, it starts over after a halt and never yields. */
public final class SequenceStar extends Node implements KeepsPlace {
    public static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.control("SequenceStar", "Version 3's Sequence that goes on where it failed."), SequenceStar::new));

    private final int current;

    private SequenceStar(NodeContext context) {
        super(context);
        current = context.word("child");
    }

    @Override
    protected int tick(TreeState state) {
        for (int index = (int) state.get(current); index < children.length; index++) {
            int result = children[index].execute(state);
            if (result == FAILURE) {
                children[index].reset(state);
            }
            if (result == RUNNING || result == FAILURE) {
                state.set(current, index);
                return result;
            }
        }
        halt(state);
        return SUCCESS;
    }

    @Override
    protected void halt(TreeState state) {
        state.set(current, 0);
        resetChildren(state);
    }

    @Override
    public void forgetPlace(TreeState state) {
        halt(state);
    }
}
