package dev.sortie.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.Commands;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.AskOperator;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.robot.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Plays every action's target in a dry run: takes the commands, and ends each action when the scenario says. */
final class ScriptedRobot implements Commands {
    static final int BYTES_OF_A_NODE = 96;

    private static final int NOWHERE = -1;

    final @Nullable CommandTrace trace;

    /** The ids of the actions that started although the scenario says nothing about them. */
    final BitSet unscripted = new BitSet();

    private final Program program;
    private final Scenario scenario;
    private final RunClock clock;
    private final Map<String, Outcomes> outcomesByKey = new HashMap<>();

    /** By node id. */
    private final @Nullable ActionProgress[] progressByNode;

    /** The ids of the actions under way, in no order. */
    private final int[] running;

    private final List<ActionProgress> suspended = new ArrayList<>();
    private int runningCount;
    private @Nullable TreeState state;
    private long nextDue = TreeState.NEVER;
    private long stoppedBy;
    private @Nullable Refusal unfitScript;

    /** How the successive starts of a type or a name go. */
    private static final class Outcomes {
        final Scenario.ActionRun[] runs;
        int next;

        Outcomes(List<Scenario.ActionRun> runs) {
            this.runs = runs.toArray(Scenario.ActionRun[]::new);
        }

        Scenario.ActionRun take() {
            Scenario.ActionRun run = runs[next];
            next = Math.min(next + 1, runs.length - 1);
            return run;
        }
    }

    /** One action node's latest attempt. */
    private static final class ActionProgress {
        final RemoteAction action;
        final Outcomes outcomes;
        Scenario.ActionRun plan = Scenario.ActionRun.AT_ONCE;

        @Nullable
        Object[] outputs;

        @Nullable
        Object[] inputs = {};

        long run;
        int attempt;
        long due;

        /** Its index in {@code running} while it is under way. */
        int index = NOWHERE;

        ActionProgress(RemoteAction action, Outcomes outcomes) {
            this.action = action;
            this.outcomes = outcomes;
            outputs = action.outputs(plan.outputs());
        }
    }

    ScriptedRobot(Program program, Scenario scenario, RunClock clock) {
        this.program = program;
        this.scenario = scenario;
        this.clock = clock;
        trace = scenario.trace() ? new CommandTrace() : null;
        running = new int[program.size()];
        progressByNode = new ActionProgress[program.size() + 1];
    }

    void attach(TreeState ticked) {
        state = ticked;
    }

    long nextDue() {
        return nextDue;
    }

    /** Throws {@link Refusal} if an action has started whose script no mission could follow. */
    void checkScripts() {
        if (unfitScript != null) {
            throw unfitScript;
        }
    }

    /** When the robot will have confirmed every halt so far. */
    long stoppedBy() {
        return stoppedBy;
    }

    @Override
    public void start(RemoteAction action, long run, @Nullable Object[] inputs) {
        ActionProgress progress = progressByNode[action.id()];
        if (progress == null) {
            progress = new ActionProgress(action, outcomesOf(action));
            progressByNode[action.id()] = progress;
        }
        progress.run = run;
        progress.attempt = 0;
        progress.inputs = inputs;
        if (clock.hasListener()) {
            clock.note(new HistoryEntry.Start(action.id(), run, action.type(), action.inputs(inputs)));
        }
        begin(progress);
    }

    @Override
    public void halt(RemoteAction action, long run) {
        if (clock.hasListener()) {
            clock.note(new HistoryEntry.Halt(action.id(), run, action.type()));
        }
        ActionProgress progress = progressOf(action.id());
        if (!suspended.remove(progress)) {
            stop(progress);
        }
    }

    @Override
    public void expire(TreeState tree, RemoteAction action) {
        ActionProgress progress = progressOf(action.id());
        long stopMs = progress.plan.stopMs();
        if (progress.due > clock.after(stopMs)) {
            plan(progress, new Scenario.ActionRun(0, false, Map.of(), TIMED_OUT, stopMs));
            progress.due = clock.after(stopMs);
            nextDue = Math.min(nextDue, progress.due);
        }
        if (progress.due <= clock.now) {
            remove(progress);
            finish(progress);
        }
    }

    @Override
    public boolean confirmsStop(RemoteAction action) {
        ActionProgress progress = progressOf(action.id());
        return stoppedBy > clock.now || (progress.index != NOWHERE && progress.plan.stopMs() > 0);
    }

    @Override
    public void standIn(RemoteAction action, @Nullable Object[] inputs) {
        unscripted.set(action.id());
        clock.stoodIn(action, requireNonNull(state).runs(), inputs);
        if (trace != null) {
            trace.start(clock.tick, action, action.inputs(inputs));
        }
    }

    /** Ends the actions that are due. */
    void finishDue() {
        nextDue = TreeState.NEVER;
        for (int i = runningCount - 1; i >= 0; i--) {
            ActionProgress progress = progressOf(running[i]);
            if (progress.due <= clock.now) {
                remove(progress);
                finish(progress);
            } else {
                nextDue = Math.min(nextDue, progress.due);
            }
        }
    }

    /** Stops the robot's actions as a pause does, while the tree goes on waiting for them. */
    void suspend(IntPredicate nodes) {
        for (ActionProgress progress : underWay()) {
            if (progress.action.target() == ActionTarget.ROBOT && nodes.test(progress.action.id())) {
                stop(progress);
                suspended.add(progress);
            }
        }
    }

    /** Starts again what a pause has stopped, and stops what is no longer ticked, as nothing guards that. */
    void restartSuspended() {
        TreeState tree = requireNonNull(state);
        if (suspended.isEmpty() && tree.isTicked(1)) {
            return;
        }
        suspend(node -> !tree.isTicked(node));
        for (ActionProgress progress : List.copyOf(suspended)) {
            if (tree.isTicked(progress.action.id()) && suspended.remove(progress)) {
                if (progress.action.isRepeatable()) {
                    begin(progress);
                } else {
                    progress.action.finish(tree, false, Map.of(), RemoteAction.CUT_SHORT);
                    noteResult(progress, false, Map.of(), RemoteAction.CUT_SHORT);
                }
            }
        }
    }

    boolean hasOpenQuestion() {
        return openQuestion() != null;
    }

    /** Answers the oldest open question, of which there must be one. Throws {@link Refusal} if it does not take that. */
    void answer(String answer) {
        ActionProgress question = requireNonNull(openQuestion());
        ScriptedQuestion.checkAnswer(answer, AskOperator.options(question.action.inputs(question.inputs)));
        plan(question, new Scenario.ActionRun(0, true, Map.of(AskOperator.ANSWER, answer), "", 0));

        remove(question);
        finish(question);
    }

    private @Nullable ActionProgress openQuestion() {
        return underWay().stream()
                .filter(progress -> progress.action.target() == ActionTarget.OPERATOR)
                .findFirst()
                .orElse(null);
    }

    /** Oldest first. */
    private List<ActionProgress> underWay() {
        return Arrays.stream(running, 0, runningCount)
                .mapToObj(this::progressOf)
                .sorted(Comparator.comparingLong(progress -> progress.run))
                .toList();
    }

    private Outcomes outcomesOf(RemoteAction action) {
        String key = BoundScenario.scriptOf(program, action, scenario);
        if (key != null) {
            return outcomesByKey.computeIfAbsent(
                    key,
                    unused -> new Outcomes(requireNonNull(scenario.actions().get(key))));
        }
        boolean answered = action.target() == ActionTarget.OPERATOR
                && !scenario.interventions().answers().isEmpty();
        unscripted.set(action.id(), !answered);
        return new Outcomes(List.of(answered ? ScriptedQuestion.UNANSWERED : Scenario.ActionRun.AT_ONCE));
    }

    private void begin(ActionProgress progress) {
        progress.attempt++;
        if (trace != null) {
            trace.start(clock.tick, progress.action, progress.action.inputs(progress.inputs));
        }
        noteAttempt(progress, null, null);
        plan(progress, nextRun(progress));
        if (progress.plan.ms() == 0) {
            finish(progress);
            return;
        }
        progress.due = clock.after(progress.plan.ms());
        nextDue = Math.min(nextDue, progress.due);
        progress.index = runningCount;
        running[runningCount++] = progress.action.id();
    }

    @SuppressWarnings("ReferenceEquality") // Only saves making an equal array again.
    private void plan(ActionProgress progress, Scenario.ActionRun run) {
        if (progress.plan != run) {
            progress.plan = run;
            progress.outputs = progress.action.outputs(run.outputs());
        }
    }

    /** A robot's action may go any way, but Sortie itself decides how calls and questions end. */
    private Scenario.ActionRun nextRun(ActionProgress progress) {
        Scenario.ActionRun script = progress.outcomes.take();
        RemoteAction action = progress.action;
        try {
            return switch (action.target()) {
                case SERVICE -> ScriptedCall.of(script, action.inputs(progress.inputs));
                case OPERATOR ->
                    ScriptedQuestion.of(
                            script,
                            action.inputs(progress.inputs),
                            requireNonNullElse(BoundScenario.scriptOf(program, action, scenario), action.type()));
                default -> script;
            };
        } catch (Refusal e) {
            // Thrown within a tick, it would pass for an error of the tree's.
            unfitScript = requireNonNullElse(unfitScript, e);
            return ScriptedQuestion.UNANSWERED;
        }
    }

    private void stop(ActionProgress progress) {
        if (progress.index != NOWHERE) {
            remove(progress);
            if (progress.action.target() != ActionTarget.RENDEZVOUS) {
                stoppedBy = Math.max(stoppedBy, clock.after(progress.plan.stopMs()));
            }
            noteAttempt(progress, Report.ActionState.CANCELED, "");
        }
        if (trace != null) {
            trace.halt(clock.tick, progress.action);
        }
    }

    private void finish(ActionProgress progress) {
        Scenario.ActionRun plan = progress.plan;
        progress.action.finish(requireNonNull(state), plan.succeeds(), progress.outputs, plan.message());
        if (clock.hasListener()) {
            noteAttempt(
                    progress,
                    plan.succeeds() ? Report.ActionState.SUCCEEDED : Report.ActionState.FAILED,
                    plan.message());
            noteResult(progress, plan.succeeds(), plan.outputs(), plan.message());
        }
    }

    private void noteAttempt(ActionProgress progress, Report.@Nullable ActionState end, @Nullable String message) {
        if (clock.hasListener()) {
            String id =
                    Simulator.MISSION_ID + "-" + progress.run + (progress.attempt > 1 ? "-" + progress.attempt : "");
            clock.note(new HistoryEntry.Action(clock.now, id, progress.action.id(), progress.run, end, message));
        }
    }

    private void noteResult(
            ActionProgress progress, boolean success, Map<String, @Nullable Object> outputs, String message) {
        clock.note(new HistoryEntry.Result(
                clock.treeTime(), progress.action.id(), progress.run, success, outputs, message));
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
