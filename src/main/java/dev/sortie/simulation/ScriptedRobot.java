package dev.sortie.simulation;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Commands;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plays the robot's part in a dry run: takes the commands, and ends each action when the scenario says. */
final class ScriptedRobot implements Commands {
    /** About the most JSON that a trace may take. */
    static final int MAX_TRACE_WEIGHT = 16 << 20;

    private static final int WEIGHT_OF_A_COMMAND = 48;

    private final Scenario.ActionRun[][] scripts;
    private final int[] started;
    private final @Nullable List<SimulationResult.Command> trace;

    // The actions under way, in no order, and for each node its place among them.
    private final int[] running;
    private final int[] places;
    private final long[] dueTimes;
    private final int[] runIndexes;
    private final Program program;
    private int runningCount;

    private @Nullable TreeState state;
    private long tick;
    private long nextDue = TreeState.NEVER;
    private long traceWeight;

    ScriptedRobot(Program program, Scenario scenario) {
        this.program = program;
        scripts = program.actionTypes().stream()
                .map(type -> scenario.actions().getOrDefault(type, List.of(Scenario.ActionRun.AT_ONCE)))
                .map(runs -> runs.toArray(Scenario.ActionRun[]::new))
                .toArray(Scenario.ActionRun[][]::new);
        started = new int[scripts.length];
        trace = scenario.trace() ? new ArrayList<>() : null;
        running = new int[program.size()];
        places = new int[program.size() + 1];
        dueTimes = new long[program.size() + 1];
        runIndexes = new int[program.size() + 1];
    }

    void attach(TreeState ticked) {
        state = ticked;
    }

    /** Ends the actions that are due before the given tick. */
    void advance(long nextTick, long now) {
        tick = nextTick;
        if (now < nextDue) {
            return;
        }
        nextDue = TreeState.NEVER;
        for (int place = runningCount - 1; place >= 0; place--) {
            int id = running[place];
            if (dueTimes[id] <= now) {
                remove(id);
                finish((RemoteAction) program.node(id));
            } else {
                nextDue = Math.min(nextDue, dueTimes[id]);
            }
        }
    }

    long nextDue() {
        return nextDue;
    }

    boolean isTraceFull() {
        return traceWeight > MAX_TRACE_WEIGHT;
    }

    @Nullable
    List<SimulationResult.Command> trace() {
        return trace;
    }

    @Override
    public void start(RemoteAction action, long run, @Nullable Object[] inputs) {
        standIn(action, inputs);
        int id = action.id();
        Scenario.ActionRun[] script = scripts[action.typeIndex()];
        int index = started[action.typeIndex()];
        started[action.typeIndex()] = Math.min(index + 1, script.length - 1);
        runIndexes[id] = index;
        if (script[index].ms() == 0) {
            finish(action);
            return;
        }
        dueTimes[id] = requireNonNull(state).after(script[index].ms());
        nextDue = Math.min(nextDue, dueTimes[id]);
        places[id] = runningCount;
        running[runningCount++] = id;
    }

    @Override
    public void halt(RemoteAction action, long run) {
        if (places[action.id()] < runningCount && running[places[action.id()]] == action.id()) {
            remove(action.id());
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
        }
    }

    private void finish(RemoteAction action) {
        Scenario.ActionRun run = scripts[action.typeIndex()][runIndexes[action.id()]];
        action.finish(requireNonNull(state), run.succeeds(), run.outputs(), run.message());
    }

    private void remove(int id) {
        int moved = running[--runningCount];
        running[places[id]] = moved;
        places[moved] = places[id];
    }
}
