package dev.sortie.exploration;

import java.time.Duration;
import java.util.function.LongConsumer;

/**
 * The most that an exploration may take.
 *
 * @param time on the wall clock
 * @param memory is told the bytes that the search is about to hold in all, and may throw {@link NoRoom}
 */
public record SearchLimits(Duration time, long states, long bytes, int threads, LongConsumer memory) {
    /** For a process that does nothing else: all cores, and most of the heap. */
    public static SearchLimits ofProcess(Duration time, long states) {
        Runtime runtime = Runtime.getRuntime();
        return new SearchLimits(time, states, runtime.maxMemory() / 5 * 3, runtime.availableProcessors(), bytes -> {});
    }
}
