package dev.sortie.engine;

import java.util.Arrays;

/**
 * The upper bits of the counts that have overflowed their 16 bits. Few counts do, so they are kept in a sorted list.
 * Storing every count as a long would make a mission three times as large.
 */
final class CountOverflows {
    private static final int AMOUNT_BITS = 41;
    private static final long MAX_AMOUNT = (1L << AMOUNT_BITS) - 1;

    /** Each item holds a count's index in its high bits, and the number of its overflows in the low ones. */
    private long[] items;

    private int size;

    CountOverflows() {
        items = new long[8];
    }

    CountOverflows(CountOverflows original) {
        items = original.items.clone();
        size = original.size;
    }

    long get(int index) {
        int place = place(index);
        return holds(place, index) ? items[place] & MAX_AMOUNT : 0;
    }

    /** Adds an amount above zero. */
    void add(int index, long amount) {
        long total = Math.min(get(index) + amount, MAX_AMOUNT);
        int place = place(index);
        if (!holds(place, index)) {
            items = size < items.length ? items : Arrays.copyOf(items, size + size / 4);
            System.arraycopy(items, place, items, place + 1, size++ - place);
        }
        items[place] = (long) index << AMOUNT_BITS | total;
    }

    /** No item has an amount of zero, so the search always ends at an insertion point. */
    private int place(int index) {
        return -Arrays.binarySearch(items, 0, size, (long) index << AMOUNT_BITS) - 1;
    }

    private boolean holds(int place, int index) {
        return place < size && items[place] >> AMOUNT_BITS == index;
    }
}
