package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.mission.MissionStage.Event;
import dev.sortie.mission.action.OpenActions;
import dev.sortie.mission.checkpoint.Checkpoints;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.model.Capabilities;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.Wait;
import dev.sortie.robot.session.RobotSession;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Draws the consequences of whatever has happened to a mission: it brings the tree's clock, the actions, the time limits
 * and what users see in line with the mission's stage and its robot's link. The parts return to it what they find, and
 * never call it back.
 */
final class Reconciler {
    private final MissionLifecycle lifecycle;
    private final @Nullable MissionRobot shared;
    private final @Nullable RobotSession robot;
    private final TreeRunner runner;
    private final OpenActions actions;
    private final MissionTimeouts timeouts;
    private final MissionReporter reporter;
    private final Checkpoints checkpoints;
    private boolean reconciling;

    Reconciler(
            MissionLifecycle lifecycle,
            @Nullable MissionRobot shared,
            TreeRunner runner,
            OpenActions actions,
            MissionTimeouts timeouts,
            MissionReporter reporter,
            Checkpoints checkpoints) {
        this.lifecycle = lifecycle;
        this.shared = shared;
        robot = shared == null ? null : shared.session();
        this.runner = runner;
        this.actions = actions;
        this.timeouts = timeouts;
        this.reporter = reporter;
        this.checkpoints = checkpoints;
    }

    /** Changes nothing if all is in line already, so it may be called at any time. */
    void reconcile() {
        if (lifecycle.stage() == MissionStage.ENDED) {
            return;
        }
        if (reconciling) {
            throw new IllegalStateException(
                    "A part of mission " + reporter.summary().id() + " re-entered reconcile");
        }
        reconciling = true;
        try {
            boolean offline = robot != null && !robot.isOnline();
            reconcileTree(offline);
            if (lifecycle.pauseReason() != null && actions.any(MissionView.Phase.STARTING) && pause()) {
                reconcileTree(offline);
            }
            reconcileTimeouts(offline);
            reconcileState(offline);
        } finally {
            reconciling = false;
        }
    }

    /** Decides the outcome, unless there is one. Halting the tree cancels its actions. */
    void end(Ending outcome) {
        if (lifecycle.allows(Event.END)) {
            lifecycle.end(outcome);
            runner.halt(actions.anyWanted());
            checkpoints.request();
            reporter.nodesMayHaveChanged();
        }
    }

    /** Returns false if the mission is paused already, or is in no stage for it. */
    @CanIgnoreReturnValue
    boolean pause() {
        boolean possible = lifecycle.allows(Event.PAUSE);
        if (possible) {
            lifecycle.apply(Event.PAUSE);
            checkpoints.request();
        }
        return possible;
    }

    /** Fails the mission and stops waiting for its robot. The robot's ledger goes on with the cancels by itself. */
    void giveUp(Failure fault) {
        lifecycle.fail(fault);
        runner.halt(actions.anyWanted());
        actions.abandon();
    }

    private void reconcileTree(boolean offline) {
        MissionStage stage = lifecycle.stage();
        if (stage != MissionStage.RUNNING || offline) {
            runner.stop();
            if (stage.isPaused() || stage.isPreempted()) {
                actions.suspend();
            }
        } else if (runner.isActive()) {
            actions.restartSuspended();
        } else {
            Failure obstacle = startTree();
            if (obstacle != null) {
                end(Ending.failed(obstacle));
            }
        }
    }

    /** Returns why the tree cannot run on its robot, or null. */
    private @Nullable Failure startTree() {
        if (robot == null) {
            runner.start();
            return null;
        }
        Program program = runner.tree().program();
        Failure mismatch = Capabilities.of(robot.isSimulated(), robot.leaves()).mismatch(program);
        if (mismatch != null) {
            return mismatch;
        }
        actions.requireNewCommit();
        actions.restartSuspended();
        runner.start();
        Map<String, @Nullable Object> telemetry = new HashMap<>();
        program.telemetryKeys()
                .forEach(key -> telemetry.put(key, robot.telemetry().get(key)));
        return runner.telemetry(telemetry);
    }

    private void reconcileTimeouts(boolean offline) {
        boolean running = lifecycle.stage() == MissionStage.RUNNING;
        boolean stopping = lifecycle.stage() == MissionStage.ENDING && !actions.isEmpty();
        timeouts.set(running, offline && (running || stopping));
    }

    private void reconcileState(boolean offline) {
        MissionSummary shown = reporter.summary();
        Wait turn = shared == null ? null : shared.obstacle(shown.id());
        Wait waitingFor = lifecycle.waitingFor(new MissionLifecycle.Surroundings(
                offline,
                robot != null && robot.actions().isBlocked(),
                actions.any(MissionView.Phase.CANCELING),
                actions.any(ActionTarget.OPERATOR),
                // A restart does not rewrite a whole queue for the moment that it takes to connect.
                turn != null || shown.waitingFor() == Wait.RECOVERY ? turn : shown.waitingFor()));
        reporter.state(lifecycle.state(), waitingFor, lifecycle.waitingReason(), lifecycle.startedAt());
        if (lifecycle.stage() == MissionStage.ENDING && actions.isEmpty()) {
            lifecycle.apply(Event.ACTIONS_OVER);
            reporter.ended(requireNonNull(lifecycle.ending()));
        }
    }
}
