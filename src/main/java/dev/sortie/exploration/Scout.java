package dev.sortie.exploration;

import java.util.function.LongSupplier;

/** One thread's part in a search: it expands states, and writes down what the table does not hold yet. */
final class Scout implements Expander.Visitor {
    // A finding begins with a long that has its kind in the lowest bits.
    /** The findings that follow are of the state with this number. */
    static final int SOURCE = 0;

    static final int BREAKS_RULE = 1;
    static final int ENDS = 2;
    /** Leads to the state with this number. */
    static final int KNOWN = 3;
    /** Leads to a state with this hash. The next long has its key's length and its timers, and its key and zone follow. */
    static final int NEW = 4;

    static final int NEW_BY_CANCEL = 5;
    private static final int KIND_BITS = 3;

    private static final int TICKS_BETWEEN_CHECKS = 16;

    private static final int LOOKUPS_AT_ONCE = 64;

    final Expander expander;
    final LongPages findings;
    long transitions;

    private final StateTable table;
    private final SearchBudget budget;
    private final LongSupplier newValueBytes;

    /** Findings whose new states have yet to be looked up, and the hashes of those. */
    private final LongPages unchecked;

    private final int[] hashes = new int[LOOKUPS_AT_ONCE];
    private final long[] key;
    private final long[] zone;
    private int hashCount;
    private long sliceBegan;

    @SuppressWarnings("UnusedVariable") // See StateTable.prefetch.
    private long prefetched;

    /** {@code newValueBytes} gives what the numbered values have grown by since any scout last asked. */
    Scout(Expander expander, StateTable table, SearchBudget budget, LongSupplier newValueBytes) {
        this.expander = expander;
        this.table = table;
        this.budget = budget;
        this.newValueBytes = newValueBytes;
        findings = new LongPages(budget::count);
        unchecked = new LongPages(budget::count);
        key = new long[expander.codec.packed().length];
        zone = new long[expander.zone.length];
    }

    static int kind(long head) {
        return (int) head & ((1 << KIND_BITS) - 1);
    }

    static int number(long head) {
        return (int) (head >> KIND_BITS);
    }

    /** Stops at the first tick that breaks a rule, and then returns false. */
    boolean expand(int from, int to) {
        boolean unbroken = true;
        for (int source = from; unbroken && source < to; source++) {
            unchecked.add(head(SOURCE, source));
            unbroken = expander.expand(table, source, this);
        }
        lookUp();
        return unbroken;
    }

    @Override
    public boolean visit(Expander tick) {
        if (++transitions % TICKS_BETWEEN_CHECKS == 0) {
            sliceBegan = budget.checkTime(sliceBegan);
        }
        if (tick.brokenRule != null) {
            unchecked.add(head(BREAKS_RULE, 0));
            return false;
        }
        if (tick.state.isOver()) {
            if (!tick.cancels) {
                unchecked.add(head(ENDS, 0));
            }
        } else if (!tick.keepsKey || tick.codec.packedTimers() > 0) {
            addState(tick);
        }
        return true;
    }

    /** Prefetches for the next few findings, and returns where they end. */
    long prefetch(long from, long to) {
        long at = from;
        int count = 0;
        while (at < to && count < LOOKUPS_AT_ONCE) {
            long head = findings.get(at++);
            if (kind(head) >= NEW) {
                long sizes = findings.get(at++);
                at += (sizes >>> Integer.SIZE) + Zones.storedSize((int) sizes);
                hashes[count++] = number(head);
            }
        }
        prefetched += table.prefetch(hashes, count);
        return at;
    }

    private void addState(Expander tick) {
        int hash = StateTable.hash(tick.codec.packed(), tick.keyLength);
        unchecked.add(head(tick.cancels ? NEW_BY_CANCEL : NEW, hash));
        unchecked.add((long) tick.keyLength << Integer.SIZE | tick.codec.packedTimers());
        unchecked.add(tick.codec.packed(), tick.keyLength);
        unchecked.add(tick.zone, Zones.storedSize(tick.codec.packedTimers()));
        hashes[hashCount++] = hash;
        long growth = newValueBytes.getAsLong();
        if (growth > 0) {
            budget.count(growth);
        }
        if (hashCount == LOOKUPS_AT_ONCE) {
            lookUp();
        }
    }

    private void lookUp() {
        prefetched += table.prefetch(hashes, hashCount);
        for (long at = 0; at < unchecked.size(); ) {
            long head = unchecked.get(at++);
            if (kind(head) < NEW) {
                findings.add(head);
                continue;
            }
            long sizes = unchecked.get(at++);
            int length = (int) (sizes >>> Integer.SIZE);
            int zoneSize = Zones.storedSize((int) sizes);
            unchecked.read(at, key, length);
            unchecked.read(at + length, zone, zoneSize);
            at += length + zoneSize;
            int known = table.find(number(head), key, length, zone);
            if (known == StateTable.NONE) {
                findings.add(head);
                findings.add(sizes);
                findings.add(key, length);
                findings.add(zone, zoneSize);
            } else if (kind(head) == NEW) {
                findings.add(head(KNOWN, known));
            }
        }
        unchecked.clear();
        hashCount = 0;
    }

    private static long head(int kind, int number) {
        return (long) number << KIND_BITS | kind;
    }
}
