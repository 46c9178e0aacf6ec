package dev.sortie.mission;

import dev.sortie.common.Json;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Interruption;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.engine.TreeDriver;
import dev.sortie.engine.TreeState;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Paced;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.mission.checkpoint.HistoryRecorder;
import dev.sortie.script.ScriptException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Has a loop tick a mission's tree, and gives the tree its inputs. The tree has a clock of its own, which stands still
 * while it is not ticked. Every tick and input goes into the mission's record, from which the run can be repeated.
 */
final class TreeRunner extends Paced {
    /** A change of the blackboard's size that is worth accounting for. */
    private static final int NOTABLE_BYTES = 1 << 10;

    /** Called only from a tick, never from within one of this class's other methods. */
    interface Listener {
        /** Whether the tick that is due may run. Only asked while {@link #reportEveryTick} is on. */
        boolean mayTick();

        /** Only called while {@link #reportEveryTick} is on. */
        void ticked();

        /** The tree's state differs from its last checkpoint. Called once between two checkpoints. */
        void changed(boolean firstTick);

        /** Called after each tick from the end on. The listener must stop the runner once no clean-up is left. */
        void treeEnded(Ending outcome);

        /** A tick broke off halfway. It is not repeated, as its commands may have gone out. */
        void tickFailed(Failure cause);
    }

    private final TreeState tree;
    private final TreeDriver driver;
    private final HistoryRecorder recorder;
    private final MemoryAccount memory;
    private final Listener listener;
    private boolean reportsEveryTick;
    private boolean unsaved;
    private boolean hasUnseenInput;
    private long accountedBytes;

    /** While ticking, the loop's time at which the tree's clock showed zero. Otherwise what the tree's clock shows. */
    private long clock;

    private long overruns;

    TreeRunner(
            Loop loop,
            int periodMillis,
            TreeDriver driver,
            TreeState tree,
            long time,
            long overruns,
            HistoryRecorder recorder,
            MemoryAccount memory,
            Listener listener) {
        super(loop, periodMillis);
        this.driver = driver;
        this.overruns = overruns;
        this.recorder = recorder;
        this.memory = memory;
        this.listener = listener;
        this.tree = tree;
        clock = time;
        accountedBytes = blackboardBytes();
    }

    TreeState tree() {
        return tree;
    }

    /** Starts the tree's clock, and ticks as soon as the loop is free. */
    void start() {
        clock = loop.now() - clock;
        recorder.add(new HistoryEntry.Clock(wallMillis(), loop.now() - clock));
        hasUnseenInput = true;
        startTicking();
    }

    void stop() {
        if (isActive()) {
            clock = loop.now() - clock;
            stopTicking();
        }
    }

    /** Stops ticking and halts every running node. {@code hasActions} says that the tree still waits for some. */
    void halt(boolean hasActions) {
        stop();
        // Some decorators answer without ticking their child, so the root can have ended above a running action.
        if (tree.status(1) == Status.RUNNING || hasActions) {
            recorder.add(new HistoryEntry.Stop(wallMillis(), time()));
            tree.haltAll();
        }
    }

    void interrupt(Interruption kind) {
        recorder.add(new HistoryEntry.Interrupt(wallMillis(), time(), kind));
        tree.interrupt(kind);
        hasUnseenInput = true;
        prompt();
    }

    /** Records that the tree goes on from its present state. {@code recipe} is given if the tree is a new one. */
    void recordRestored(@Nullable String recipe) {
        recorder.add(new HistoryEntry.Restore(wallMillis(), time(), recipe, TreeCheckpoint.of(tree)), (int)
                Math.min(Integer.MAX_VALUE / 2, tree.program().stateBytes() + blackboardBytes()));
    }

    /** Off for a mission without a robot or a watcher, which saves its ticks from touching any other part of it. */
    void reportEveryTick(boolean on) {
        reportsEveryTick = on;
    }

    /** Whether a tick can let an interruption or a start go ahead, even without a robot. */
    boolean needsEveryTick() {
        return tree.interruptionState() != null || !tree.program().actionTypes().isEmpty();
    }

    /** Whether the tree is being ticked and has seen every input, so that what it asked for still stands. */
    boolean isUpToDate() {
        return isActive() && !hasUnseenInput;
    }

    boolean isUnsaved() {
        return unsaved;
    }

    void saved() {
        unsaved = false;
    }

    /** The tree's clock. */
    long time() {
        return isActive() ? loop.now() - clock : clock;
    }

    long ticks() {
        return tree.ticks();
    }

    long skippedTicks() {
        countSkips();
        return tree.skippedTicks();
    }

    long overruns() {
        return overruns;
    }

    long blackboardBytes() {
        return tree.board().bytes();
    }

    /** Gives a ticking tree the values that it reads. Returns the error if its blackboard has no room for one. */
    @Nullable
    Failure telemetry(Map<String, @Nullable Object> values) {
        if (!isActive()) {
            return null;
        }
        Map<String, @Nullable Object> read = null;
        Failure error = null;
        try {
            for (Map.Entry<String, @Nullable Object> value : values.entrySet()) {
                if (tree.setTelemetry(value.getKey(), value.getValue())) {
                    read = read != null ? read : new LinkedHashMap<>();
                    read.put(value.getKey(), value.getValue());
                }
            }
        } catch (ScriptException e) {
            error = Failure.of(Failure.Kind.ERROR, "With the robot's telemetry " + e.getMessage() + ".");
        }
        if (read != null) {
            input(new HistoryEntry.Telemetry(time(), read), read);
        }
        return error;
    }

    /** Writes all entries, or throws {@link ScriptException} and writes none. */
    void write(Map<String, @Nullable Object> entries) {
        tree.write(entries);
        accountedBytes = blackboardBytes();
        memory.resize(accountedBytes);
        input(new HistoryEntry.Write(wallMillis(), time(), entries), entries);
    }

    /** Tells the tree how one of its actions ended. */
    void finish(RemoteAction node, long run, boolean success, Map<String, @Nullable Object> outputs, String message) {
        node.finish(tree, success, outputs, message);
        input(new HistoryEntry.Result(time(), node.id(), run, success, outputs, message), outputs);
    }

    @Override
    protected long tick(long loopTime) {
        if (reportsEveryTick && !listener.mayTick()) {
            return NEVER;
        }
        long time = Math.max(loopTime - clock, recorder.lastTick());
        recorder.tick(time);
        hasUnseenInput = false;
        driver.tick(tree, time);
        if (tree.error() == null || tree.hasCleanups()) {
            afterTick();
        }
        if (tree.isDecided()) {
            Failure failure = tree.failure();
            listener.treeEnded(failure == null ? Ending.SUCCEEDED : Ending.failed(failure));
        }
        long wantedAt = TreeDriver.wantedAt(tree);
        return wantedAt == TreeState.NEVER ? NEVER : wantedAt + clock;
    }

    @Override
    protected void failed(Throwable cause) {
        listener.tickFailed(Failure.of(
                Failure.Kind.ERROR,
                "A tick failed with " + cause.getClass().getSimpleName() + ". The log has the cause."));
    }

    @Override
    protected boolean isSettled() {
        return tree.isSettled();
    }

    @Override
    protected void skipped(long periods) {
        TreeDriver.skip(tree, periods);
    }

    @Override
    protected void overran(long periods) {
        overruns += periods;
    }

    private void afterTick() {
        if (!unsaved && !tree.isSettled()) {
            unsaved = true;
            listener.changed(tree.ticks() == 1);
        }
        long growth = blackboardBytes() - accountedBytes;
        if (Math.abs(growth) > NOTABLE_BYTES) {
            accountedBytes += growth;
            if (!memory.resize(accountedBytes) && growth > 0) {
                tree.abort("The blackboard grew past the memory that is left for missions.");
            }
        }
        if (reportsEveryTick) {
            listener.ticked();
        }
    }

    private void input(HistoryEntry entry, Map<String, @Nullable Object> values) {
        if (!tree.isSettled()) {
            hasUnseenInput = true;
            prompt();
        }
        recorder.add(entry, Json.weight(values));
    }

    private long wallMillis() {
        return loop.time().wallMillis();
    }
}
