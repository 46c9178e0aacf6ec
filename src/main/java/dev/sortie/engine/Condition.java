package dev.sortie.engine;

/** A leaf that answers at once. A pure one keeps its answer while the entries that it reads keep their versions. */
public abstract class Condition extends Node {
    private static final int NOT_KEPT = -1;

    private final int[] slots;
    private final int answer;

    /** {@code pure} says that the answer depends on nothing but the ports and scripts that the file gives the node. */
    protected Condition(NodeContext context, boolean pure) {
        super(context);
        slots = context.slotsOfPorts();
        answer = pure && context.mayKeepAnswer() ? context.keptAnswer() : NOT_KEPT;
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
