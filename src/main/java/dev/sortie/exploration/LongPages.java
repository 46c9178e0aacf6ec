package dev.sortie.exploration;

import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * A list of longs that grows by pages. The collector never moves an array as large as a page, so the states of a search
 * add nothing to its pauses, which stop every mission.
 */
final class LongPages {
    /** With its header, a page just fits into 4 MiB, and so into whole regions of the heap. */
    private static final int PAGE = (1 << 19) - 4;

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
        return pages[(int) (index / PAGE)][(int) (index % PAGE)];
    }

    void set(long index, long value) {
        pages[(int) (index / PAGE)][(int) (index % PAGE)] = value;
    }

    void add(long value) {
        if (size == capacity) {
            grow(size + 1);
        }
        set(size++, value);
    }

    void add(long[] values, int count) {
        long from = size;
        extendTo(size + count);
        int offset = (int) (from % PAGE);
        if (count > 0 && offset + count <= PAGE) {
            long[] page = pages[(int) (from / PAGE)];
            for (int i = 0; i < count; i++) {
                page[offset + i] = values[i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                set(from + i, values[i]);
            }
        }
    }

    void read(long from, long[] into, int count) {
        int offset = (int) (from % PAGE);
        if (count > 0 && offset + count <= PAGE) {
            long[] page = pages[(int) (from / PAGE)];
            for (int i = 0; i < count; i++) {
                into[i] = page[offset + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                into[i] = get(from + i);
            }
        }
    }

    /** What is added is zero, unless the list has been cleared. */
    void extendTo(long wanted) {
        while (capacity < wanted) {
            grow(wanted);
        }
        size = wanted;
    }

    /** Keeps the pages. */
    void clear() {
        size = 0;
    }

    /** Gives the memory back. The list may not be used afterwards. */
    void drop() {
        memory.accept((FIRST_SIZE - capacity) * Long.BYTES);
    }

    private void grow(long wanted) {
        int page = (int) (capacity / PAGE);
        long more = page > 0 ? PAGE : Math.min(PAGE, Math.max(wanted, 2 * capacity)) - capacity;
        memory.accept(more * Long.BYTES);
        if (page == 0) {
            pages = new long[][] {Arrays.copyOf(pages[0], (int) (capacity + more))};
        } else {
            pages = page < pages.length ? pages : Arrays.copyOf(pages, 2 * page);
            pages[page] = new long[PAGE];
        }
        capacity += more;
    }
}
