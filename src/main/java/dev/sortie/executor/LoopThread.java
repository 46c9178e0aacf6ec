package dev.sortie.executor;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** The thread that steps a loop, parks while it has nothing to do, and measures how busy it is. */
public final class LoopThread implements AutoCloseable {
    private static final long WINDOW_NANOS = 100 * Loop.NANOS_A_MILLI;

    /** How much of the utilization is the latest window's. */
    private static final double SMOOTHING = 0.25;

    private static final double BUSY_FROM = 0.4;

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final Loop loop;
    private final Thread thread;
    private volatile boolean closed;
    private long windowStart;
    private long idleNanos;
    private long cpuNanos;

    public LoopThread(Loop loop, String name) {
        this(loop, task -> new Thread(task, name));
    }

    public LoopThread(Loop loop, ThreadFactory threads) {
        this.loop = loop;
        thread = threads.newThread(this::run);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }

    private void run() {
        windowStart = loop.readClock();
        while (!closed) {
            if (!loop.step()) {
                park();
            }
            if (loop.nanos - windowStart >= WINDOW_NANOS) {
                closeWindow();
            }
        }
    }

    private void park() {
        loop.parked = thread;
        long before = loop.readClock();
        long wait =
                Math.min(loop.nextDue(), loop.now() + WINDOW_NANOS / Loop.NANOS_A_MILLI) * Loop.NANOS_A_MILLI - before;
        if (wait > 0) {
            LockSupport.parkNanos(wait);
            idleNanos += loop.readClock() - before;
        }
        loop.parked = null;
    }

    private static double smooth(double earlier, double latest) {
        return earlier * (1 - SMOOTHING) + latest * SMOOTHING;
    }

    private void closeWindow() {
        double window = (double) (loop.nanos - windowStart);
        long cpu = THREADS.getCurrentThreadCpuTime();
        loop.coreShare = smooth(loop.coreShare, (double) (cpu - cpuNanos) / window);
        loop.utilization = smooth(loop.utilization, 1 - (double) idleNanos / window);
        loop.busy = loop.utilization > BUSY_FROM;
        cpuNanos = cpu;
        loop.stats.accrueSkips(loop.now());
        windowStart = loop.nanos;
        idleNanos = 0;
    }
}
