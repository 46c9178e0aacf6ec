package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;

/**
 * Drives runs of trees: ticks them, counts the ticks, keeps how each ended, and says when one needs its next tick.
 * Missions, simulations and replays all tick through this class, so they follow the same rules. It has no clock; every
 * time is a tree's own, in milliseconds. One driver serves a thread.
 */
public final class TreeDriver {
    private final Ticker ticker;

    public TreeDriver(Ticker ticker) {
        this.ticker = ticker;
    }

    /**
     * Ticks a tree once and returns the root's result. If a node throws, the tree is halted, the cause is kept as its
     * {@linkplain RunRecords#error error}, and the answer is FAILURE.
     *
     * @param time never earlier than that of the tick before
     */
    public int tick(TreeState tree, long time) {
        tree.ticks++;
        try {
            tree.result = ticker.tick(tree, time);
            return tree.result;
        } catch (TickError e) {
            tree.error = tree.error != null ? tree.error : Failure.of(tree.program(), e);
            return FAILURE;
        }
    }

    /** Counts ticks that were left out because they lay before {@link #quietUntil}, for the run and for its nodes. */
    public static void skip(TreeState tree, long count) {
        tree.skippedTicks += count;
        tree.countSkippedTicks(count);
    }

    /**
     * When a tree wants a tick besides the periodic ones: 0 if it has yielded and can go on at once, otherwise its next
     * deadline, or {@link TreeState#NEVER}.
     */
    public static long wantedAt(TreeState tree) {
        return tree.wantsTick() && !tree.isSettled() ? 0 : tree.nextDeadline();
    }

    /** Ticks before this time change nothing, unless an input comes first. It is 0 while every tick is needed. */
    public static long quietUntil(TreeState tree) {
        return tree.isSettled() ? tree.nextDeadline() : 0;
    }
}
