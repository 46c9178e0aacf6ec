package dev.sortie.exploration;

import dev.sortie.engine.RemoteAction;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that happened in one step of a path, which is one tick or one wait.
 *
 * @param signals the values of those that mattered, by their indexes
 * @param ranks for each timer from before, -1 if it is still pending, and else its place among the alarms that expired
 * @param alarms in the order in which they rang
 * @param origins see {@link StateCodec#timerOrigin}
 * @param waits whether this tick is repeated, with no effect, for any length of time
 */
record PathStep(
        Map<Integer, ActionOutcomes.Outcome> results,
        Map<Integer, @Nullable Object> signals,
        boolean confirmsStops,
        boolean cancels,
        List<Integer> ranks,
        List<ExpiredAlarm> alarms,
        List<RemoteAction> starts,
        List<SlowStop> slowStops,
        List<Long> origins,
        boolean waits) {

    record ExpiredAlarm(int timer, int node) {}

    /** A halt that the robot does not confirm at once. {@code startInTick} is its run's index in {@code starts}, or -1. */
    record SlowStop(int node, int startInTick) {}
}
