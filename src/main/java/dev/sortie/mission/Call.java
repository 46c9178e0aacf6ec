package dev.sortie.mission;

import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.nodes.AskOperator;
import dev.sortie.robot.Report;
import dev.sortie.robot.session.RobotAction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One attempt at an action that the tree started: on the robot under an id of its own, or as a question. */
final class Call implements RobotAction.Owner {
    final RemoteAction node;
    final long run;
    final int attempt;
    final String id;
    final Map<String, Object> inputs;
    final long startedAt;

    /** Null for a question, and once a pause has stopped the action. */
    @Nullable
    RobotAction action;

    /** The checkpoint that must be on disk before the start leaves. */
    long revision = Long.MAX_VALUE;

    /** Once a pause has stopped it: the loop's time from which it may be started again. */
    long restartAt;

    /** Whether the tree no longer wants it. One that is being cancelled although it does, is being paused. */
    boolean halted;

    private final Calls calls;
    private @Nullable Double progress;
    private String message = "";

    Call(
            Calls calls,
            String missionId,
            RemoteAction node,
            long run,
            int attempt,
            Map<String, Object> inputs,
            long startedAt) {
        this.calls = calls;
        this.node = node;
        this.run = run;
        this.attempt = attempt;
        this.inputs = inputs;
        this.startedAt = startedAt;
        id = missionId + "-" + run + (attempt == 1 ? "" : "-" + attempt);
    }

    static List<String> options(Map<String, Object> inputs) {
        return inputs.get(AskOperator.OPTIONS) instanceof List<?> options
                ? options.stream().map(String::valueOf).toList()
                : List.of();
    }

    boolean isQuestion() {
        return node instanceof AskOperator;
    }

    MissionView.Phase phase() {
        if (action == null) {
            return isQuestion() ? MissionView.Phase.RUNNING : MissionView.Phase.SUSPENDED;
        }
        if (action.isHalted()) {
            return MissionView.Phase.CANCELING;
        }
        return action.isAccepted() ? MissionView.Phase.RUNNING : MissionView.Phase.STARTING;
    }

    Checkpoint.OpenAction open() {
        return new Checkpoint.OpenAction(
                id,
                node.id(),
                run,
                attempt,
                inputs,
                phase(),
                action != null && action.isAccepted(),
                halted,
                startedAt,
                action == null ? null : action.bootId(),
                progress,
                message);
    }

    @Override
    public boolean mayStart() {
        return calls.mayStart(this);
    }

    @Override
    public void accepted() {
        calls.accepted();
    }

    @Override
    public void progressed(Report.ActionStatus status) {
        Double reached = status.progress() != null ? status.progress() : progress;
        String said = status.message().isEmpty() ? message : status.message();
        if (!Objects.equals(reached, progress) || !said.equals(message)) {
            progress = reached;
            message = said;
            calls.progressed(this, status);
        }
    }

    @Override
    public void ended(Report.ActionStatus status) {
        calls.ended(this, status);
    }

    @Override
    public void cancelOverdue() {
        calls.cancelOverdue(this);
    }
}
