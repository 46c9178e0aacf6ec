package dev.sortie.simulation;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;

import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.engine.Status;
import dev.sortie.engine.TickError;
import dev.sortie.engine.Ticker;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.engine.TreeState;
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
    private final Ticker ticker = new Ticker();
    private final Change[] changes;
    private final long period;
    private TreeState state;
    private int nextChange;
    private long nextChangeAt;
    private long ticks;
    private long skipped;
    private int status = RUNNING;
    private @Nullable Failure error;

    private record Change(
            long atMs,
            boolean telemetry,
            String key,
            @Nullable Object value) {}

    public DryRun(Program program, Scenario scenario) {
        this.scenario = scenario;
        period = scenario.tickPeriodMs();
        robot = new ScriptedRobot(program, scenario);
        state = new TreeState(program, robot, scenario.skipUnchanged());
        robot.attach(state);
        state.write(scenario.blackboard());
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
        return status != RUNNING || error != null || ticks >= scenario.maxTicks();
    }

    /** Runs up to {@code count} ticks. Skipped ones do not count. */
    public void advance(int count) {
        try {
            for (int i = 0; i < count && !isOver(); i++) {
                step();
            }
        } catch (TickError e) {
            error = Failure.of(state.program(), e);
        } catch (ScriptException e) {
            abort("A write at tick " + ticks + " failed: " + e.getMessage());
        }
    }

    TreeState state() {
        return state;
    }

    /** Goes on from a checkpoint, as a mission does after a restart, while the robot carries on. */
    void restore(TreeCheckpoint checkpoint) {
        state = checkpoint.restore(state.program(), robot, scenario.skipUnchanged());
        robot.attach(state);
    }

    /** Ends the run with an error of the simulation's own. */
    void abort(String reason) {
        error = Failure.of(Failure.Kind.ERROR, reason);
    }

    public SimulationResult result(long elapsedNanos, List<Diagnostic> diagnostics) {
        return new SimulationResult(
                error != null ? "ERROR" : Status.name(status),
                ticks,
                skipped,
                state.runs(),
                elapsedNanos,
                state.blackboard(),
                robot.trace(),
                error,
                status == FAILURE || status == SKIPPED ? Failure.ofResult(state, status) : null,
                diagnostics);
    }

    private void step() {
        long now = ticks * period;
        if (now >= nextChangeAt) {
            applyChanges(now);
        }
        robot.advance(ticks, now);
        if (state.isSettled() && now < state.nextDeadline()) {
            skipTo(Math.min(Math.min(nextChangeAt, robot.nextDue()), state.nextDeadline()));
            return;
        }
        ticks++;
        status = ticker.tick(state, now);
        if (robot.isTraceFull()) {
            abort("The commands pass the limit of " + (ScriptedRobot.MAX_TRACE_WEIGHT >> 20)
                    + " MiB. Lower maxTicks, or set trace to false.");
        }
    }

    private void applyChanges(long now) {
        for (; nextChange < changes.length && changes[nextChange].atMs() <= now; nextChange++) {
            Change change = changes[nextChange];
            if (change.telemetry()) {
                state.setTelemetry(change.key(), change.value());
            } else {
                state.write(Collections.singletonMap(change.key(), change.value()));
            }
        }
        nextChangeAt = nextChange < changes.length ? changes[nextChange].atMs() : TreeState.NEVER;
    }

    private void skipTo(long time) {
        long next = Math.min((time - 1) / period + 1, scenario.maxTicks());
        state.countSkippedTicks(next - ticks);
        skipped += next - ticks;
        ticks = next;
    }
}
