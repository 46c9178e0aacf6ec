package dev.sortie.history;

import dev.sortie.engine.Commands;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.Ticker;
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
    final TreeState tree;

    /** The commands that the last tick or stop gave. */
    final List<TreeCommand> issued = new ArrayList<>();

    private final TreeDriver driver;
    private final Map<Long, RemoteAction> open = new HashMap<>();
    private final int period;
    private long countedBytes;
    private long due = TreeState.NEVER;

    ReplayedTree(Program program, int period) {
        // The state, what is noted beside it, and the stored state that it is compared with in the end.
        Work.count(3 * program.stateBytes());
        tree = new TreeState(program, this, true);
        driver = new TreeDriver(tree, Ticker.forReplay());
        this.period = period;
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
        return driver.outcome();
    }

    @Nullable
    Failure error() {
        return driver.error();
    }

    /** When a mission of this tree would be ticked next, were there no further input. */
    long due() {
        return due;
    }

    /** Ticks before this time are known to change nothing. */
    long quietUntil() {
        return driver.quietUntil();
    }

    void tick(long time) {
        issued.clear();
        driver.tick(Math.max(time, tree.now()));
        long periodic = tree.isSettled() ? TreeState.NEVER : tree.now() + period;
        due = Math.max(tree.now() + 1, Math.min(periodic, driver.wantedAt()));
    }

    void stop() {
        issued.clear();
        tree.haltAll();
        due = TreeState.NEVER;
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
            driver.abort("An input of the record was refused: " + e.getMessage() + ".");
        }
        if (!tree.isSettled()) {
            due = Math.min(due, time);
        }
    }
}
