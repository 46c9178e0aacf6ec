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

    final int resetIfEnded(TreeState state, int result) {
        if (Status.isCompleted(result)) {
            state.statuses[child.id] = (byte) (result << Status.BITS);
        }
        return result;
    }
}
