package dev.sortie.simulation;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Commands;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.memory.HeapSize;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plays the robot's part in a dry run: takes the commands, and ends each action when the scenario says. */
final class ScriptedRobot implements Commands {
    /** The approximate limit on the size of a trace, in characters of JSON. */
    static final int MAX_TRACE_WEIGHT = 16 << 20;

    private static final int WEIGHT_OF_A_COMMAND = 48;
    static final int BYTES_OF_A_NODE = 64;
    private static final int BYTES_OF_A_COMMAND = 48;
    private static final int NOWHERE = -1;

    private final @Nullable List<SimulationResult.Command> trace;

    // By action type: the scripted outcome of each successive start, and the index of the next one.
    private final Scenario.ActionRun[][] scripts;
    private final int[] started;

    /** By node id. */
    private final @Nullable ActionProgress[] progressByNode;

    /** The ids of the actions under way, in no order. */
    private final int[] running;

    private int runningCount;

    private @Nullable TreeState state;
    private long tick;
    private long nextDue = TreeState.NEVER;
    private long traceWeight;
    private long traceBytes;

    /** One action node's latest run. */
    private static final class ActionProgress {
        final RemoteAction action;
        final Scenario.ActionRun run;
        final @Nullable Object[] outputs;
        long due;

        /** Its index in {@code running} while it is under way. */
        int index = NOWHERE;

        ActionProgress(RemoteAction action, Scenario.ActionRun run) {
            this.action = action;
            this.run = run;
            outputs = action.outputs(run.outputs());
        }
    }

    ScriptedRobot(Program program, Scenario scenario) {

        scripts = program.actionTypes().stream()
                .map(type -> scenario.actions().getOrDefault(type, List.of(Scenario.ActionRun.AT_ONCE)))
                .map(runs -> runs.toArray(Scenario.ActionRun[]::new))
                .toArray(Scenario.ActionRun[][]::new);
        started = new int[scripts.length];
        trace = scenario.trace() ? new ArrayList<>() : null;
        running = new int[program.size()];
        progressByNode = new ActionProgress[program.size() + 1];
    }

    void attach(TreeState ticked) {
        state = ticked;
    }

    /** Ends the actions that are due before the given tick. */
    void advance(long nextTick, long now) {
        tick = nextTick;
        if (now >= nextDue) {
            finishDue(now);
        }
    }

    long nextDue() {
        return nextDue;
    }

    /** At least what the trace takes on the heap. */
    long traceBytes() {
        return traceBytes;
    }

    boolean isTraceFull() {
        return traceWeight > MAX_TRACE_WEIGHT;
    }

    @Nullable
    List<SimulationResult.Command> trace() {
        return trace;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Only saves making an equal object again.
    public void start(RemoteAction action, long run, @Nullable Object[] inputs) {
        standIn(action, inputs);
        Scenario.ActionRun[] script = scripts[action.typeIndex()];
        int index = started[action.typeIndex()];
        started[action.typeIndex()] = Math.min(index + 1, script.length - 1);
        ActionProgress progress = progressByNode[action.id()];
        if (progress == null || progress.run != script[index]) {
            progress = new ActionProgress(action, script[index]);
            progressByNode[action.id()] = progress;
        }
        if (progress.run.ms() == 0) {
            finish(progress);
            return;
        }
        progress.due = requireNonNull(state).after(progress.run.ms());
        nextDue = Math.min(nextDue, progress.due);
        progress.index = runningCount;
        running[runningCount++] = action.id();
    }

    @Override
    public void halt(RemoteAction action, long run) {
        ActionProgress progress = progressOf(action.id());
        if (progress.index != NOWHERE) {
            remove(progress);
        }
        if (trace != null) {
            record(
                    trace,
                    new SimulationResult.Command(tick, null, action.type(), null),
                    action.type().length());
        }
    }

    @Override
    public void standIn(RemoteAction action, @Nullable Object[] inputs) {
        if (trace != null) {
            Map<String, Object> named = action.inputs(inputs);
            long weight = action.type().length();
            for (Map.Entry<String, Object> input : named.entrySet()) {
                weight += input.getKey().length() + Values.weight(input.getValue()) + WEIGHT_OF_A_COMMAND;
            }
            record(
                    trace,
                    new SimulationResult.Command(tick, action.type(), null, named.isEmpty() ? null : named),
                    weight);
        }
    }

    private void record(List<SimulationResult.Command> commands, SimulationResult.Command command, long weight) {
        traceWeight += weight + WEIGHT_OF_A_COMMAND;
        if (!isTraceFull()) {
            commands.add(command);
            traceBytes += BYTES_OF_A_COMMAND;
            if (command.inputs() != null) {
                traceBytes += HeapSize.MAP + (long) command.inputs().size() * (HeapSize.MAP_ENTRY + HeapSize.NUMBER);
                command.inputs().values().forEach(input -> traceBytes += Values.bytes(input));
            }
        }
    }

    private void finishDue(long now) {
        nextDue = TreeState.NEVER;
        for (int place = runningCount - 1; place >= 0; place--) {
            ActionProgress progress = progressOf(running[place]);
            if (progress.due <= now) {
                remove(progress);
                finish(progress);
            } else {
                nextDue = Math.min(nextDue, progress.due);
            }
        }
    }

    private void finish(ActionProgress progress) {
        progress.action.finish(
                requireNonNull(state), progress.run.succeeds(), progress.outputs, progress.run.message());
    }

    private void remove(ActionProgress progress) {
        int moved = running[--runningCount];
        running[progress.index] = moved;
        progressOf(moved).index = progress.index;
        progress.index = NOWHERE;
    }

    private ActionProgress progressOf(int id) {
        return requireNonNull(progressByNode[id]);
    }
}
