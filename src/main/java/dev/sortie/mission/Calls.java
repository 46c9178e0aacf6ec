package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Commands;
import dev.sortie.engine.Failure;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.nodes.AskOperator;
import dev.sortie.executor.Loop;
import dev.sortie.robot.Report;
import dev.sortie.robot.session.ActionLedger;
import dev.sortie.robot.session.RobotAction;
import dev.sortie.script.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries a tree's commands to the robot or an operator and their results back, through pauses and restarts. */
final class Calls implements Commands {
    private static final int MAX_ANSWER_LENGTH = 10_000;

    private final Mission mission;
    private Map<Long, Call> byRun = Map.of();

    Calls(Mission mission) {
        this.mission = mission;
    }

    @Override
    public void start(RemoteAction node, long run, @Nullable Object[] values) {
        Map<String, Object> inputs = node.inputs(values);
        mission.recorder.add(new HistoryEntry.Start(node.id(), run, node.type(), inputs), Json.weight(inputs));
        begin(node, run, 1, inputs);
    }

    @Override
    public void halt(RemoteAction node, long run) {
        mission.recorder.add(new HistoryEntry.Halt(node.id(), run, node.type()));
        Call call = byRun.get(run);
        if (call != null) {
            call.halted = true;
            cancel(call);
            mission.saver.request();
        }
    }

    @Override
    public void standIn(RemoteAction node, @Nullable Object[] values) {
        Watch watch = mission.watch;
        if (watch != null) {
            Call call = new Call(this, mission.id(), node, mission.run.tree.runs(), 1, node.inputs(values), 0);
            watch.action(call, null);
            watch.action(call, Report.ActionStatus.of(call.id, Report.ActionState.SUCCEEDED, "not simulated"));
        }
    }

    /** Takes up the actions of a checkpoint. */
    void restore(List<Checkpoint.OpenAction> actions) {
        for (Checkpoint.OpenAction open : actions) {
            RemoteAction node = (RemoteAction) mission.run.tree.program().node(open.node());
            Call call = enter(
                    new Call(this, mission.id(), node, open.run(), open.attempt(), open.inputs(), open.startedAt()));
            call.halted = open.halted();
            if (open.phase() == MissionView.Phase.SUSPENDED) {
                ledger().adoptStopped(robotAction(call));
                call.action = null;
            } else if (!call.isQuestion()) {
                ledger().adopt(robotAction(call), open.accepted(), open.bootId());
                if (open.phase() == MissionView.Phase.CANCELING) {
                    cancel(call);
                }
            }
        }
    }

    List<Checkpoint.OpenAction> open() {
        return byRun.values().stream().map(Call::open).toList();
    }

    boolean isEmpty() {
        return byRun.isEmpty();
    }

    boolean any(MissionView.Phase phase) {
        for (Call call : byRun.values()) {
            if (call.phase() == phase) {
                return true;
            }
        }
        return false;
    }

    boolean anyWanted() {
        return byRun.values().stream().anyMatch(call -> !call.halted);
    }

    boolean hasQuestion() {
        return !byRun.isEmpty() && byRun.values().stream().anyMatch(Call::isQuestion);
    }

    /** Stops the robot's actions, and leaves the tree waiting for them. */
    void suspend() {
        List.copyOf(byRun.values()).stream()
                .filter(call -> call.action != null && !call.action.isHalted())
                .forEach(this::cancel);
    }

    /** Starts again what a pause stopped, as far as it has stopped. */
    void resume() {
        if (any(MissionView.Phase.SUSPENDED)) {
            List.copyOf(byRun.values()).stream()
                    .filter(call -> call.phase() == MissionView.Phase.SUSPENDED
                            && call.restartAt <= mission.worker().loop.now())
                    .forEach(call -> begin(call.node, call.run, call.attempt + 1, call.inputs));
        }
    }

    /** Holds the starts back until another commit has shown that this process still owns the robot. */
    void renewStarts() {
        byRun.values().stream()
                .filter(call -> call.phase() == MissionView.Phase.STARTING)
                .forEach(call -> call.revision = mission.saver.request());
    }

    /** Stops waiting for cancels. The robot's ledger goes on with them. */
    void abandon() {
        byRun = Map.of();
    }

    /** {@code question} is its id, and may be null while only one is open. */
    void answer(@Nullable String question, String answer) {
        List<Call> asked = byRun.values().stream()
                .filter(call -> call.isQuestion() && (question == null || question.equals(call.id)))
                .toList();
        if (asked.size() != 1) {
            throw Refusal.conflict(
                    asked.size() > 1
                            ? "Several questions are open. Name one in 'question'."
                            : question == null
                                    ? "The mission has no open question."
                                    : "The question " + Values.describe(question) + " is not open.");
        }
        Call call = asked.get(0);
        List<String> options = Call.options(call.inputs);
        if (options.isEmpty() ? answer.length() > MAX_ANSWER_LENGTH : !options.contains(answer)) {
            throw Refusal.invalid(
                    options.isEmpty()
                            ? "The answer is longer than the limit of " + MAX_ANSWER_LENGTH + " characters."
                            : Values.describe(answer) + " is not one of the options: " + String.join(", ", options)
                                    + ".");
        }
        ended(
                call,
                new Report.ActionStatus(
                        call.id, Report.ActionState.SUCCEEDED, null, Map.of(AskOperator.ANSWER, answer), ""));
    }

    boolean mayStart(Call call) {
        return mission.saver.holds(call.revision) && mission.run.isCurrent();
    }

    void accepted() {
        mission.saver.request();
    }

    void progressed(Call call, Report.ActionStatus status) {
        if (mission.watch != null && byRun.get(call.run) == call) {
            mission.watch.action(call, status);
        }
    }

    void cancelOverdue(Call call) {
        if (byRun.get(call.run) == call) {
            mission.giveUp(Failure.at(
                    Failure.Kind.ROBOT,
                    mission.run.tree.program(),
                    call.node.id(),
                    "The robot did not confirm the cancel of ",
                    " within " + mission.services().timeouts().cancelMillis() / 1000 + " s, and may still be moving."));
        }
    }

    void ended(Call call, Report.ActionStatus status) {
        Call current = byRun.get(call.run);
        boolean hasResult = status.state() != Report.ActionState.CANCELED;
        // A result can arrive after the robot denied the action. The step is then done, and is not started again.
        if (current != call && current != null && hasResult && current.action != null && !current.action.isSent()) {
            current.halted = true;
            cancel(current);
        } else if (current != call) {
            return;
        }
        if (call.halted
                || (!hasResult
                        && call.phase() != MissionView.Phase.RUNNING
                        && call.phase() != MissionView.Phase.STARTING)) {
            stopped(call, status);
        } else {
            byRun.remove(call.run);
            report(call, status);
            String message = hasResult
                    ? status.message()
                    : "the robot canceled the action" + (status.message().isEmpty() ? "" : ": " + status.message());
            mission.run.finish(
                    call.node, call.run, status.state() == Report.ActionState.SUCCEEDED, status.outputs(), message);
        }
        mission.saver.request();
        mission.update();
    }

    private void begin(RemoteAction node, long run, int attempt, Map<String, Object> inputs) {
        Call call = enter(new Call(this, mission.id(), node, run, attempt, inputs, mission.wallMillis()));
        call.revision = mission.saver.request();
        if (!call.isQuestion()) {
            ledger().add(robotAction(call));
        }
        report(call, null);
    }

    private Call enter(Call call) {
        byRun = byRun.isEmpty() ? new LinkedHashMap<>() : byRun;
        byRun.put(call.run, call);
        return call;
    }

    private RobotAction robotAction(Call call) {
        call.action = new RobotAction(call.id, call.node.type(), call.inputs, mission.id(), call);
        return call.action;
    }

    private void cancel(Call call) {
        if (call.action == null || ledger().cancel(call.action)) {
            stopped(call, Report.ActionStatus.of(call.id, Report.ActionState.CANCELED, ""));
        }
    }

    private void stopped(Call call, Report.ActionStatus status) {
        if (call.phase() != MissionView.Phase.SUSPENDED) {
            report(call, status);
        }
        // A late report of progress has the action cancelled and denied once more, which must not shorten the wait.
        call.restartAt = call.action == null ? call.restartAt : call.action.resultDueBy();
        call.action = null;
        Loop loop = mission.worker().loop;
        if (call.halted) {
            byRun.remove(call.run);
        } else if (call.restartAt > loop.now()) {
            loop.after(call.restartAt - loop.now(), mission::update);
        }
    }

    /** Tells of an attempt's beginning or, with a status, its end. */
    private void report(Call call, Report.@Nullable ActionStatus end) {
        long now = mission.wallMillis();
        mission.recorder.add(
                new HistoryEntry.Action(
                        now,
                        call.id,
                        call.node.id(),
                        call.run,
                        end == null ? null : end.state(),
                        end == null ? null : end.message()),
                call.id.length());
        if (end != null) {
            mission.services().observer().actionEnded(call.node.type(), end.state(), now - call.startedAt);
        }
        if (mission.watch != null) {
            mission.watch.action(call, end);
        }
    }

    private ActionLedger ledger() {
        return requireNonNull(mission.lane).session.actions();
    }
}
