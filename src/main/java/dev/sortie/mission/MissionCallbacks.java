package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Failure;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.action.ActionOwner;
import dev.sortie.mission.action.MissionClaims;
import dev.sortie.mission.action.ServiceCalls;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.model.MissionState;
import dev.sortie.robot.session.RobotSession;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Carries out what the parts of a {@link Mission} ask of it or tell it. One object serves them all, to keep a mission
 * small.
 */
final class MissionCallbacks
        implements TreeRunner.Listener, ActionOwner, MissionTimeouts.Listener, CheckpointSaver.Subject {
    private final Mission mission;

    MissionCallbacks(Mission mission) {
        this.mission = mission;
    }

    @Override
    public boolean mayTick() {
        return mission.robot == null || mission.robot.session().verifyLink();
    }

    @Override
    public void ticked() {
        mission.reporter.nodesMayHaveChanged();
        mission.actions.sendWaitingStarts();
        mission.endings.confirmStops();
        if (mission.stage() == MissionStage.YIELDING || mission.endings.hasNewFailedCleanup()) {
            mission.reconcileAndReviewTurns();
        }
    }

    @Override
    public void changed(boolean firstTick) {
        mission.saver.requestEventually(firstTick);
    }

    @Override
    public void treeEnded(Ending outcome) {
        end(outcome);
    }

    @Override
    public void tickFailed(Failure cause) {
        abort(cause);
    }

    @Override
    public TreeState tree() {
        return mission.runner.tree();
    }

    @Override
    public boolean isTreeUpToDate() {
        return mission.runner.isUpToDate();
    }

    @Override
    public boolean isTreeRunning() {
        return mission.runner.isActive();
    }

    @Override
    public boolean isClosing() {
        return mission.stage().isClosing();
    }

    @Override
    public MissionClaims claims() {
        return new MissionClaims(
                mission.summary(),
                tree(),
                mission.saver,
                mission.host.claimCalls(),
                deadlock -> end(Ending.failed(deadlock)));
    }

    @Override
    public ServiceCalls serviceCalls() {
        return mission.host.serviceCalls();
    }

    @Override
    public void finished(
            RemoteAction node, long run, boolean success, Map<String, @Nullable Object> outputs, String message) {
        mission.runner.finish(node, run, success, outputs, message);
    }

    @Override
    public boolean robotRepeats(String type) {
        return mission.robot == null || mission.robot.session().repeats(type);
    }

    @Override
    public boolean isCanceled() {
        return mission.lifecycle.state() == MissionState.CANCELING;
    }

    @Override
    public void startSent() {
        if (!mission.lifecycle.flags().moved()) {
            mission.lifecycle.noteMoved();
            requireNonNull(mission.robot).turnsMayChange();
        }
    }

    @Override
    public void actionsChanged() {
        mission.reconcile();
    }

    @Override
    public void stopUnexplained(RemoteAction node, boolean canceled) {
        mission.lifecycle.requireResume(RobotFailures.unexplained(tree().program(), node, canceled));
        if (canceled) {
            mission.lifecycle.pause();
        }
    }

    @Override
    public void cancelOverdue(RemoteAction node) {
        giveUp(RobotFailures.cancelUnconfirmed(tree().program(), node, session().cancelMillis()));
    }

    @Override
    public void timedOut(long limitMillis) {
        end(Ending.failed(Failure.Kind.TIMEOUT, "The mission reached its timeout of " + limitMillis + " ms."));
    }

    @Override
    public void cleanupTimedOut(long limitMillis) {
        abort(Failure.of(Failure.Kind.TIMEOUT, "The clean-ups reached their timeout of " + limitMillis + " ms."));
    }

    @Override
    public void linkTimedOut(long limitMillis) {
        giveUp(RobotFailures.offline(
                limitMillis,
                session().linkProblem(),
                !mission.actions.attempts().isEmpty()));
    }

    @Override
    public void startDue() {
        mission.reconcileAndReviewTurns();
    }

    @Override
    public void beforeCheckpoint() {
        mission.reconcile();
    }

    @Override
    public CheckpointSaver.Content takeCheckpoint() {
        return mission.snapshots().takeCheckpoint();
    }

    @Override
    public long bytes() {
        return tree().program().stateBytes() + mission.blackboardBytes();
    }

    @Override
    public boolean hasRunForLessThan(long millis) {
        return mission.runner.isActive() && mission.runner.time() < millis;
    }

    @Override
    public void committed(boolean isFinal) {
        if (mission.live && isFinal) {
            mission.reporter.endStored();
            mission.live = false;
            mission.host.ended(mission);
        } else if (mission.live) {
            mission.actions.sendWaitingStarts();
        }
    }

    @Override
    public void unstorable(String reason) {
        // No clean-up can run, as its start could not be stored either.
        if (mission.live && !mission.stage().isClosing()) {
            abort(Failure.of(Failure.Kind.ERROR, "The tree's state cannot be stored: " + reason));
        }
    }

    @Override
    public void fenced() {
        mission.host.fenced();
    }

    private void end(Ending outcome) {
        mission.endings.end(outcome);
        mission.reconcile();
    }

    private void abort(Failure cause) {
        mission.endings.abort(cause);
        mission.reconcile();
    }

    private void giveUp(Failure fault) {
        mission.endings.giveUp(fault);
        mission.reconcile();
    }

    private RobotSession session() {
        return requireNonNull(mission.robot).session();
    }
}
