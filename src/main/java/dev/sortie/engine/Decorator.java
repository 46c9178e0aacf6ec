package dev.sortie.engine;

/** A node with one child. */
public abstract class Decorator extends Node {
    protected final Node child;

    protected Decorator(NodeContext context) {
        super(context);
        child = children[0];
    }

    /** Ticks the child, and resets it if it ended. */
    protected final int tickChild(TreeState state) {
        int result = child.execute(state);
        if (Status.isCompleted(result)) {
            state.statuses[child.id] = (byte) (result << Status.BITS);
        }
        return result;
    }
}
