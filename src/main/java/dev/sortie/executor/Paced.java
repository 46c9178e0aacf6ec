package dev.sortie.executor;

/**
 * Something that is ticked at a fixed rate, and besides at once when it has news or reaches a deadline. While it is
 * settled it sleeps through its periods. Periods that pass while it is late are counted and dropped.
 */
public abstract class Paced extends Timer {
    /** Ticks besides the periodic ones come at one a millisecond, after a burst of this many. */
    private static final int BURST = 100;

    /** Periodic ticks are spread over this many milliseconds, and a tick no later than this counts as on time. */
    static final int SLACK_MILLIS = 10;

    /** Whatever takes this long tick after tick gets a quarter of the loop at most. */
    private static final long HEAVY_NANOS = 500_000;

    private static final int LIGHT_NANOS = 2000;
    private static final int TIMED_TOGETHER = 8;
    private static final int REST_FACTOR = 3;
    private static final long NOT_PROMPTED = -1;

    private final int period;
    private boolean active;
    private boolean asleep;
    private int lastNanos = LIGHT_NANOS;
    private long nextPeriodic;
    private long promptedAt = NOT_PROMPTED;
    private long extraAllowedAt = Long.MIN_VALUE;
    private long restUntil;

    protected Paced(Loop loop, int period) {
        super(loop);
        this.period = period;
    }

    /**
     * Does one tick, at a time of the loop's that may lie a little in the past.
     *
     * @return when a tick is wanted besides the periodic ones, or {@link #NEVER}
     */
    protected abstract long tick(long time);

    /** Whether periodic ticks would change nothing. Asked after each tick. */
    protected abstract boolean isSettled();

    protected abstract void skipped(long ticks);

    protected abstract void overran(long ticks);

    public final boolean isActive() {
        return active;
    }

    /** Starts with a tick at once. */
    protected final void startTicking() {
        active = true;
        long latest = loop.now() + period;
        nextPeriodic = latest - Math.floorMod(latest - loop.phases++, Math.min(period, SLACK_MILLIS));
        prompt();
    }

    protected final void stopTicking() {
        wake(loop.now());
        active = false;
        promptedAt = NOT_PROMPTED;
        cancel();
    }

    /** Asks for a tick now. Requests that come before it are merged. */
    protected final void prompt() {
        if (!active || promptedAt != NOT_PROMPTED) {
            return;
        }
        long allowed = Math.max(extraAllowedAt, restUntil);
        promptedAt = Math.max(loop.nanos, allowed <= loop.now() ? 0 : allowed * Loop.NANOS_A_MILLI);
        if (allowed <= loop.now()) {
            fireNext();
        } else {
            fireBy(allowed);
        }
    }

    /** Brings the count of skipped ticks up to date. */
    protected final void countSkips() {
        skipBefore(Math.min(loop.now() + 1, isSet() ? due : NEVER));
    }

    @Override
    protected final void fire() {
        // Reading the clock takes a tenth of a light tick, so on a busy loop a few of those are timed together.
        boolean light = loop.busy && lastNanos < LIGHT_NANOS;
        long began = light ? loop.nanos : loop.endTiming();
        long now = loop.now();
        boolean prompted = promptedAt != NOT_PROMPTED;
        long dueNanos = prompted && (promptedAt / Loop.NANOS_A_MILLI <= due) ? promptedAt : due * Loop.NANOS_A_MILLI;
        promptedAt = NOT_PROMPTED;
        wake(due);
        long planned = Math.max(due, passPeriods(now));
        long wanted = tick(prompted || now - planned > SLACK_MILLIS ? now : planned);
        loop.stats.lateness().record(Math.max(0, began - dueNanos));
        if (++loop.untimedTicks == TIMED_TOGETHER || !light) {
            timed(loop.timeTicks());
        }
        if (active && !isSet()) {
            plan(now, wanted);
        }
    }

    private void timed(long took) {
        // One long tick may be the collector's or the machine's doing; two in a row are not.
        long cost = Math.min(took, lastNanos);
        lastNanos = (int) Math.min(took, Integer.MAX_VALUE);
        if (cost > HEAVY_NANOS) {
            restUntil = (loop.nanos + REST_FACTOR * cost) / Loop.NANOS_A_MILLI + 1;
        }
    }

    /** Accounts for this tick as a periodic or an extra one. Returns the time of the period that it stands for. */
    private long passPeriods(long now) {
        if (now < nextPeriodic) {
            extraAllowedAt = Math.max(extraAllowedAt, now - BURST) + 1;
            return 0;
        }
        if (now - nextPeriodic >= period) {
            long missed = (now - nextPeriodic) / period;
            nextPeriodic += missed * period;
            loop.stats.countOverruns(missed);
            overran(missed);
        }
        nextPeriodic += period;
        return nextPeriodic - period;
    }

    private void plan(long now, long wanted) {
        long earliest = loop.busy ? Math.min(nextPeriodic, now + SLACK_MILLIS) : Math.max(now, extraAllowedAt);
        long next = Math.max(wanted, earliest);
        if (isSettled()) {
            asleep = true;
            loop.stats.countSleeper(1, period, loop.now());
        } else {
            next = Math.min(next, nextPeriodic);
        }
        fireAt(Math.max(next, restUntil));
    }

    private void wake(long time) {
        if (asleep) {
            skipBefore(time);
            asleep = false;
            loop.stats.countSleeper(-1, period, loop.now());
        }
    }

    private void skipBefore(long time) {
        if (asleep && time > nextPeriodic) {
            long periods = (time - 1 - nextPeriodic) / period + 1;
            nextPeriodic += periods * period;
            skipped(periods);
        }
    }
}
