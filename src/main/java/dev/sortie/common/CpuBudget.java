package dev.sortie.common;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/**
 * The CPU time that one request may use. Work runs on the calling thread in short slices, between which the thread
 * yields, so that a tick loop that wants the core gets it. A budget may be spent over several calls and on different
 * threads, one at a time.
 */
public final class CpuBudget {
    private static final long SLICE_NANOS = 250_000;
    private static final int BATCHES_BETWEEN_CHECKS = 64;
    private static final int MAX_BATCH = 1 << 16;
    private static final long NOT_READ = Long.MIN_VALUE;

    private final Duration total;
    private long leftNanos;
    private long elapsedNanos;
    private int batch = 1;

    public CpuBudget(Duration total) {
        this.total = total;
        leftNanos = total.toNanos();
    }

    /**
     * Takes steps until {@code done}. It reads the clock after each, which suits steps whose cost varies widely.
     *
     * @return false if the budget ran out first, or the thread was interrupted
     */
    public boolean run(Runnable step, BooleanSupplier done) {
        return spend(() -> runSlice(step, done), done, 0, 1);
    }

    /**
     * The same for steps that are too short to read the clock after each. {@code steps} is told how many to take, a
     * number that adapts until they fill a slice. The first batches are free, so a short run never reads the CPU time.
     */
    public boolean runBatches(IntConsumer steps, BooleanSupplier done) {
        return spend(() -> runBatch(steps), done, BATCHES_BETWEEN_CHECKS, BATCHES_BETWEEN_CHECKS);
    }

    public Duration total() {
        return total;
    }

    /** The wall-clock time that the steps took, without the yields and checks between them. */
    public long elapsedNanos() {
        return elapsedNanos;
    }

    private boolean spend(Runnable slice, BooleanSupplier done, int firstCheck, int slicesBetweenChecks) {
        long cpu = NOT_READ;
        for (long slices = 0; !done.getAsBoolean(); slices++) {
            if (slices >= firstCheck && slices % slicesBetweenChecks == 0) {
                cpu = chargeSince(cpu);
                if (leftNanos <= 0 || Thread.currentThread().isInterrupted()) {
                    return false;
                }
            }
            slice.run();
        }
        if (cpu != NOT_READ) {
            chargeSince(cpu);
        }
        return true;
    }

    /** Charges the CPU time that this thread has used since an earlier reading, and returns the new reading. */
    private long chargeSince(long earlier) {
        long now = CpuClock.BEAN.getCurrentThreadCpuTime();
        leftNanos -= earlier == NOT_READ ? 0 : now - earlier;
        return now;
    }

    private void runSlice(Runnable step, BooleanSupplier done) {
        long began = System.nanoTime();
        long took;
        do {
            step.run();
            took = System.nanoTime() - began;
        } while (took < SLICE_NANOS && !done.getAsBoolean());
        elapsedNanos += took;
        yieldCore();
    }

    private void runBatch(IntConsumer steps) {
        long began = System.nanoTime();
        steps.accept(batch);
        long took = System.nanoTime() - began;
        elapsedNanos += took;
        if (took < SLICE_NANOS) {
            batch = Math.min(batch * 2, MAX_BATCH);
        } else {
            batch -= batch / 4;
            yieldCore();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // No result depends on the yield.
    private static void yieldCore() {
        Thread.yield();
    }

    /** Loaded on first use, because loading it takes longer than most simulations do. */
    private static final class CpuClock {
        static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();
    }
}
