package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;

/**
 * Ticks states and finds out which of them have settled. A tick is a pure step, so if it left the state as it found it,
 * every further tick does the same until an input or the time makes a difference. The ticker finds that by comparing
 * with a copy, which costs the nodes nothing and cannot be got wrong by any of them. One ticker serves a thread.
 */
public final class Ticker {
    /** Of this many rounds of a loop that makes progress, the first two may begin a watch. A power of two. */
    private static final int ROUNDS_BETWEEN_WATCHES = 64;

    private byte[] statuses = {};
    private long[] words = {};
    private char[] counts = {};
    private final boolean isReplay;
    private final boolean watchesLoops;

    /** A ticker after which skipped ticks are exactly as if they had been run. */
    public Ticker() {
        this(false, false);
    }

    private Ticker(boolean isReplay, boolean watchesLoops) {
        this.isReplay = isReplay;
        this.watchesLoops = watchesLoops;
    }

    /**
     * A ticker that also lets a tree settle at the end of a round of several ticks, if the round changed nothing. Ticks that
     * are run all the same go on through the round, so they must be recorded.
     */
    public static Ticker forMissions() {
        return new Ticker(false, true);
    }

    /**
     * A ticker that also lets trees with safety conditions settle. That is safe in a replay, because the record holds
     * every value that those conditions could have read.
     */
    public static Ticker forReplay(boolean watchesLoops) {
        return new Ticker(true, watchesLoops);
    }

    /** {@link TreeState#tick}, after which {@link TreeState#isSettled} is up to date. */
    public int tick(TreeState state, long time) {
        int result;
        // A tick that wrote is most often followed by another that does, and then the copy would be wasted.
        if (state.lastTickWrote || !state.skipsUnchanged || !maySettle(state)) {
            result = state.tick(time);
            state.lastTickWrote = state.board.changed();
        } else {
            result = tickAndCompare(state, time);
        }
        if ((state.roundEnded || state.loopWatch != null) && watchesLoops && state.skipsUnchanged) {
            watchLoop(state, result);
        }
        return result;
    }

    private boolean maySettle(TreeState state) {
        return isReplay || !state.program().hasSafetyCondition();
    }

    private void watchLoop(TreeState state, int result) {
        LoopWatch watch = state.loopWatch;
        if (result != RUNNING || state.settled) {
            state.loopWatch = null;
            state.rounds = 0;
        } else if (watch == null) {
            if ((state.rounds++ & (ROUNDS_BETWEEN_WATCHES - 1)) <= 1) {
                state.loopWatch = new LoopWatch(state);
            }
        } else {
            switch (watch.after(state)) {
                case UNDECIDED -> {}
                case PROGRESS -> state.loopWatch = null;
                case SAME_MILLISECOND -> {
                    state.loopWatch = new LoopWatch(state);
                    state.waitUntil(state.now + 1);
                }
                case REPEATS -> {
                    state.loopWatch = null;
                    if (footprint(state).trace(state, watch.start.counts)) {
                        state.rounds = 0;
                        state.waitUntil(watch.deadline);
                        state.settled = maySettle(state);
                    }
                }
            }
        }
    }

    private static Footprint footprint(TreeState state) {
        if (state.footprint == null) {
            state.footprint = new Footprint();
        }
        return state.footprint;
    }

    private int tickAndCompare(TreeState state, long time) {
        copy(state);
        // A count that overflows could come back to its old value and hide its node's visits.
        state.overflowed = false;
        state.cellChanged = false;
        long runs = state.runs;
        long before = state.now;
        long versions = state.watchedVersions();
        int result = state.tick(time);
        state.lastTickWrote = state.board.changed();
        if (result == RUNNING
                && !state.lastTickWrote
                && !state.overflowed
                && !state.cellChanged
                && state.runs == runs
                // The same millisecond proves nothing of a loop. See LoopWatch.Finding.SAME_MILLISECOND.
                && (time != before || !(state.roundEnded || state.wantsTick()))
                && state.hasNodesAsIn(statuses, words, versions)) {
            state.settled = footprint(state).trace(state, counts);
        }
        return result;
    }

    private void copy(TreeState state) {
        int wordCount = state.program().layout().words;
        if (statuses.length < state.statuses.length) {
            statuses = new byte[state.statuses.length];
            counts = new char[state.counts.length];
        }
        if (words.length < wordCount) {
            words = new long[wordCount];
        }
        System.arraycopy(state.statuses, 0, statuses, 0, state.statuses.length);
        System.arraycopy(state.counts, 0, counts, 0, state.counts.length);
        System.arraycopy(state.words, 0, words, 0, wordCount);
    }
}
