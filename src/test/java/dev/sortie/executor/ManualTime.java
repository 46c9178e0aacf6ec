package dev.sortie.executor;

/** A clock that a test advances. */
public final class ManualTime implements Time {
    long nanos;

    @Override
    public long nanos() {
        return nanos;
    }

    @Override
    public long wallMillis() {
        return nanos / Loop.NANOS_A_MILLI;
    }

    /** Steps the loop up to a time, and jumps over the stretches in which it has nothing to do. */
    public void runUntil(Loop loop, long millis) {
        while (true) {
            if (!loop.step() || wallMillis() > millis) {
                if (wallMillis() >= millis) {
                    return;
                }
                nanos = Math.min(Math.max(loop.nextDue(), wallMillis() + 1), millis) * Loop.NANOS_A_MILLI;
            }
        }
    }
}
