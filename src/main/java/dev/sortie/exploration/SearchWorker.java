package dev.sortie.exploration;

import java.util.function.LongSupplier;

/** One thread's part in a search: it expands states, and writes down where their ticks lead. */
final class SearchWorker implements Expander.Visitor {
    // A finding begins with a long that has its kind in the lowest bits.
    /** The findings that follow are of the state with this number. */
    static final int SOURCE = 0;

    static final int BREAKS_RULE = 1;
    static final int ENDS = 2;
    /** Leads to a state with this hash. The next long has its key's length and its timers, and its key and zone follow. */
    static final int STATE = 3;

    static final int STATE_BY_CANCEL = 4;

    private static final int KIND_BITS = 3;
    private static final int TICKS_BETWEEN_CHECKS = 16;

    /** Where the findings of some states are. */
    record Chunk(LongPages findings, long from, long to, boolean breaksRule) {}

    final Expander expander;
    long transitions;

    private final SearchBudget budget;
    private final LongSupplier newValueBytes;
    private LongPages findings;

    /** Those of the batch before, which another thread may be reading. */
    private LongPages earlierFindings;

    private long sliceBegan;

    /** {@code newValueBytes} gives what the numbered values have grown by since any worker last asked. */
    SearchWorker(Expander expander, SearchBudget budget, LongSupplier newValueBytes) {
        this.expander = expander;
        this.budget = budget;
        this.newValueBytes = newValueBytes;
        findings = new LongPages(budget::count);
        earlierFindings = new LongPages(budget::count);
    }

    static int kind(long head) {
        return (int) head & ((1 << KIND_BITS) - 1);
    }

    static int number(long head) {
        return (int) (head >> KIND_BITS);
    }

    void beginBatch() {
        LongPages free = earlierFindings;
        earlierFindings = findings;
        findings = free;
        findings.clear();
    }

    /** Stops at the first tick that breaks a rule. */
    Chunk expand(StateTable.Snapshot states, int from, int to) {
        long start = findings.size();
        boolean unbroken = true;
        for (int source = from; unbroken && source < to; source++) {
            note(SOURCE, source);
            unbroken = expander.expand(states, source, this);
        }
        return new Chunk(findings, start, findings.size(), !unbroken);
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
        if (tick.state.isOver()) {
            if (!tick.cancels) {
                note(ENDS, 0);
            }
        } else if (!tick.keepsKey || tick.codec.packedTimers() > 0) {
            addState(tick);
        }
        return true;
    }

    private void addState(Expander tick) {
        note(tick.cancels ? STATE_BY_CANCEL : STATE, StateTable.hash(tick.codec.packed(), tick.keyLength));
        findings.add((long) tick.keyLength << Integer.SIZE | tick.codec.packedTimers());
        findings.add(tick.codec.packed(), tick.keyLength);
        findings.add(tick.zone, Zones.storedSize(tick.codec.packedTimers()));
        long growth = newValueBytes.getAsLong();
        if (growth > 0) {
            budget.count(growth);
        }
    }

    private void note(int kind, int number) {
        findings.add((long) number << KIND_BITS | kind);
    }
}
