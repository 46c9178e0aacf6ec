package dev.sortie.executor;

import java.lang.invoke.VarHandle;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jctools.queues.MpscUnboundedArrayQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs tasks and timers one at a time, so that what it owns needs no locks. A {@link LoopThread} steps it in the
 * service; a test steps it by hand.
 */
public final class Loop implements Executor {
    /** The most tasks that may wait before {@link #offer} refuses. */
    public static final int MAX_WAITING = 50_000;

    static final long NANOS_A_MILLI = 1_000_000;

    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
    private static final double MAX_UTILIZATION = 0.92;
    private static final double MAX_CORE_SHARE = 0.7;
    private static final int TASKS_A_STEP = 64;
    private static final int TIMERS_A_STEP = 128;

    final TimerWheel wheel;
    final TickStats stats = new TickStats();

    /** The thread to wake for a new task, while it is parked. */
    volatile @Nullable Thread parked;

    /** The share of the last moments that the loop spent working. */
    volatile double utilization;

    /** The share of a core that it used meanwhile, which is less if other threads kept it waiting for one. */
    volatile double coreShare;

    /** Whether ticks that nothing from outside asked for should wait for their period. */
    boolean busy;

    /** The time after the last task or tick. */
    long nanos;

    int phases;

    /** The ticks since the clock was last read. */
    int untimedTicks;

    private final Queue<Runnable> inbox = new MpscUnboundedArrayQueue<>(256);
    private final Time time;

    public Loop(Time time) {
        this.time = time;
        nanos = time.nanos();
        wheel = new TimerWheel(now());
    }

    /** Adds a task from any thread. The caller sees to it that their number is bounded. */
    @Override
    public void execute(Runnable task) {
        inbox.add(task);
        // The task must be visible before the flag is read, or a thread that is about to park could miss it.
        VarHandle.fullFence();
        Thread thread = parked;
        if (thread != null) {
            Wakeups.wake(thread);
        }
    }

    /** Adds a task from any thread, unless too many wait. */
    public boolean offer(Runnable task) {
        if (inbox.size() >= MAX_WAITING) {
            return false;
        }
        execute(task);
        return true;
    }

    /** Runs a few tasks and a few due timers, so that neither starves the other. Returns false if there were none. */
    public boolean step() {
        int done = 0;
        readClock();
        for (Runnable task; done < TASKS_A_STEP && (task = inbox.poll()) != null; done++) {
            try {
                task.run();
            } catch (RuntimeException | LinkageError | StackOverflowError e) {
                LOG.error("A task failed on a tick loop", e);
            }
            readClock();
        }
        int limit = done + TIMERS_A_STEP;
        for (Timer due; done < limit && (due = wheel.poll(now())) != null; done++) {
            Timer timer = due;
            if (!(timer instanceof Paced)) {
                endTiming();
            }
            try {
                timer.fire();
            } catch (RuntimeException | LinkageError | StackOverflowError e) {
                LOG.error("A timer failed on a tick loop", e);
                execute(() -> timer.failed(e));
            }
            wheel.release(timer);
            if (!(timer instanceof Paced)) {
                readClock();
            }
        }
        endTiming();
        return done > 0;
    }

    /** The loop's time in milliseconds. */
    public long now() {
        return nanos / NANOS_A_MILLI;
    }

    public Time time() {
        return time;
    }

    /** When {@link #step} may next have work, unless a task arrives. */
    public long nextDue() {
        return inbox.isEmpty() ? wheel.nextDue() : now();
    }

    /** Runs a task once, after a delay. Only on the loop. */
    public void after(long millis, Runnable task) {
        new Timer(this) {
            @Override
            protected void fire() {
                task.run();
            }

            @Override
            protected void failed(Throwable cause) {
                // Once means once.
            }
        }.fireAt(now() + millis);
    }

    public TickStats stats() {
        return stats;
    }

    public double utilization() {
        return utilization;
    }

    /** Whether more work would make ticks late. The rest of a core is for checkpoints, requests and the collector. */
    public boolean isFull() {
        return utilization > MAX_UTILIZATION || coreShare > MAX_CORE_SHARE;
    }

    /** Reads the clock, and gives each tick since it was last read an equal part of the time, which it returns. */
    long timeTicks() {
        long began = nanos;
        long each = (readClock() - began) / untimedTicks;
        stats.duration().record(each, untimedTicks);
        untimedTicks = 0;
        return each;
    }

    /** Brings the time up to date after ticks that were not timed, and returns it. */
    long endTiming() {
        if (untimedTicks > 0) {
            timeTicks();
        }
        return nanos;
    }

    long readClock() {
        nanos = time.nanos();
        return nanos;
    }
}
