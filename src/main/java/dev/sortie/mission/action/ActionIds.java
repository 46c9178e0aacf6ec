package dev.sortie.mission.action;

import dev.sortie.store.Lease;
import org.jspecify.annotations.Nullable;

/**
 * Makes the ids of a mission's actions. A restored backup takes a mission back to runs that its robot has seen before,
 * so a recovered mission's ids also name the time of its recovery.
 *
 * @param recoveredUnder null for a mission that this process made
 */
public record ActionIds(String mission, @Nullable Lease recoveredUnder) {
    String id(long run, int attempt) {
        return mission + "-" + run + (attempt == 1 ? "" : "-" + attempt)
                + (recoveredUnder == null
                        ? ""
                        : "-r" + Long.toString(recoveredUnder.acquiredAt(), Character.MAX_RADIX));
    }
}
