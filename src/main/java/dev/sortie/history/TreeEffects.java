package dev.sortie.history;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.Failure;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.HistoryEntry;

/** What a tick or an entry of a record has done to a tree, as far as logs need to know. */
final class TreeEffects {
    private TreeEffects() {}

    /** Whether the entry may halt nodes without a tick. */
    static boolean halts(HistoryEntry entry) {
        return entry instanceof HistoryEntry.Stop || entry instanceof HistoryEntry.Interrupt;
    }

    /** Whether the entry may change the blackboard. A halt does so through the scripts of {@code _onHalted}. */
    static boolean writes(HistoryEntry entry) {
        return halts(entry) || entry instanceof HistoryEntry.Restore || entry instanceof HistoryEntry.Write;
    }

    /** The node in which the tree has had an error, or zero. */
    static int nodeInError(TreeState tree) {
        Failure error = tree.error();
        return error == null ? 0 : requireNonNullElse(error.nodeId(), 0);
    }
}
