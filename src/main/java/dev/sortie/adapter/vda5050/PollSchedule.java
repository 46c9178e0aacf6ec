package dev.sortie.adapter.vda5050;

import org.jspecify.annotations.Nullable;

/**
 * When to ask a busy vehicle for its state. Some list each request until their next order, and a state that has outgrown
 * its limit would leave no way to send them that order, or a cancel.
 */
final class PollSchedule {
    /** A vehicle that lists more requests than this is taken to keep them. */
    private static final int FEW_REQUESTS = 20;

    private static final int MOST_ROUTINE_REQUESTS = 300;
    private static final long LONGEST_MILLIS = 30_000;

    private final long pollMillis;
    private @Nullable VehicleState lastChange;

    PollSchedule(long pollMillis) {
        this.pollMillis = pollMillis;
    }

    void observe(VehicleState state) {
        if (lastChange == null
                || state.driving()
                || state.hasMovedSince(lastChange)
                || !state.orderId().equals(lastChange.orderId())
                || state.paused() != lastChange.paused()) {
            lastChange = state;
        }
    }

    /** How old the state may grow while no start and no stop waits for the next. */
    long routineMillis(VehicleState state) {
        long listed = Outbox.listedRequests(state);
        if (listed >= MOST_ROUTINE_REQUESTS) {
            return Outbox.NEVER;
        }
        long unchanged =
                lastChange == null || listed <= FEW_REQUESTS ? 0 : state.receivedAt() - lastChange.receivedAt();
        return Math.max(pollMillis, Math.min(LONGEST_MILLIS, unchanged / 4));
    }
}
