package dev.sortie.history;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The CPU time that one request may use, on whichever threads it is given. */
final class Budget {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** Between slices the thread yields, so that a tick loop that wants the core gets it. */
    private static final long SLICE_NANOS = 250_000;

    private final Duration total;
    private long leftNanos;

    Budget(Duration total) {
        this.total = total;
        leftNanos = total.toNanos();
    }

    /** Takes steps until {@code done}, and returns false if the time ran out first or the client has left. */
    @SuppressWarnings("ThreadPriorityCheck") // No result depends on the yield.
    boolean run(Runnable step, BooleanSupplier done) {
        long cpu = THREADS.getCurrentThreadCpuTime();
        while (!done.getAsBoolean()) {
            if (leftNanos <= 0 || Thread.currentThread().isInterrupted()) {
                return false;
            }
            long until = System.nanoTime() + SLICE_NANOS;
            do {
                step.run();
            } while (!done.getAsBoolean() && System.nanoTime() < until);
            Thread.yield();
            long used = THREADS.getCurrentThreadCpuTime() - cpu;
            leftNanos -= used;
            cpu += used;
        }
        return true;
    }

    String exhausted(long tick) {
        return "The request used up its " + total.toSeconds() + " s of CPU time at tick " + tick + ".";
    }
}
