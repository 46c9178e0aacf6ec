package dev.sortie.mission.action;

import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.MissionView;
import dev.sortie.robot.Report;
import dev.sortie.robot.session.ActionLedger;
import dev.sortie.robot.session.ActionStage;
import dev.sortie.robot.session.RobotAction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An attempt on the mission's robot. It stands between the mission and the robot's {@link ActionLedger}. */
final class RobotAttempt extends Attempt implements RobotAction.Owner {
    private final OpenActions actions;
    private final ActionLedger ledger;
    private final RobotAction action;

    /** It has stopped without a result, and stays among the open actions only if the mission is paused. */
    private boolean stopped;

    private long restartAt;
    private @Nullable Double progress;
    private String message = "";

    RobotAttempt(Spec spec, OpenActions actions, ActionLedger ledger) {
        super(spec);
        this.actions = actions;
        this.ledger = ledger;
        action = new RobotAction(id(), spec.node().type(), spec.inputs(), spec.missionId(), this);
    }

    @Override
    MissionView.Phase phase() {
        if (stopped) {
            return MissionView.Phase.SUSPENDED;
        }
        return switch (action.stage()) {
            case UNSENT, STARTING -> MissionView.Phase.STARTING;
            case RUNNING -> MissionView.Phase.RUNNING;
            case WITHDRAWING, CANCELING, STRAY, DROPPED, PRESUMED_ENDED, ENDED, RELEASED -> MissionView.Phase.CANCELING;
        };
    }

    @Override
    void begin() {
        ledger.add(action);
    }

    @Override
    void restore(Checkpoint.OpenAction stored) {
        stopped = stored.phase() == MissionView.Phase.SUSPENDED;
        if (stopped) {
            ledger.adoptStopped(action);
        } else {
            ledger.adopt(action, stored.accepted(), stored.bootId());
        }
    }

    @Override
    boolean cancel() {
        return ledger.cancel(action);
    }

    @Override
    boolean movesRobot() {
        return phase() == MissionView.Phase.STARTING || phase() == MissionView.Phase.RUNNING;
    }

    @Override
    boolean isUnsent() {
        return action.stage() == ActionStage.UNSENT;
    }

    @Override
    void stopped() {
        // The robot may deny the action a second time, after a late report of progress. The first wait then stands.
        if (!stopped) {
            stopped = true;
            restartAt = action.resultDueBy();
        }
    }

    /** A robot that only denied the action may have finished it, so its report is waited for before a repeat. */
    @Override
    long restartAt() {
        return restartAt;
    }

    @Override
    Checkpoint.OpenAction toCheckpoint() {
        return toCheckpoint(action.stage().isAccepted(), stopped ? null : action.bootId(), progress, message);
    }

    @Override
    public boolean mayStart() {
        return actions.mayStart(this);
    }

    @Override
    public void accepted() {
        actions.accepted();
    }

    @Override
    public void progressed(Report.ActionStatus status) {
        Double newProgress = status.progress() != null ? status.progress() : progress;
        String newMessage = status.message().isEmpty() ? message : status.message();
        if (!Objects.equals(newProgress, progress) || !newMessage.equals(message)) {
            progress = newProgress;
            message = newMessage;
            actions.progressed(this, status);
        }
    }

    @Override
    public void ended(Report.ActionStatus status) {
        actions.ended(this, status);
    }

    @Override
    public void cancelOverdue() {
        actions.cancelOverdue(this);
    }
}
