package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;

/** Makes a preemption or a plain cancel wait until its child has ended. {@link Interruptions} does the waiting. */
public final class Uninterruptible extends Decorator {
    private final int begun;

    public Uninterruptible(NodeContext context) {
        super(context);
        begun = context.word("begun");
    }

    @Override
    protected int tick(TreeState state) {
        if (!hasBegun(state) && !state.interruptions().mayProtect(state, id)) {
            return RUNNING;
        }
        state.set(begun, 1);
        int result = tickChild(state);
        state.set(begun, result == RUNNING ? 1 : 0);
        return result;
    }

    @Override
    protected void halt(TreeState state) {
        state.set(begun, 0);
        resetChildren(state);
    }

    boolean hasBegun(TreeState state) {
        return state.get(begun) == 1;
    }
}
