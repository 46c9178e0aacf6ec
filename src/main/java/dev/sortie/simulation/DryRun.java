package dev.sortie.simulation;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.BlackboardPatch;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Interruption;
import dev.sortie.engine.Interruptions;
import dev.sortie.engine.Program;
import dev.sortie.engine.Ticker;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.engine.TreeDriver;
import dev.sortie.engine.TreeState;
import dev.sortie.memory.Work;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.Diagnostic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a tree through a scenario. Tick {@code n} is at {@code n} periods. */
public final class DryRun {
    private final Scenario scenario;
    private final ScriptedRobot robot;
    private final TreeDriver driver = new TreeDriver(new Ticker());
    private final Change[] changes;
    private final long period;
    private long countedBytes;
    private TreeState tree;
    private long cancelAt;
    private boolean canceled;
    private boolean aborted;
    private int nextChange;
    private long nextChangeAt;

    private record Change(
            long atMs,
            boolean telemetry,
            String key,
            @Nullable Object value) {}

    public DryRun(Program program, Scenario scenario) {
        this.scenario = scenario;
        period = scenario.tickPeriodMs();
        Work.count(program.stateBytes() + (long) program.size() * ScriptedRobot.BYTES_OF_A_NODE);
        robot = new ScriptedRobot(program, scenario);
        TreeState state = new TreeState(program, robot, scenario.skipUnchanged());
        tree = state;
        cancelAt = requireNonNullElse(scenario.cancelAtMs(), TreeState.NEVER);
        robot.attach(state);
        state.write(BlackboardPatch.entries(state, scenario.blackboard(), BlackboardPatch.Kind.FIRST));
        List<Change> all = new ArrayList<>();
        scenario.conditions().forEach((id, timeline) -> {
            state.setTelemetry(id, false);
            timeline.forEach(change -> all.add(new Change(change.atMs(), true, id, change.value())));
        });
        scenario.telemetry().forEach(write -> all.add(new Change(write.atMs(), true, write.key(), write.value())));
        scenario.writes().forEach(write -> all.add(new Change(write.atMs(), false, write.key(), write.value())));
        all.sort(Comparator.comparingLong(Change::atMs));
        changes = all.toArray(Change[]::new);
    }

    public boolean isOver() {
        return aborted || tree.isOver() || ticks() >= scenario.maxTicks();
    }

    /** Runs up to {@code count} ticks, not counting skipped ones. Throws {@link NoRoom} if it outgrows the memory. */
    public void advance(int count) {
        try {
            for (int i = 0; i < count && !isOver(); i++) {
                step();
            }
        } catch (ScriptException e) {
            abort("A write at tick " + ticks() + " failed: " + e.getMessage());
        }
        long bytes = state().board().bytes() + robot.traceBytes();
        Work.count(bytes - countedBytes);
        countedBytes = bytes;
    }

    TreeState state() {
        return tree;
    }

    /** Goes on from a checkpoint, as a mission does after a restart, while the robot carries on. */
    void restore(TreeCheckpoint checkpoint) {
        TreeState state = checkpoint.restore(state().program(), robot, scenario.skipUnchanged());
        state.goOnFrom(tree);
        tree = state;
        robot.attach(state);
    }

    /** Ends the run with an error of the simulation's own. */
    void abort(String reason) {
        aborted = true;
        tree.abort(reason);
    }

    public SimulationResult result(long elapsedNanos, List<Diagnostic> diagnostics) {
        return new SimulationResult(
                canceled && !aborted && tree.isOver() ? "CANCELED" : tree.outcome(),
                ticks(),
                tree.skippedTicks(),
                state().runs(),
                elapsedNanos,
                state().blackboard(),
                robot.trace(),
                tree.error(),
                canceled ? failedCleanup() : tree.rootFailure(),
                diagnostics);
    }

    private @Nullable Failure failedCleanup() {
        Interruptions interruptions = tree.interruptionState();
        return interruptions == null || interruptions.failedCleanups() == 0 || tree.error() != null
                ? null
                : interruptions.lastFailedCleanup(tree);
    }

    /** The ticks so far, run or skipped. */
    private long ticks() {
        return tree.ticks() + tree.skippedTicks();
    }

    private void step() {
        long ticks = ticks();
        long now = ticks * period;
        if (now >= nextChangeAt) {
            applyChanges(now);
        }
        robot.advance(ticks, now);
        if (now >= cancelAt) {
            cancelAt = TreeState.NEVER;
            canceled = tree.error() == null;
            tree.interrupt(Interruption.CANCEL);
            return;
        }
        if (now < TreeDriver.quietUntil(tree)) {
            skipTo(Math.min(Math.min(Math.min(nextChangeAt, cancelAt), robot.nextDue()), TreeDriver.quietUntil(tree)));
            return;
        }
        driver.tick(tree, now);
        if (robot.isTraceFull() && !(tree.error() != null && tree.isOver())) {
            abort("The commands pass the limit of " + (ScriptedRobot.MAX_TRACE_WEIGHT >> 20)
                    + " MiB. Lower maxTicks, or set trace to false.");
        }
    }

    private void applyChanges(long now) {
        for (; nextChange < changes.length && changes[nextChange].atMs() <= now; nextChange++) {
            Change change = changes[nextChange];
            if (change.telemetry()) {
                state().setTelemetry(change.key(), change.value());
            } else {
                state().write(BlackboardPatch.entries(
                        state(), Collections.singletonMap(change.key(), change.value()), BlackboardPatch.Kind.REPLACE));
            }
        }
        nextChangeAt = nextChange < changes.length ? changes[nextChange].atMs() : TreeState.NEVER;
    }

    private void skipTo(long time) {
        long next = Math.min((time - 1) / period + 1, scenario.maxTicks());
        TreeDriver.skip(tree, next - ticks());
    }
}
