package dev.sortie.executor;

/** What one loop's ticks add up to. Written on the loop, and read from anywhere. */
public final class TickStats {
    private final Histogram duration = new Histogram();
    private final Histogram lateness = new Histogram();
    private long overruns;

    // Sleepers are never visited, so their skipped ticks are counted as a rate over time.
    private double skipped;
    private double skipsAMilli;
    private int sleepers;
    private long accruedAt;

    public Histogram duration() {
        return duration;
    }

    public Histogram lateness() {
        return lateness;
    }

    /** The ticks that did not count as on time. */
    public long late() {
        return lateness.countAbove(Paced.SLACK_MILLIS * Loop.NANOS_A_MILLI);
    }

    public long overruns() {
        return overruns;
    }

    public long skipped() {
        return (long) skipped;
    }

    void countOverruns(long ticks) {
        overruns += ticks;
    }

    /** Adds a sleeper with this period, or with a {@code change} of -1 takes it away. */
    void countSleeper(int change, int period, long now) {
        accrueSkips(now);
        sleepers += change;
        skipsAMilli = sleepers == 0 ? 0 : skipsAMilli + (double) change / period;
    }

    void accrueSkips(long now) {
        skipped += skipsAMilli * (double) (now - accruedAt);
        accruedAt = now;
    }
}
