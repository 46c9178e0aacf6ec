package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

/**
 * Runs its work and then its clean-up, however the work stops. A halt cannot wait, so it detaches the clean-up from the
 * tree, and {@link Cleanups} ticks it to its end.
 */
public final class Finally extends Node {
    // The phases. Their numbers are stored.
    static final int UNBEGUN = 0;
    static final int WORKING = 1;
    /** The work has ended, and its halted actions or clean-ups further in have yet to. */
    static final int WAITING = 2;

    static final int CLEANING = 3;
    /** Halted, and its clean-up waits for its turn. */
    static final int QUEUED = 4;
    /** Halted, and its clean-up runs. */
    static final int DETACHED = 5;

    final Node cleanup;

    /** The id after the last node below this one. */
    final int end;

    private final Node work;
    private final int phase;
    private final int workResult;
    final int culprit;

    public Finally(NodeContext context) {
        super(context);
        work = children[0];
        cleanup = children[1];
        end = id + context.definition().size();
        phase = context.word("phase");
        workResult = context.statusWord("work");
        culprit = context.word("culprit");
    }

    @Override
    protected int tick(TreeState state) {
        Interruptions interruptions = state.interruptions();
        if (isPending(state) || (phase(state) == UNBEGUN && !interruptions.mayBegin(state, id))) {
            return RUNNING;
        }
        if (phase(state) <= WORKING) {
            boolean first = phase(state) == UNBEGUN;
            enter(state, WORKING);
            int result = work.execute(state);
            if (result == RUNNING) {
                return RUNNING;
            }
            state.set(workResult, result);
            state.set(culprit, result == FAILURE ? state.culprit : 0);
            enter(state, first && result == SKIPPED ? UNBEGUN : WAITING);
            work.reset(state);
            if (phase(state) == UNBEGUN) {
                return SKIPPED;
            }
        }
        if (phase(state) == WAITING
                && (interruptions.cleanups.awaitsStops || interruptions.cleanups.anyPendingBelow(state, this))) {
            return RUNNING;
        }
        int result = (int) state.get(workResult);
        int began = (int) state.get(culprit);
        int cleaned = tickCleanup(state, CLEANING);
        if (cleaned == RUNNING || cleaned == FAILURE) {
            return cleaned;
        }
        if (result == FAILURE) {
            // The failure began in the work, whatever failed harmlessly in the clean-up since.
            state.culprit = began;
            state.blamedParent = id;
        }
        return result;
    }

    @Override
    protected void halt(TreeState state) {
        if (state.interruptions().grants.anyMissingAround(state, id)) {
            // The clean-up would move the robot in a resource that it has no grant for.
            forget(state);
            resetChildren(state);
            return;
        }
        switch (phase(state)) {
            case WORKING, WAITING -> enter(state, QUEUED);
            case CLEANING -> enter(state, DETACHED);
            default -> {}
        }
        work.reset(state);
    }

    int phase(TreeState state) {
        return (int) state.get(phase);
    }

    /** Whether it was halted, and its clean-up has yet to end. */
    boolean isPending(TreeState state) {
        return phase(state) >= QUEUED;
    }

    boolean isAttached(TreeState state) {
        return phase(state) != UNBEGUN && !isPending(state);
    }

    boolean contains(int node) {
        return node > id && node < end;
    }

    /** {@code running} is the phase while the clean-up goes on. */
    int tickCleanup(TreeState state, int running) {
        enter(state, running);
        boolean afterTrouble = state.get(workResult) != SUCCESS;
        int result;
        try {
            result = cleanup.execute(state);
        } catch (TickError e) {
            giveUp(state, e.node());
            throw e;
        }
        if (result == FAILURE) {
            giveUp(state, state.culprit);
        } else if (result != RUNNING) {
            enter(state, UNBEGUN);
            state.interruptions().cleanups.tidy |= afterTrouble && result == SUCCESS;
            // A clean-up after work that succeeded may be a step into the resource, so it does not show that the robot
            // has left.
            if (result == SUCCESS && (afterTrouble || running == DETACHED)) {
                state.interruptions().grants.cleanupSucceeded(state, id);
            }
        }
        if (result != RUNNING) {
            cleanup.reset(state);
        }
        return result;
    }

    /** The clean-up has failed, or is not to be finished. Whatever of it still runs is for the caller to halt. */
    void giveUp(TreeState state, int at) {
        enter(state, UNBEGUN);
        state.interruptions().cleanups.failed(at);
        state.interruptions().grants.around(state, id, WithResource::cleanupFailed);
    }

    /** Forgets that the work has begun. */
    void forget(TreeState state) {
        enter(state, UNBEGUN);
    }

    private void enter(TreeState state, int next) {
        Cleanups cleanups = state.interruptions().cleanups;
        cleanups.count(state, this, -1);
        state.set(phase, next);
        cleanups.count(state, this, 1);
        if (next == UNBEGUN) {
            state.set(workResult, IDLE);
            state.set(culprit, 0);
        }
    }
}
