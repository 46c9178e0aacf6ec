package dev.sortie.engine;

import java.util.Arrays;

/**
 * Finds out whether an endless loop, whose round may take several ticks, comes back to the state that it was in. It holds
 * a copy of the state from the end of one round, and is dropped at any input from outside.
 */
final class LoopWatch {
    /** Loops that run side by side may need several rounds to meet again. */
    private static final int MOST_ROUNDS = 16;

    private static final int MOST_TICKS = 10_000;

    enum Finding {
        UNDECIDED,
        /** The tree does something, or waits for a time. */
        PROGRESS,
        /**
         * It is as it was, but a watched tick ran in the millisecond of the copy. A deadline that this tick set anew
         * would look the same, so the watch must begin again.
         */
        SAME_MILLISECOND,
        REPEATS
    }

    final TreeState start;

    /** The earliest deadline that any of the watched ticks waited for. */
    long deadline = TreeState.NEVER;

    private int rounds;
    private boolean tickedAtStartTime;

    LoopWatch(TreeState state) {
        start = state.copy();
        state.overflowed = false;
    }

    /** Looks at the state after a tick. */
    Finding after(TreeState state) {
        deadline = Math.min(deadline, state.nextDeadline());
        tickedAtStartTime |= state.now == start.now;
        if (state.runs != start.runs
                || state.now >= deadline
                // A count that overflows could come back to its old value and hide its node's visits.
                || state.overflowed
                || state.ticks - start.ticks > MOST_TICKS) {
            return Finding.PROGRESS;
        }
        if (!state.roundEnded) {
            return state.wantsTick() ? Finding.UNDECIDED : Finding.PROGRESS;
        }
        if (isAsAtStart(state)) {
            return tickedAtStartTime ? Finding.SAME_MILLISECOND : Finding.REPEATS;
        }
        return ++rounds < MOST_ROUNDS ? Finding.UNDECIDED : Finding.PROGRESS;
    }

    private boolean isAsAtStart(TreeState state) {
        return state.board.hasValuesOf(start.board)
                && state.hasNodesAsIn(start.statuses, start.words, start.watchedVersions())
                && Arrays.equals(state.cells, start.cells)
                && (state.interruptions == null
                        || state.interruptions.pack() == start.interruptions().pack());
    }
}
