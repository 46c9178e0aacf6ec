package dev.sortie.engine;

import java.util.List;

/** A leaf that answers at once. A pure one keeps its answer while the entries that it reads keep their versions. */
public abstract class Condition extends Node {
    private static final int NOT_KEPT = -1;

    private final boolean pure;

    // Set after the subclass's constructor has run, because only then are all the slots that it reads known.
    private int[] slots = {};
    private int answer = NOT_KEPT;

    /** {@code pure} says that the answer depends on nothing but the ports, entries and scripts from its context. */
    protected Condition(NodeContext context, boolean pure) {
        super(context);
        this.pure = pure;
    }

    final void keepAnswers(NodeContext context) {
        List<Integer> touched = context.touchedSlots();
        if (pure && touched != null && !context.definition().attributes().safety()) {
            slots = touched.stream().mapToInt(Integer::intValue).toArray();
            answer = context.keptAnswer();
        }
    }

    protected abstract boolean holds(TreeState state);

    @Override
    protected final int tick(TreeState state) {
        if (answer == NOT_KEPT || !state.skipsUnchanged) {
            return Status.of(holds(state));
        }
        // Versions only rise, so their sum is unchanged only if each is.
        long stamp = 0;
        for (int slot : slots) {
            stamp += state.board.version(slot);
        }
        int word = state.words.length - 1 - answer;
        long kept = state.words[word];
        if (kept != 0 && kept >> Status.BITS == stamp) {
            state.increment(id * Counters.STRIDE + Counters.SKIPS);
            return (int) kept & Status.MASK;
        }
        int result = Status.of(holds(state));
        state.words[word] = stamp << Status.BITS | result;
        return result;
    }
}
