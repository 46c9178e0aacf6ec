package dev.sortie.history;

import dev.sortie.engine.Commands;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.Ticker;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.engine.TreeDriver;
import dev.sortie.engine.TreeState;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tree that is given the inputs and ticks of a record. Its commands are collected instead of sent. */
final class ReplayedTree implements Commands {
    TreeState tree;

    /** The commands that the last tick or stop gave. */
    final List<TreeCommand> issued = new ArrayList<>();

    private final TreeDriver driver;
    private final Map<Long, RemoteAction> open = new HashMap<>();
    private final int period;
    private long countedBytes;
    private long due = TreeState.NEVER;

    /** {@code isEdited} says that the record does not hold all ticks that this tree needs. */
    ReplayedTree(Program program, int period, boolean isEdited) {
        driver = new TreeDriver(Ticker.forReplay(isEdited));
        // The state, what is noted beside it, and the stored state that it is compared with in the end.
        Work.count(3 * program.stateBytes());
        tree = new TreeState(program, this, true);
        this.period = period;
    }

    @Override
    public boolean confirmsStops() {
        return true;
    }

    @Override
    public void expire(TreeState state, RemoteAction action) {
        // The record has the result.
    }

    long bytes() {
        return 3 * tree.program().stateBytes() + tree.board().bytes();
    }

    /** Counts what the blackboard has gained or lost as {@link Work}. */
    void countMemory() {
        long bytes = tree.board().bytes();
        if (bytes != countedBytes) {
            Work.count(bytes - countedBytes);
            countedBytes = bytes;
        }
    }

    /** RUNNING, the root's final result, or ERROR. */
    String result() {
        return tree.outcome();
    }

    /** When a mission of this tree would be ticked next, were there no further input. */
    long due() {
        return due;
    }

    /** Ticks before this time are known to change nothing. */
    long quietUntil() {
        return TreeDriver.quietUntil(tree);
    }

    void tick(long time) {
        issued.clear();
        driver.tick(tree, Math.max(time, tree.now()));
        long periodic = tree.isSettled() ? TreeState.NEVER : tree.now() + period;
        due = Math.max(tree.now() + 1, Math.min(periodic, TreeDriver.wantedAt(tree)));
    }

    void stop() {
        issued.clear();
        tree.haltAll();
        due = tree.hasCleanups() ? tree.now() : TreeState.NEVER;
    }

    void interrupt(HistoryEntry.Interrupt entry) {
        issued.clear();
        input(entry.time(), () -> tree.interrupt(entry.kind()));
    }

    /** Goes on from a state that the record gives, which may be that of another tree. */
    void restore(Program program, TreeCheckpoint state) {
        Work.count(3 * Math.max(0, program.stateBytes() - tree.program().stateBytes()));
        issued.clear();
        tree = state.restore(program, this, true);
        open.clear();
        for (int id = 1; id <= program.size(); id++) {
            if (program.node(id) instanceof RemoteAction action && action.currentRun(tree) != 0) {
                open.put(action.currentRun(tree), action);
            }
        }
    }

    Map<Long, RemoteAction> openRuns() {
        return open;
    }

    void write(HistoryEntry.Write write) {
        input(write.time(), () -> tree.write(Values.ofEach(write.entries())));
    }

    void setTelemetry(HistoryEntry.Telemetry telemetry) {
        input(telemetry.time(), () -> Values.ofEach(telemetry.values()).forEach(tree::setTelemetry));
    }

    void finish(long run, HistoryEntry.Result ended) {
        RemoteAction action = open.remove(run);
        if (action != null) {
            input(ended.time(), () -> action.finish(tree, ended.success(), ended.outputs(), ended.message()));
        }
    }

    @Override
    public void start(RemoteAction action, long run, @Nullable Object[] inputs) {
        open.put(run, action);
        issued.add(TreeCommand.start(action.type(), action.inputs(inputs), action.id(), run, false));
    }

    @Override
    public void halt(RemoteAction action, long run) {
        open.remove(run);
        issued.add(TreeCommand.halt(action.type(), action.id(), run));
    }

    @Override
    public void standIn(RemoteAction action, @Nullable Object[] inputs) {
        issued.add(TreeCommand.start(action.type(), action.inputs(inputs), action.id(), tree.runs(), true));
    }

    private void input(long time, Runnable change) {
        try {
            change.run();
        } catch (ScriptException e) {
            tree.abort("An input of the record was refused: " + e.getMessage() + ".");
        }
        if (!tree.isSettled()) {
            due = Math.min(due, time);
        }
    }
}
