package dev.sortie.store;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Sorts ended missions into classes by how long after the time in their ids they ended: within 1 s, 8 s, 64 s and so on.
 * One that ended after some time cannot be older than its class allows, so each class is read only that far back.
 * Stored data depends on these classes.
 */
final class Lifetimes {
    /** It takes all that lasted over 24 days. */
    private static final int LAST = 8;

    private Lifetimes() {}

    static int classOf(String id, long endedAt) {
        long millis = endedAt - Ids.millisOf(id);
        int lifetime = 0;
        while (lifetime < LAST && millis > longestMillis(lifetime)) {
            lifetime++;
        }
        return lifetime;
    }

    /** Together they hold all missions that ended after the time. */
    static List<IndexSlice> endedAfter(long wallMillis) {
        return IntStream.rangeClosed(0, LAST)
                .mapToObj(lifetime -> IndexSlice.ofLifetime(
                        lifetime, lifetime == LAST ? "" : Ids.firstAt(wallMillis - longestMillis(lifetime))))
                .toList();
    }

    private static long longestMillis(int lifetime) {
        return 1000L << (3 * lifetime);
    }
}
