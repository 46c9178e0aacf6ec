package dev.sortie.exploration;

import java.util.Arrays;
import java.util.function.LongConsumer;

/** A list of longs that grows by pages, so that nothing is copied and no array is large enough to trouble the collector. */
final class LongPages {
    private static final int PAGE_BITS = 14;
    private static final int PAGE = 1 << PAGE_BITS;
    private static final int FIRST_SIZE = 256;

    private final LongConsumer memory;
    private long[][] pages;
    private long capacity = FIRST_SIZE;
    private long size;

    /** {@code memory} is told of the bytes that are about to be added. */
    LongPages(LongConsumer memory) {
        this(memory, new long[][] {new long[FIRST_SIZE]});
    }

    private LongPages(LongConsumer memory, long[][] pages) {
        this.memory = memory;
        this.pages = pages;
    }

    /** For another thread to read what has been added so far, while this one adds more. */
    LongPages snapshot() {
        return new LongPages(memory, pages);
    }

    long size() {
        return size;
    }

    long get(long index) {
        return pages[(int) (index >>> PAGE_BITS)][(int) index & (PAGE - 1)];
    }

    void set(long index, long value) {
        pages[(int) (index >>> PAGE_BITS)][(int) index & (PAGE - 1)] = value;
    }

    void add(long value) {
        if (size == capacity) {
            grow();
        }
        set(size++, value);
    }

    void add(long[] values, int count) {
        int offset = (int) size & (PAGE - 1);
        boolean fits = size + count < capacity && offset + count < PAGE;
        if (fits) {
            long[] page = pages[(int) (size >>> PAGE_BITS)];
            for (int i = 0; i < count; i++) {
                page[offset + i] = values[i];
            }
            size += count;
        }
        for (int i = 0; !fits && i < count; i++) {
            add(values[i]);
        }
    }

    void read(long from, long[] into, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = get(from + i);
        }
    }

    /** Adds zeros up to a size. */
    void extendTo(long wanted) {
        while (capacity < wanted) {
            grow();
        }
        size = wanted;
    }

    /** Keeps the pages. */
    void clear() {
        size = 0;
    }

    private void grow() {
        long more = Math.min(capacity, PAGE);
        memory.accept(more * Long.BYTES);
        int page = (int) (capacity >>> PAGE_BITS);
        if (page == 0) {
            pages = new long[][] {Arrays.copyOf(pages[0], (int) (capacity + more))};
        } else {
            pages = page < pages.length ? pages : Arrays.copyOf(pages, 2 * page);
            pages[page] = new long[PAGE];
        }
        capacity += more;
    }
}
