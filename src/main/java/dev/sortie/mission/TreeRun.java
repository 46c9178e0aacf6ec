package dev.sortie.mission;

import dev.sortie.common.Json;
import dev.sortie.engine.Failure;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.Status;
import dev.sortie.engine.TickError;
import dev.sortie.engine.Ticker;
import dev.sortie.engine.TreeState;
import dev.sortie.executor.Paced;
import dev.sortie.robot.session.RobotSession;
import dev.sortie.script.Blackboard;
import dev.sortie.script.ScriptException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Ticks a mission's tree on a clock of its own, which stands still while it is not ticked, and hands it its inputs. */
final class TreeRun extends Paced {
    /** A blackboard is accounted for again when its weight has changed by this much. */
    private static final int NOTABLE_WEIGHT = 1 << 10;

    final TreeState tree;

    private final Mission mission;
    private final Recorder recorder;
    private final Ticker ticker;
    private final @Nullable RobotSession robot;

    /** Whether the mission hears of every tick. Most need not, which keeps their ticks within this object. */
    private boolean reportsTicks;

    private boolean changed;
    private int accountedRoom;
    private boolean hasNews;

    /** While ticking, the loop's time when the tree's was zero; otherwise the tree's time. */
    private long clock;

    private long ticks;
    private long skippedTicks;
    private long overruns;

    TreeRun(Mission mission, TreeState tree, @Nullable RobotSession robot, Checkpoint.Progress progress, long time) {
        super(mission.worker().loop, mission.summary.tickPeriodMs());
        this.mission = mission;
        this.tree = tree;
        this.robot = robot;
        recorder = mission.recorder;
        ticker = mission.worker().ticker;
        reportsTicks = robot != null;
        accountedRoom = tree.board().room();
        clock = time;
        ticks = progress.ticks();
        skippedTicks = progress.skippedTicks();
        overruns = progress.overruns();
    }

    void setTicking(boolean ticking) {
        if (ticking == isActive()) {
            return;
        }
        clock = loop.now() - clock;
        if (!ticking) {
            stopTicking();
            return;
        }
        recorder.add(new HistoryEntry.Clock(mission.wallMillis(), loop.now() - clock));
        hasNews = true;
        startTicking();
        if (robot != null) {
            Map<String, @Nullable Object> all = new HashMap<>();
            tree.program()
                    .telemetryKeys()
                    .forEach(key -> all.put(key, robot.telemetry().get(key)));
            telemetry(all);
        }
    }

    void setWatched(boolean watched) {
        reportsTicks = watched || robot != null;
    }

    /** Whether the tree is being ticked and has seen every input, so that what it asked for still stands. */
    boolean isCurrent() {
        return isActive() && !hasNews;
    }

    boolean isChanged() {
        return changed;
    }

    void saved() {
        changed = false;
        mission.worker().sweep.remove(mission);
    }

    long time() {
        return isActive() ? loop.now() - clock : clock;
    }

    long ticks() {
        return ticks;
    }

    long skippedTicks() {
        countSkips();
        return skippedTicks;
    }

    long overruns() {
        return overruns;
    }

    /** About how large the tree's state is when it is written. */
    long bytes() {
        return tree.program().stateBytes() + weight();
    }

    int weight() {
        return Blackboard.MAX_WEIGHT - tree.board().room();
    }

    void telemetry(Map<String, @Nullable Object> values) {
        Map<String, @Nullable Object> read = null;
        for (Map.Entry<String, @Nullable Object> value : values.entrySet()) {
            try {
                if (isActive() && tree.setTelemetry(value.getKey(), value.getValue())) {
                    read = read != null ? read : new LinkedHashMap<>();
                    read.put(value.getKey(), value.getValue());
                }
            } catch (ScriptException e) {
                mission.end(Ending.failed(Failure.Kind.ERROR, "With the robot's telemetry " + e.getMessage() + "."));
            }
        }
        if (read != null) {
            input(new HistoryEntry.Telemetry(time(), read), read);
        }
    }

    /** Writes all entries, or throws {@link ScriptException} and writes none. */
    void write(Map<String, @Nullable Object> entries) {
        tree.write(entries);
        accountedRoom = tree.board().room();
        mission.services().admission().recharge(mission);
        input(new HistoryEntry.Write(mission.wallMillis(), time(), entries), entries);
    }

    void finish(RemoteAction node, long run, boolean success, Map<String, @Nullable Object> outputs, String message) {
        node.finish(tree, success, outputs, message);
        input(new HistoryEntry.Result(time(), node.id(), run, success, outputs, message), outputs);
    }

    void haltTree() {
        setTicking(false);
        // Some decorators answer without ticking their child, so a tree can end above an action that runs.
        if (tree.status(1) == Status.RUNNING || mission.calls.anyWanted()) {
            recorder.add(new HistoryEntry.Stop(mission.wallMillis(), time()));
            tree.haltAll();
        }
    }

    @Override
    protected long tick(long loopTime) {
        if (robot != null && !robot.verifyLink()) {
            return NEVER;
        }
        long time = Math.max(loopTime - clock, recorder.lastTick());
        recorder.tick(time);
        ticks++;
        hasNews = false;
        int result;
        try {
            result = ticker.tick(tree, time);
        } catch (TickError e) {
            mission.end(Ending.failed(Failure.of(tree.program(), e)));
            return NEVER;
        }
        if (!changed && !tree.isSettled()) {
            changed = true;
            mission.worker().sweep.add(mission, ticks == 1);
        }
        if (Math.abs(tree.board().room() - accountedRoom) > NOTABLE_WEIGHT) {
            account();
        }
        if (reportsTicks) {
            mission.ticked();
        }
        if (result != Status.RUNNING) {
            mission.end(result == Status.SUCCESS ? Ending.SUCCEEDED : Ending.failed(Failure.ofResult(tree, result)));
        }
        long deadline = tree.nextDeadline();
        return tree.wantsTick() ? 0 : deadline == TreeState.NEVER ? NEVER : deadline + clock;
    }

    @Override
    protected boolean isSettled() {
        return tree.isSettled();
    }

    @Override
    protected void skipped(long periods) {
        skippedTicks += periods;
        tree.countSkippedTicks(periods);
    }

    @Override
    protected void overran(long periods) {
        overruns += periods;
    }

    private void account() {
        boolean grew = tree.board().room() < accountedRoom;
        accountedRoom = tree.board().room();
        mission.services().admission().recharge(mission);
        if (grew && mission.services().admission().isOutgrownBy(weight())) {
            mission.end(Ending.failed(
                    Failure.Kind.ERROR, "The blackboard grew past the memory that is left for missions."));
        }
    }

    private void input(HistoryEntry entry, Map<String, @Nullable Object> values) {
        if (!tree.isSettled()) {
            hasNews = true;
            prompt();
        }
        recorder.add(entry, Json.weight(values));
    }
}
