package dev.sortie.exploration;

import java.util.BitSet;
import java.util.function.LongConsumer;

/** Finds the states from which the mission cannot end. It is given the ticks without a cancel, state by state. */
final class WaysToEnd {
    private static final long INT_MASK = 0xFFFF_FFFFL;
    private static final int RECENT = 256;

    /** What {@link #deadEnds} takes for each state. */
    static final int BYTES_OF_A_STATE = 9;

    private final LongPages edges;
    private final BitSet ending = new BitSet();

    /** Many ticks of one state lead to the same state, which this mostly notices. */
    private final long[] recent = new long[RECENT];

    WaysToEnd(LongConsumer memory) {
        edges = new LongPages(memory);
    }

    void canEnd(int id) {
        ending.set(id);
    }

    void leadsTo(int from, int to) {
        long edge = (long) to << Integer.SIZE | from;
        if (from == to || ending.get(from) || recent[to & (RECENT - 1)] == edge) {
            return;
        }
        if (ending.get(to)) {
            ending.set(from);
        } else if (edges.size() == Integer.MAX_VALUE) {
            throw new SearchCut("The search reached its limit of " + Integer.MAX_VALUE + " transitions.");
        } else {
            recent[to & (RECENT - 1)] = edge;
            edges.add(edge);
        }
    }

    /** Searches back from the ends. It may be called once, when all states have been expanded. */
    BitSet deadEnds(int states) {
        // Each edge's target makes way for a link to the edge before it with that target.
        int[] lastEdgeTo = new int[states];
        for (int edge = 0; edge < edges.size(); edge++) {
            int to = (int) (edges.get(edge) >>> Integer.SIZE);
            edges.set(edge, (long) lastEdgeTo[to] << Integer.SIZE | (edges.get(edge) & INT_MASK));
            lastEdgeTo[to] = edge + 1;
        }
        int[] stack = new int[states];
        int depth = 0;
        for (int id = ending.nextSetBit(0); id >= 0; id = ending.nextSetBit(id + 1)) {
            stack[depth++] = id;
        }
        while (depth > 0) {
            for (int link = lastEdgeTo[stack[--depth]]; link != 0; ) {
                long edge = edges.get(link - 1);
                if (!ending.get((int) edge)) {
                    ending.set((int) edge);
                    stack[depth++] = (int) edge;
                }
                link = (int) (edge >>> Integer.SIZE);
            }
        }
        ending.flip(0, states);
        return ending;
    }
}
