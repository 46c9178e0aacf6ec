package dev.sortie.memory;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Lets only a few heavy tasks run at once, so that they leave cores to the loops and do not starve each other. */
final class Turns {
    /** Each takes up a thread, so further ones are refused at once. */
    private static final int MAX_WAITING = 4;

    private final Semaphore free;
    private final Semaphore places = new Semaphore(MAX_WAITING);

    Turns(int count) {
        free = new Semaphore(count, true);
    }

    /** Throws {@link NoRoom} if no turn comes free by the deadline, on the clock of {@link System#nanoTime}. */
    void take(long deadlineNanos) {
        if (places.tryAcquire()) {
            try {
                Wait wait = new Wait(deadlineNanos);
                // In a fork-join pool another thread stands in meanwhile, so that small tasks are not held up.
                ForkJoinPool.managedBlock(wait);
                if (wait.taken) {
                    return;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                places.release();
            }
        }
        throw NoRoom.now("The service is busy with other large requests.");
    }

    void await() {
        free.acquireUninterruptibly();
    }

    void give() {
        free.release();
    }

    private final class Wait implements ForkJoinPool.ManagedBlocker {
        private final long deadlineNanos;
        private boolean taken;

        Wait(long deadlineNanos) {
            this.deadlineNanos = deadlineNanos;
        }

        @Override
        public boolean block() throws InterruptedException {
            taken = free.tryAcquire(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
            return true;
        }

        @Override
        public boolean isReleasable() {
            return false;
        }
    }
}
