package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;

import org.jspecify.annotations.Nullable;

/**
 * Drives one run of a tree: ticks it, counts the ticks, keeps how it ended, and says when it needs the next tick.
 * Missions, simulations and replays all tick through this class, so they follow the same rules. It has no clock; every
 * time is the tree's own, in milliseconds. It belongs to one thread at a time.
 */
public final class TreeDriver {
    private final Ticker ticker;
    private TreeState tree;
    private long ticks;
    private long skippedTicks;
    private int result = RUNNING;
    private @Nullable Failure error;

    /** All the drivers of one thread may share a {@code ticker}. */
    public TreeDriver(TreeState tree, Ticker ticker) {
        this(tree, ticker, 0, 0);
    }

    /** For a tree that was restored from a checkpoint, with the counts that it had reached. */
    public TreeDriver(TreeState tree, Ticker ticker, long ticks, long skippedTicks) {
        this.tree = tree;
        this.ticker = ticker;
        this.ticks = ticks;
        this.skippedTicks = skippedTicks;
    }

    public TreeState tree() {
        return tree;
    }

    /** Goes on with another state of the same run. The counts and the outcome stay. */
    public void replaceTree(TreeState tree) {
        this.tree = tree;
    }

    /**
     * Ticks the tree once and returns the root's result. If a node throws, the tree is halted, the cause is kept as
     * {@link #error}, and the answer is FAILURE.
     *
     * @param time never earlier than that of the tick before
     */
    public int tick(long time) {
        ticks++;
        try {
            result = ticker.tick(tree, time);
            return result;
        } catch (TickError e) {
            error = Failure.of(tree.program(), e);
            return FAILURE;
        }
    }

    /** Counts ticks that were left out because they lay before {@link #quietUntil}, for the run and for its nodes. */
    public void skip(long count) {
        skippedTicks += count;
        tree.countSkippedTicks(count);
    }

    /** Ends the run with an error that arose outside a tick. The tree is not halted. */
    public void abort(String reason) {
        error = Failure.of(Failure.Kind.ERROR, reason);
    }

    /**
     * When the tree wants a tick besides the periodic ones: 0 if it has yielded and can go on at once, otherwise its
     * next deadline, or {@link TreeState#NEVER}.
     */
    public long wantedAt() {
        return tree.wantsTick() ? 0 : tree.nextDeadline();
    }

    /** Ticks before this time change nothing, unless an input comes first. It is 0 while every tick is needed. */
    public long quietUntil() {
        return tree.isSettled() ? tree.nextDeadline() : 0;
    }

    /** Whether the root has finished or an error has ended the run. */
    public boolean isOver() {
        return result != RUNNING || error != null;
    }

    /** ERROR, or the name of the root's last result. */
    public String outcome() {
        return error != null ? "ERROR" : Status.name(result);
    }

    /** The error that ended the run, or null. */
    public @Nullable Failure error() {
        return error;
    }

    /** Why the root returned FAILURE or SKIPPED, or null if it did not. */
    public @Nullable Failure rootFailure() {
        return result == FAILURE || result == SKIPPED ? Failure.ofResult(tree, result) : null;
    }

    /** Why the run did not succeed, or null if it did or is still going. */
    public @Nullable Failure failure() {
        return error != null ? error : rootFailure();
    }

    /** The ticks that were run, which does not include the skipped ones. */
    public long ticks() {
        return ticks;
    }

    public long skippedTicks() {
        return skippedTicks;
    }
}
