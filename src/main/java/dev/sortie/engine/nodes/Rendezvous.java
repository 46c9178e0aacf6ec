package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.RUNNING;

import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;

/** Waits until so many parties have come to a rendezvous of the same name, and then succeeds in all of them. */
public final class Rendezvous extends RemoteAction {
    public static final String NAME = "name";
    public static final String PARTIES = "parties";

    private final Input timeout;
    private final int deadline;

    Rendezvous(NodeContext context) {
        super(context);
        timeout = context.input("timeout_ms");
        deadline = context.runWord("deadline");
    }

    @Override
    public ActionTarget target() {
        return ActionTarget.RENDEZVOUS;
    }

    @Override
    protected int onStart(TreeState state) {
        int result = super.onStart(state);
        long limit = result == RUNNING ? timeout.whole(state) : 0;
        state.set(deadline, limit == 0 ? TreeState.NEVER : state.after(limit));
        return limit == 0 ? result : inTime(state, result);
    }

    @Override
    protected int onRunning(TreeState state) {
        return inTime(state, super.onRunning(state));
    }

    /** The others may be counting this party at this very moment, so it cannot decide alone that it has failed. */
    private int inTime(TreeState state, int result) {
        if (result == RUNNING && awaitedRun(state) != 0 && state.hasReached(state.get(deadline))) {
            expire(state);
            return super.onRunning(state);
        }
        return result;
    }
}
