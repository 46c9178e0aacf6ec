package dev.sortie.executor;

/**
 * Decides whether a thread should let work gather for a moment before it takes it up. Waking for each piece costs more than
 * the piece, but a pause only adds delay where a single caller waits for each answer. So it pauses only as long as pauses
 * do gather several pieces. For one thread.
 */
public final class Batching {
    private static final double WORTH_A_PAUSE = 2.5;
    private static final double SMOOTHING = 0.125;

    /** While it does not pause, it tries one after so many rounds, if they came fast enough. */
    private static final int ROUNDS_BETWEEN_TRIES = 64;

    private final long pauseNanos;
    private double gathered;
    private int rounds;
    private long roundsBegan;

    public Batching(long pauseNanos) {
        this.pauseNanos = pauseNanos;
    }

    /** Asked before each round of work. After a pause the caller reports what it has {@link #gathered}. */
    public boolean shouldPause(long nanos) {
        if (gathered >= WORTH_A_PAUSE) {
            return true;
        }
        if (rounds++ == 0) {
            roundsBegan = nanos;
        }
        rounds %= ROUNDS_BETWEEN_TRIES;
        return rounds == 0
                && (double) (nanos - roundsBegan) < ROUNDS_BETWEEN_TRIES * (double) pauseNanos / WORTH_A_PAUSE;
    }

    public void gathered(int pieces) {
        gathered = gathered < WORTH_A_PAUSE ? pieces : gathered + SMOOTHING * (pieces - gathered);
    }
}
