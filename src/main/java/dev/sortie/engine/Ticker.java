package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;

import java.util.Arrays;

/**
 * Ticks states and finds out which of them have settled. A tick is a pure step, so if it left the state as it found it,
 * every further tick does the same until an input or the time makes a difference. The ticker finds that by comparing
 * with a copy, which costs the nodes nothing and cannot be got wrong by any of them. One ticker serves a thread.
 */
public final class Ticker {
    private byte[] statuses = {};
    private long[] words = {};
    private char[] counts = {};
    private boolean isReplay;

    /**
     * A ticker that also lets trees with safety conditions settle. That is safe in a replay, because the record holds
     * every value that those conditions could have read.
     */
    public static Ticker forReplay() {
        Ticker ticker = new Ticker();
        ticker.isReplay = true;
        return ticker;
    }

    /** {@link TreeState#tick}, after which {@link TreeState#isSettled} is up to date. */
    public int tick(TreeState state, long time) {

        // A tick that wrote is most often followed by another that does, and then the copy would be wasted.
        if (!state.skipsUnchanged || state.lastTickWrote || (state.program().hasSafetyCondition() && !isReplay)) {
            int result = state.tick(time);
            state.lastTickWrote = state.board.changed();
            return result;
        }
        return tickAndCompare(state, time);
    }

    private int tickAndCompare(TreeState state, long time) {
        int wordCount = state.program().layout().words;
        copy(state, wordCount);
        // A count that overflows could come back to its old value and hide its node's visits.
        state.overflowed = false;
        state.cellChanged = false;
        long runs = state.runs;
        long versions = watchedVersions(state);
        int result = state.tick(time);
        state.lastTickWrote = state.board.changed();
        if (result == RUNNING
                && !state.lastTickWrote
                && !state.overflowed
                && !state.cellChanged
                && state.runs == runs
                && watchedVersions(state) == versions
                && Arrays.equals(state.statuses, 0, state.statuses.length, statuses, 0, state.statuses.length)
                && Arrays.equals(state.words, 0, wordCount, words, 0, wordCount)) {
            Footprint footprint = state.footprint != null ? state.footprint : new Footprint();
            state.footprint = footprint;
            state.settled = footprint.trace(state, counts);
        }
        return result;
    }

    private void copy(TreeState state, int wordCount) {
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

    private static long watchedVersions(TreeState state) {
        long sum = 0;
        for (int slot : state.program().watchedSlots) {
            sum += state.board.version(slot);
        }
        return sum;
    }
}
