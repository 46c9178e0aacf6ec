package dev.sortie.store;

import dev.sortie.executor.Batching;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** Lets routine writes gather while many arrive, since most of a commit's cost is the same for one write as for twenty. */
public interface CommitPace {
    CommitPace AT_ONCE = new CommitPace() {};

    /** Called on the journal's thread before a commit. {@code waiting} counts the writes that there are. */
    default void await(IntSupplier waiting) {}

    /** A write has come that someone waits for. For any thread. */
    default void hurry() {}

    /** Blocks the journal's thread, on the system's clock. */
    final class Gathering implements CommitPace {
        private static final long PAUSE_NANOS = 20_000_000;

        private final Batching batching = new Batching(PAUSE_NANOS);
        private final Semaphore urgent = new Semaphore(0);
        private long lastCommit;

        @Override
        public void await(IntSupplier waiting) {
            long now = System.nanoTime();
            try {
                if (batching.shouldPause(now)
                        && !urgent.tryAcquire(lastCommit + PAUSE_NANOS - now, TimeUnit.NANOSECONDS)) {
                    batching.gathered(waiting.getAsInt());
                }
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
            urgent.drainPermits();
            lastCommit = System.nanoTime();
        }

        @Override
        public void hurry() {
            urgent.release();
        }
    }
}
