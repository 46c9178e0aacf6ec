package dev.sortie.history;

import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.HistoryEntry;
import java.util.function.IntUnaryOperator;

/** One of a log's formats. */
interface LogWriter {
    /** When something happened: the ticks so far, the tree's clock, and the wall clock in milliseconds. */
    record Stamp(long tick, long time, long at) {}

    /** From now on nodes are those of this state. {@code ids} gives their ids in the mission's present tree, or zero. */
    void follow(TreeState tree, IntUnaryOperator ids);

    /** With no {@code times}, the node got there while the record was broken off. */
    void node(Stamp stamp, int id, int from, int to, long times);

    /** The blackboard may have changed. */
    default void blackboardWritten(Stamp stamp) {}

    default void entry(Stamp stamp, HistoryEntry entry) {}

    default void standIn(Stamp stamp, TreeCommand command) {}

    /** The log begins in the middle of the run, and the record's earlier entries are left out. */
    default void beganMidRun(Stamp stamp) {}

    /** The record lacks what came just before. */
    default void lost(Stamp stamp, String reason) {}

    /** The log ends before the record does. {@code goesOn} says whether a log from a later tick would give more. */
    default void truncated(Stamp stamp, String reason, boolean goesOn) {}
}
