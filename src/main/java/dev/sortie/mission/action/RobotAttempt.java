package dev.sortie.mission.action;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.executor.Loop;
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
    private final Loop loop;
    private final RobotAction action;
    private boolean inherited;
    private boolean storedAsRunning;
    private boolean endedWithProcess;

    /** It has stopped without a result, and stays among the open actions only if the mission is paused. */
    private boolean stopped;

    private long restartAt;
    private @Nullable Double progress;
    private String message = "";

    RobotAttempt(Spec spec, OpenActions actions, ActionLedger ledger, Loop loop) {
        super(spec);
        this.actions = actions;
        this.ledger = ledger;
        this.loop = loop;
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
        if (Boolean.TRUE.equals(stored.unsent())) {
            ledger.cancel(action);
        } else if (stopped) {
            ledger.adoptStopped(action);
        } else if (!stored.halted() && ledger.restartsWithService() && !actions.isRepeatable(node())) {
            endedWithProcess = true;
            ledger.adoptStopped(action);
        } else {
            long unseenSince = requireNonNullElse(stored.unseenSince(), stored.startedAt());
            inherited = ledger.adopt(
                    action, stored.accepted(), stored.bootId(), loop.time().wallMillis() - unseenSince);
            storedAsRunning = inherited
                    && (stored.phase() != MissionView.Phase.CANCELING || Boolean.TRUE.equals(stored.lacksCancel()));
            if (inherited && stored.failure() != null) {
                ledger.failOnceStopped(action, stored.failure());
            }
        }
    }

    @Override
    boolean cancel() {
        return ledger.cancel(action);
    }

    @Override
    boolean stopsForPause() {
        return phase() == MissionView.Phase.STARTING || phase() == MissionView.Phase.RUNNING;
    }

    @Override
    boolean isUnsent() {
        return action.stage() == ActionStage.UNSENT || action.stage() == ActionStage.DROPPED;
    }

    @Override
    boolean endedWithProcess() {
        return endedWithProcess;
    }

    @Override
    boolean isInherited() {
        return inherited;
    }

    @Override
    boolean lacksCancel() {
        // A release does not change this. It vouches that the robot stands still, which does not rule out a pause
        // that was lost in the crash.
        return storedAsRunning && !action.wasCancelSent();
    }

    @Override
    boolean isForgotten() {
        return action.stage() == ActionStage.PRESUMED_ENDED;
    }

    @Override
    void abandon() {
        ledger.abandon(action);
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
        Long unseenSince = !stopped && !action.stage().isAccepted()
                ? loop.time().wallMillis() - action.unseenMillis(loop.now())
                : null;
        return toCheckpoint(
                action.stage().isAccepted(),
                stopped ? null : action.bootId(),
                progress,
                message,
                unseenSince,
                stopped ? null : action.failure(),
                stopped && isUnsent());
    }

    @Override
    public boolean mayStart() {
        return actions.mayStart(this);
    }

    @Override
    public void startSent() {
        actions.startSent();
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
