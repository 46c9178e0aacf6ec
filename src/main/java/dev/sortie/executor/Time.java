package dev.sortie.executor;

/** The clocks that a loop reads. Tests supply their own, and advance it. */
public interface Time {
    /** Never negative, and never goes back. */
    long nanos();

    long wallMillis();

    static Time system() {
        long origin = System.nanoTime();
        return new Time() {
            @Override
            public long nanos() {
                return System.nanoTime() - origin;
            }

            @Override
            public long wallMillis() {
                return System.currentTimeMillis();
            }
        };
    }
}
