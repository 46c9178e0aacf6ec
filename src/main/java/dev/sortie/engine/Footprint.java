package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The nodes that a tick visited and the blackboard slots that they read or write. While a tree is settled, only a
 * change to one of these slots wakes it. The object is reused each time the tree settles.
 */
final class Footprint {
    private final BitSet nodes = new BitSet();
    private final BitSet slots = new BitSet();
    private boolean anySlot;

    /**
     * Finds the visited nodes by comparing their counts with those before the tick. Returns false if one of them is not
     * pure, in which case ticks cannot be skipped.
     */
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
                // The clean-up of a halted node is ticked although that node is not.
                id += state.hasCleanups() ? 1 : info.definition().size();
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

    /** Counts the ticks that were left out as saved visits of each visited node. */
    void countSkips(TreeState state, long skippedTicks) {
        for (int id = nodes.nextSetBit(0); id >= 0; id = nodes.nextSetBit(id + 1)) {
            state.addCount(id * Counters.STRIDE + Counters.SKIPS, skippedTicks);
        }
    }
}
