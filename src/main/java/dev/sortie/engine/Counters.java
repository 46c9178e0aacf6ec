package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * How often a node was visited, and with what result.
 *
 * @param ticks visits, those that a kept answer served included
 * @param skipped visits that gave SKIPPED
 * @param skips evaluations that were saved: by a kept answer, or because the mission slept at this node
 */
public record Counters(long ticks, long successes, long failures, long halts, long skipped, long skips) {
    // A node's counts are adjacent in the array. The count of a result is at the offset of that result's Status value.
    static final int HALTS = 0;
    static final int SKIPS = 5;
    static final int STRIDE = 6;

    /** What checkpoints call the count at each place. */
    static final List<String> NAMES = List.of("halted", "running", "success", "failure", "skipped", "saved");

    static Counters of(IntToLongFunction count) {
        long ticks = 0;
        for (int result = RUNNING; result <= SKIPPED; result++) {
            ticks += count.applyAsLong(result);
        }
        return new Counters(
                ticks,
                count.applyAsLong(SUCCESS),
                count.applyAsLong(FAILURE),
                count.applyAsLong(HALTS),
                count.applyAsLong(SKIPPED),
                count.applyAsLong(SKIPS));
    }
}
