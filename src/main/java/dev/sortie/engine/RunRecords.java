package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;

import org.jspecify.annotations.Nullable;

/**
 * How far one run of a tree has got, and how it ended. {@link TreeDriver} keeps it. This is a base class of
 * {@link TreeState} so that a tick touches one object less, which among thousands of missions saves a cache miss.
 */
public abstract sealed class RunRecords extends NodeRecords permits TreeState {
    long ticks;
    long skippedTicks;
    int result = RUNNING;
    boolean halted;

    @Nullable
    Failure error;

    RunRecords(int nodes) {
        super(nodes);
    }

    RunRecords(RunRecords original) {
        super(original);
        goOnFrom(original);
    }

    public abstract Program program();

    /** Whether the clean-up of a halted {@code Finally} has yet to end. */
    public abstract boolean hasCleanups();

    /** Takes over the counts and the outcome of another state of the same run. */
    public final void goOnFrom(RunRecords earlier) {
        countFrom(earlier.ticks, earlier.skippedTicks);
        result = earlier.result;
        halted = earlier.halted;
        error = earlier.error;
    }

    /** For a state that was restored from a checkpoint. */
    public final void countFrom(long ticksRun, long ticksSkipped) {
        ticks = ticksRun;
        skippedTicks = ticksSkipped;
    }

    /** The ticks that were run, which does not include the skipped ones. */
    public final long ticks() {
        return ticks;
    }

    public final long skippedTicks() {
        return skippedTicks;
    }

    /** Ends the run with an error that arose outside a tick. The tree is not halted. */
    public final void abort(String reason) {
        error = Failure.of(Failure.Kind.ERROR, reason);
    }

    /** Whether the root has finished, or an error or a halt has ended the run. Clean-ups may remain after the last two. */
    public final boolean isDecided() {
        return result != RUNNING || error != null || halted;
    }

    /** Whether no further tick is needed. */
    public final boolean isOver() {
        return isDecided() && !hasCleanups();
    }

    /** ERROR, or the name of the root's last result. */
    public final String outcome() {
        return error != null ? "ERROR" : Status.name(result);
    }

    /** The first error of the run, or null. */
    public final @Nullable Failure error() {
        return error;
    }

    /** Why the root returned FAILURE or SKIPPED, or null if it did not. */
    public final @Nullable Failure rootFailure() {
        return result == FAILURE || result == SKIPPED ? Failure.ofResult(this, result) : null;
    }

    /** Why the run did not succeed, or null if it did or is still going. */
    public final @Nullable Failure failure() {
        return error != null ? error : rootFailure();
    }
}
