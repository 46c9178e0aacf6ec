package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The nodes that a tick visited and the slots that those touch. Reused from one sleep to the next. */
final class Footprint {
    private final BitSet nodes = new BitSet();
    private final BitSet slots = new BitSet();
    private boolean anySlot;

    /** Reads the visits off the counts. Returns false if a visited node is not pure, so that the tick must be repeated. */
    boolean trace(TreeState state, char[] countsBefore) {
        nodes.clear();
        slots.clear();
        anySlot = false;
        Program program = state.program();
        int id = 1;
        while (id <= program.size()) {
            Program.NodeInfo info = program.info(id);
            int from = id * Counters.STRIDE + RUNNING;
            int to = id * Counters.STRIDE + SKIPPED + 1;
            if (Arrays.equals(state.counts, from, to, countsBefore, from, to)) {
                id += info.definition().size();
                continue;
            }
            if (!info.pure()) {
                return false;
            }
            nodes.set(id++);
            List<Integer> touches = info.touches();
            anySlot |= touches == null;
            for (int i = 0; touches != null && i < touches.size(); i++) {
                slots.set(touches.get(i));
            }
        }
        return true;
    }

    boolean touches(int slot) {
        return anySlot || slots.get(slot);
    }

    void forEachVisited(TreeState state, long skippedTicks) {
        for (int id = nodes.nextSetBit(0); id >= 0; id = nodes.nextSetBit(id + 1)) {
            state.addCount(id * Counters.STRIDE + Counters.SKIPS, skippedTicks);
        }
    }
}
