package dev.sortie.engine;

import org.jspecify.annotations.Nullable;

/** A node with one child. */
public abstract class Decorator extends Node {
    protected final Node child;

    /** The child if that is a plain SubTree, which is passed through without a call of its own. */
    private final @Nullable SubTree subtree;

    protected Decorator(NodeContext context) {
        super(context);
        child = children[0];
        subtree = child instanceof SubTree plain && !plain.hasGuards() ? plain : null;
    }

    /** Ticks the child, and resets it if it ended. */
    protected final int tickChild(TreeState state) {
        return resetIfEnded(state, subtree != null ? subtree.executePlain(state) : child.execute(state));
    }

    /** Halts the child, so that its next run begins at the very start. */
    protected final void startChildOver(TreeState state) {
        child.reset(state);
        forgetPlaces(state);
    }

    final void forgetPlaces(TreeState state) {
        Program program = state.program();
        int end = id + program.definition(id).size();
        for (int below = child.id; below < end; below++) {
            if (program.node(below) instanceof KeepsPlace control
                    && (state.interruptions == null
                            || !state.interruptions.cleanups.isInDetachedCleanup(state, below))) {
                control.forgetPlace(state);
            }
        }
    }

    final int resetIfEnded(TreeState state, int result) {
        if (Status.isCompleted(result)) {
            state.statuses[child.id] = (byte) (result << Status.BITS);
        }
        return result;
    }
}
