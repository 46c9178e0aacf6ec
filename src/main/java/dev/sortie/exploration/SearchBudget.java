package dev.sortie.exploration;

import dev.sortie.memory.NoRoom;

/** Holds a search to its limits of time and memory. Each method throws {@link SearchCut}, and any thread may call it. */
final class SearchBudget {
    private static final long SLICE_NANOS = 250_000;
    private static final long STEP = 1 << 20;

    private final SearchLimits limits;
    private final Thread caller = Thread.currentThread();
    private final long began = System.nanoTime();
    private long bytes;
    private long reserved;

    SearchBudget(SearchLimits limits) {
        this.limits = limits;
    }

    /** Counts what is about to be built, or with a negative number what was dropped. */
    synchronized void count(long more) {
        if (bytes + more > limits.bytes()) {
            throw new SearchCut("The search reached its limit of " + (limits.bytes() >> 20) + " MiB.");
        }
        if (bytes + more > reserved) {
            try {
                long room = bytes + more + Math.min(bytes, STEP);
                limits.memory().accept(room);
                reserved = room;
            } catch (NoRoom e) {
                throw new SearchCut("The service had no more than " + (bytes >> 20) + " MiB to spare for the search.");
            }
        }
        bytes += more;
    }

    /**
     * Checks the time, and after a slice of it lets a tick loop that wants the core have it.
     *
     * @param sliceBegan what the last call on this thread returned
     */
    @SuppressWarnings("ThreadPriorityCheck") // No result depends on the yield.
    long checkTime(long sliceBegan) {
        long now = elapsedNanos();
        if (now - sliceBegan < SLICE_NANOS) {
            return sliceBegan;
        }
        if (caller.isInterrupted()) {
            throw new SearchCut("The search was stopped.");
        }
        if (now > limits.time().toNanos()) {
            throw new SearchCut(
                    "The search reached its limit of " + limits.time().toSeconds() + " s.");
        }
        Thread.yield();
        return elapsedNanos();
    }

    long elapsedNanos() {
        return System.nanoTime() - began;
    }
}
