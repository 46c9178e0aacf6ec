package dev.sortie.executor;

import java.util.Arrays;

/**
 * Counts durations in fixed buckets. One thread writes it, without the atomic operations that would cost as much as a
 * tick; a reader on another thread may be a moment behind.
 */
public final class Histogram {
    private static final long[] EDGES_NANOS = {
        1_000,
        2_500,
        5_000,
        10_000,
        25_000,
        50_000,
        100_000,
        250_000,
        500_000,
        1_000_000,
        2_000_000,
        5_000_000,
        10_000_000,
        25_000_000,
        50_000_000,
        100_000_000,
        250_000_000,
        1_000_000_000,
        Long.MAX_VALUE
    };
    public static final int BUCKETS = EDGES_NANOS.length;

    private static final double NANOS_A_SECOND = 1e9;

    private final long[] counts = new long[BUCKETS];
    private double sumNanos;
    private int last;

    /** A bucket's upper edge in seconds. */
    public static double edge(int bucket) {
        return bucket == BUCKETS - 1 ? Double.POSITIVE_INFINITY : EDGES_NANOS[bucket] / NANOS_A_SECOND;
    }

    void record(long nanos) {
        record(nanos, 1);
    }

    void record(long nanos, int times) {
        // Successive values are alike, so the search starts where the last one ended.
        int bucket = last;
        while (nanos > EDGES_NANOS[bucket]) {
            bucket++;
        }
        while (bucket > 0 && nanos <= EDGES_NANOS[bucket - 1]) {
            bucket--;
        }
        last = bucket;
        counts[bucket] += times;
        sumNanos += (double) (nanos * times);
    }

    public long count(int bucket) {
        return counts[bucket];
    }

    public long count() {
        return Arrays.stream(counts).sum();
    }

    /** How many took longer than this, which must be a bucket's edge. */
    long countAbove(long nanos) {
        return Arrays.stream(counts, Arrays.binarySearch(EDGES_NANOS, nanos) + 1, BUCKETS)
                .sum();
    }

    public double sumSeconds() {
        return sumNanos / NANOS_A_SECOND;
    }
}
