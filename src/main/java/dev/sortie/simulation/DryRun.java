package dev.sortie.simulation;

import dev.sortie.engine.BlackboardPatch;
import dev.sortie.engine.Program;
import dev.sortie.engine.Ticker;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.engine.TreeDriver;
import dev.sortie.engine.TreeState;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One run of a tree through a scenario. Each tick comes a period after the last, unless the scenario has one earlier. */
public final class DryRun {
    private final Scenario scenario;
    private final RunClock clock;
    private final ScriptedRobot robot;
    private final SimulatedMission mission;
    private final @Nullable RunListener listener;
    private final TreeDriver driver = new TreeDriver(new Ticker());
    private final Change[] changes;

    /** As in a mission, a tree that stands still gets only the latest values, when it goes on. */
    private final Map<String, @Nullable Object> unseenTelemetry = new LinkedHashMap<>();

    private long countedBytes;
    private TreeState tree;
    private boolean aborted;
    private boolean needsEachTick;
    private int nextChange;
    private long nextEventAt;

    private record Change(
            long atMs,
            boolean telemetry,
            String key,
            @Nullable Object value) {}

    public DryRun(Program program, Scenario scenario, @Nullable RunListener listener) {
        this.scenario = scenario;
        this.listener = listener;
        Work.count(program.stateBytes() + (long) program.size() * ScriptedRobot.BYTES_OF_A_NODE);
        clock = new RunClock(scenario, listener);
        robot = new ScriptedRobot(program, scenario, clock);
        tree = new TreeState(program, robot, scenario.skipUnchanged());
        robot.attach(tree);
        if (listener != null) {
            listener.began(tree);
        }
        write(scenario.blackboard(), BlackboardPatch.Kind.FIRST);
        mission = new SimulatedMission(scenario.interventions(), clock, robot, tree);
        List<Change> all = new ArrayList<>();
        scenario.conditions().forEach((id, timeline) -> {
            unseenTelemetry.put(id, false);
            timeline.forEach(change -> all.add(new Change(change.atMs(), true, id, change.value())));
        });
        scenario.telemetry().forEach(write -> all.add(new Change(write.atMs(), true, write.key(), write.value())));
        scenario.writes().forEach(write -> all.add(new Change(write.atMs(), false, write.key(), write.value())));
        all.sort(Comparator.comparingLong(Change::atMs));
        changes = all.toArray(Change[]::new);
    }

    public boolean isOver() {
        return aborted || tree.isOver() || clock.tick >= scenario.maxTicks();
    }

    /**
     * Runs up to {@code count} ticks, not counting skipped ones. Throws {@link NoRoom} if it outgrows the memory, and
     * {@link Refusal} if the scenario has a question or a call end as it cannot in a mission.
     */
    public void advance(int count) {
        try {
            for (int i = 0; i < count && !isOver(); i++) {
                step();
            }
        } catch (ScriptException e) {
            abort("A write at tick " + clock.tick + " failed: " + e.getMessage());
        }
        robot.checkScripts();
        long bytes = tree.board().bytes() + (robot.trace == null ? 0 : robot.trace.bytes());
        Work.count(bytes - countedBytes);
        countedBytes = bytes;
    }

    public TreeState state() {
        return tree;
    }

    /** Goes on from a checkpoint, as a mission does after a restart, while the robot carries on. */
    void restore(TreeCheckpoint checkpoint) {
        TreeState state = checkpoint.restore(tree.program(), robot, scenario.skipUnchanged());
        state.goOnFrom(tree);
        tree = state;
        robot.attach(state);
        mission.attach(state);
    }

    /** Ends the run with an error of the simulation's own. */
    void abort(String reason) {
        aborted = true;
        tree.abort(reason);
    }

    public SimulationResult result(long elapsedNanos, List<Diagnostic> diagnostics) {
        return new SimulationResult(
                status(),
                clock.tick,
                tree.skippedTicks(),
                tree.runs(),
                elapsedNanos,
                tree.blackboard(),
                robot.trace == null ? null : robot.trace.commands,
                tree.error() != null ? tree.error() : mission.timeout(),
                mission.isCanceled() ? mission.failedCleanup() : tree.rootFailure(),
                diagnostics,
                unscripted(),
                listener == null ? null : listener.log());
    }

    private String status() {
        if (aborted) {
            return tree.outcome();
        }
        if (!tree.isOver()) {
            return mission.isStopped() ? "PAUSED" : tree.outcome();
        }
        return mission.isCanceled() ? "CANCELED" : mission.timeout() != null ? "ERROR" : tree.outcome();
    }

    private List<SimulationResult.NodePlace> unscripted() {
        Program program = tree.program();
        return IntStream.rangeClosed(1, program.size())
                .filter(id -> program.definition(id).children().isEmpty() && ranUnscripted(id))
                .limit(SimulationResult.MAX_UNSCRIPTED)
                .mapToObj(id -> SimulationResult.NodePlace.of(program, id))
                .toList();
    }

    private boolean ranUnscripted(int id) {
        NodeModel model = tree.program().definition(id).model();
        return model.kind() == NodeKind.CONDITION
                ? model.has(NodeModel.Trait.STAND_IN) && tree.counters(id).successes() > 0
                : robot.unscripted.get(id);
    }

    private void step() {
        if (clock.now >= robot.nextDue()) {
            robot.finishDue();
            clock.flush();
        }
        if (clock.now >= nextEventAt) {
            applyEvents();
            if (tree.isOver()) {
                return;
            }
        }
        if (mission.isStopped()) {
            skipTo(TreeState.NEVER);
        } else if (clock.treeTime() < TreeDriver.quietUntil(tree) && !mission.owesTick()) {
            skipTo(clock.whenTreeReaches(TreeDriver.quietUntil(tree)));
        } else {
            tick();
        }
    }

    private void tick() {
        driver.tick(tree, clock.treeTime());
        if (needsEachTick) {
            clock.ticked();
            mission.ticked();
            planNextEvent();
        }
        long before = clock.now;
        clock.pass(1);
        clock.stoppedMs += mission.isStopped() ? clock.now - before : 0;
        if (robot.trace != null && robot.trace.isFull() && !(tree.error() != null && tree.isOver())) {
            abort("The commands pass the limit of " + (CommandTrace.MAX_WEIGHT >> 20)
                    + " MiB. Lower maxTicks, or set trace to false.");
        }
    }

    private void applyEvents() {
        for (; nextChange < changes.length && changes[nextChange].atMs() <= clock.now; nextChange++) {
            Change change = changes[nextChange];
            if (!change.telemetry()) {
                write(Collections.singletonMap(change.key(), change.value()), BlackboardPatch.Kind.REPLACE);
                continue;
            }
            if (clock.tick > 0 && unseenTelemetry.containsKey(change.key())) {
                showTelemetry();
            }
            unseenTelemetry.put(change.key(), change.value());
        }
        showTelemetry();
        mission.applyEvents();
        showTelemetry();
        needsEachTick = mission.needsEachTick();
        planNextEvent();
    }

    private void planNextEvent() {
        nextEventAt = Math.min(
                mission.nextEventAt(), nextChange < changes.length ? changes[nextChange].atMs() : TreeState.NEVER);
    }

    private void write(Map<String, @Nullable Object> given, BlackboardPatch.Kind kind) {
        Map<String, @Nullable Object> entries = BlackboardPatch.entries(tree, given, kind);
        tree.write(entries);
        if (!entries.isEmpty()) {
            clock.note(new HistoryEntry.Write(clock.now, clock.treeTime(), entries));
            clock.flush();
        }
    }

    private void showTelemetry() {
        if (mission.isStopped()) {
            return;
        }
        unseenTelemetry.entrySet().removeIf(value -> !tree.setTelemetry(value.getKey(), value.getValue()));
        if (clock.hasListener() && !unseenTelemetry.isEmpty()) {
            clock.note(new HistoryEntry.Telemetry(clock.treeTime(), new LinkedHashMap<>(unseenTelemetry)));
            clock.flush();
        }
        unseenTelemetry.clear();
    }

    /** Leaves out the ticks before {@code time}, or before whatever happens sooner. */
    private void skipTo(long time) {
        long until = Math.min(time, Math.min(nextEventAt, robot.nextDue()));
        long ticks = Math.min(clock.ticksBefore(until), scenario.maxTicks() - clock.tick);
        long before = clock.now;
        clock.pass(ticks);
        if (mission.isStopped()) {
            clock.stoppedMs += clock.now - before;
        } else {
            TreeDriver.skip(tree, ticks);
        }
    }
}
