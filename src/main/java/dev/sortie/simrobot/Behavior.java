package dev.sortie.simrobot;

import java.util.Set;

/**
 * How a simulated robot keeps time, and the faults that it has.
 *
 * @param idleReportMillis between reports while no action runs
 * @param stopAfterMillis without a message from the service, after which the robot fails its actions
 * @param delayMillis by which each start and cancel is delayed
 * @param brakingMillis from a cancel until the action has stopped
 * @param refused the action types that it will not start
 */
public record Behavior(
        long idleReportMillis, long stopAfterMillis, long delayMillis, long brakingMillis, Set<String> refused) {
    public static final Behavior DEFAULT = new Behavior(900, 25_000, 0, 0, Set.of());
}
