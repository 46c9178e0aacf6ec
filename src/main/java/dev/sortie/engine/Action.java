package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;

/** A leaf with start, running and halted phases. Once it has ended it repeats its result until it is reset. */
public abstract class Action extends Node {
    protected Action(NodeContext context) {
        super(context);
    }

    protected abstract int onStart(TreeState state);

    protected abstract int onRunning(TreeState state);

    protected void onHalted(TreeState state) {}

    @Override
    protected int tick(TreeState state) {
        int status = status(state);
        if (status == RUNNING) {
            return onRunning(state);
        }
        return Status.isCompleted(status) ? status : onStart(state);
    }

    @Override
    protected final void halt(TreeState state) {
        if (status(state) == RUNNING) {
            onHalted(state);
        }
    }
}
