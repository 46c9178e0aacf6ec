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
    private static final int NOWHERE = -1;

    private final @Nullable List<SimulationResult.Command> trace;

    // By action type: how its starts go, and which of those is next.
    private final Scenario.ActionRun[][] scripts;
    private final int[] started;

    /** By node id. */
    private final @Nullable Play[] plays;

    /** The ids of the actions under way, in no order. */
    private final int[] running;

    private int runningCount;

    private @Nullable TreeState state;
    private long tick;
    private long nextDue = TreeState.NEVER;
    private long traceWeight;

    /** One action node's latest run. */
    private static final class Play {
        final RemoteAction action;
        final Scenario.ActionRun run;
        final @Nullable Object[] outputs;
        long due;

        /** Its place in {@code running}, while it is under way. */
        int place = NOWHERE;

        Play(RemoteAction action, Scenario.ActionRun run) {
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
        plays = new Play[program.size() + 1];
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

    boolean isTraceFull() {
        return traceWeight > MAX_TRACE_WEIGHT;
    }

    @Nullable
    List<SimulationResult.Command> trace() {
        return trace;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Only saves making the same play again.
    public void start(RemoteAction action, long run, @Nullable Object[] inputs) {
        standIn(action, inputs);
        Scenario.ActionRun[] script = scripts[action.typeIndex()];
        int index = started[action.typeIndex()];
        started[action.typeIndex()] = Math.min(index + 1, script.length - 1);
        Play play = plays[action.id()];
        if (play == null || play.run != script[index]) {
            play = new Play(action, script[index]);
            plays[action.id()] = play;
        }
        if (play.run.ms() == 0) {
            finish(play);
            return;
        }
        play.due = requireNonNull(state).after(play.run.ms());
        nextDue = Math.min(nextDue, play.due);
        play.place = runningCount;
        running[runningCount++] = action.id();
    }

    @Override
    public void halt(RemoteAction action, long run) {
        Play play = play(action.id());
        if (play.place != NOWHERE) {
            remove(play);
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

    private void finishDue(long now) {
        nextDue = TreeState.NEVER;
        for (int place = runningCount - 1; place >= 0; place--) {
            Play play = play(running[place]);
            if (play.due <= now) {
                remove(play);
                finish(play);
            } else {
                nextDue = Math.min(nextDue, play.due);
            }
        }
    }

    private void finish(Play play) {
        play.action.finish(requireNonNull(state), play.run.succeeds(), play.outputs, play.run.message());
    }

    private void remove(Play play) {
        int moved = running[--runningCount];
        running[play.place] = moved;
        play(moved).place = play.place;
        play.place = NOWHERE;
    }

    private Play play(int id) {
        return requireNonNull(plays[id]);
    }
}
