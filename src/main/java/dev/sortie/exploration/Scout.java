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
    static final int KIND_BITS = 3;

    private static final int TICKS_BETWEEN_CHECKS = 16;

    final Expander expander;
    final LongPages findings;
    long transitions;

    private final StateTable table;
    private final SearchBudget budget;
    private final LongSupplier newValueBytes;
    private long sliceBegan;
    private int source;

    /** {@code newValueBytes} gives what the numbered values have grown by since any scout last asked. */
    Scout(Expander expander, StateTable table, SearchBudget budget, LongSupplier newValueBytes) {
        this.expander = expander;
        this.table = table;
        this.budget = budget;
        this.newValueBytes = newValueBytes;
        findings = new LongPages(budget::count);
    }

    /** Stops at the first tick that breaks a rule, and then returns false. */
    boolean expand(int from, int to) {
        for (source = from; source < to; source++) {
            note(SOURCE, source);
            if (!expander.expand(table, source, this)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean visit(Expander tick) {
        if (++transitions % TICKS_BETWEEN_CHECKS == 0) {
            sliceBegan = budget.checkTime(sliceBegan);
        }
        if (tick.brokenRule != null) {
            note(BREAKS_RULE, 0);
            return false;
        }
        if (!tick.state.isOver()) {
            lookUp(tick);
        } else if (!tick.cancels) {
            note(ENDS, 0);
        }
        return true;
    }

    private void lookUp(Expander tick) {
        long[] key = tick.codec.packed();
        int hash = StateTable.hash(key, tick.keyLength);
        int known = table.find(hash, key, tick.keyLength, tick.zone);
        if (known == StateTable.NONE) {
            long growth = newValueBytes.getAsLong();
            if (growth > 0) {
                budget.count(growth);
            }
            note(tick.cancels ? NEW_BY_CANCEL : NEW, hash);
            findings.add((long) tick.keyLength << Integer.SIZE | tick.codec.packedTimers());
            findings.add(key, tick.keyLength);
            findings.add(tick.zone, Zones.storedSize(tick.codec.packedTimers()));
        } else if (!tick.cancels && known != source) {
            note(KNOWN, known);
        }
    }

    private void note(int kind, int number) {
        findings.add((long) number << KIND_BITS | kind);
    }
}
