package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Interruptions;
import dev.sortie.engine.Program;
import dev.sortie.mission.MissionStage.Event;
import dev.sortie.mission.action.OpenActions;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.Wait;
import dev.sortie.robot.session.RobotSession;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Brings a mission's clock, actions, time limits and shown state in line with its stage and with its robot's link and
 * hold. The parts that it calls return what they find, and never call it back.
 */
final class Reconciler {
    private final MissionLifecycle lifecycle;
    private final @Nullable MissionRobot robot;
    private final TreeRunner runner;
    private final OpenActions actions;
    private final MissionTimeouts timeouts;
    private final MissionReporter reporter;
    private final Endings endings;
    private boolean reconciling;

    Reconciler(
            MissionLifecycle lifecycle,
            @Nullable MissionRobot robot,
            TreeRunner runner,
            OpenActions actions,
            MissionTimeouts timeouts,
            MissionReporter reporter,
            Endings endings) {
        this.lifecycle = lifecycle;
        this.robot = robot;
        this.runner = runner;
        this.actions = actions;
        this.timeouts = timeouts;
        this.reporter = reporter;
        this.endings = endings;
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
            boolean offline = robot != null && !robot.session().isOnline();
            lifecycle.setHeld(robot != null && robot.holdStops(reporter.summary()));
            endings.noticeFailedCleanups();
            reconcileStartBy();
            // Ticking the tree again can end the mission or pause it, which has consequences of its own.
            while (reconcileTree(offline)) {
                reporter.treeChanged();
            }
            actions.review();
            endings.confirmStops();
            reconcileTimeouts(offline);
            reconcileState(offline);
        } finally {
            reconciling = false;
        }
    }

    private void reconcileStartBy() {
        MissionSummary summary = reporter.summary();
        Instant startBy = summary.startBy();
        if (startBy != null) {
            boolean late = (robot == null && summary.pool() == null)
                    ? startBy.isBefore(summary.createdAt())
                    : timeouts.awaitStart(lifecycle.stage() == MissionStage.QUEUED ? startBy : null);
            if (late) {
                endings.end(Ending.failed(Failure.Kind.EXPIRED, "The mission had not started by " + startBy + "."));
            }
        }
    }

    /** Returns true if it has changed the mission's stage or paused it. */
    private boolean reconcileTree(boolean offline) {
        if (lifecycle.allows(Event.CLEANUPS_OVER) && !runner.tree().hasCleanups()) {
            lifecycle.apply(Event.CLEANUPS_OVER);
        }
        if (!lifecycle.isRunning()) {
            runner.stop();
            actions.suspend();
            return false;
        }
        if (offline) {
            runner.stop();
            // Claims stay in place while the first attempt to connect is under way, as after a restart.
            if (requireNonNull(robot).session().linkProblem() != null) {
                actions.suspendClaims();
            }
        } else if (runner.isActive()) {
            actions.restartSuspended();
        } else {
            Failure obstacle = startTree();
            if (obstacle != null) {
                endings.abort(obstacle);
                return true;
            }
        }
        return lifecycle.flags().pauseReason() != null
                && actions.attempts().any(MissionView.Phase.STARTING)
                && lifecycle.pause();
    }

    /** Returns why the tree cannot run on its robot, or null. */
    private @Nullable Failure startTree() {
        if (robot == null) {
            runner.start();
            return null;
        }
        RobotSession session = robot.session();
        Program program = runner.tree().program();
        Failure mismatch = robot.offer().mismatch(program);
        if (mismatch != null) {
            return mismatch;
        }
        actions.requireNewCommit();
        actions.restartSuspended();
        runner.start();
        Map<String, @Nullable Object> telemetry = new HashMap<>();
        program.telemetryKeys()
                .forEach(key -> telemetry.put(key, session.telemetry().get(key)));
        return runner.telemetry(telemetry);
    }

    private void reconcileTimeouts(boolean offline) {
        boolean running = lifecycle.isRunning();
        boolean cleaning = lifecycle.stage() == MissionStage.CLEANING_UP;
        boolean stopping = lifecycle.ending() != null && actions.attempts().any(MissionView.Phase.CANCELING);
        timeouts.setRunning(running && !cleaning, offline && (running || stopping));
        if (cleaning) {
            timeouts.limitCleanups(reporter.summary().cleanupTimeoutMs(), 0);
        }
        timeouts.setCleaning(running && cleaning);
    }

    private void reconcileState(boolean offline) {
        MissionSummary shown = reporter.summary();
        Wait turn = robot == null || lifecycle.stage().ticks() ? null : robot.obstacle(shown);
        Wait waitingFor = lifecycle.waitingFor(new MissionLifecycle.Surroundings(
                offline,
                robot != null && robot.session().actions().isBlocked(),
                actions.attempts().any(MissionView.Phase.CANCELING),
                actions.attempts().any(ActionTarget.OPERATOR),
                // Until the link has been tried the old reason stays, or each restart would store the whole queue
                // again.
                turn != null || shown.waitingFor() == Wait.RECOVERY ? turn : shown.waitingFor(),
                waitInTree()));
        String reason = waitingFor == Wait.RESOURCE ? actions.attempts().obstacle() : lifecycle.waitingReason();
        boolean inPool = robot == null && lifecycle.stage() == MissionStage.QUEUED;
        reporter.state(lifecycle.state(), waitingFor, inPool ? shown.waitingReason() : reason, lifecycle.startedAt());
        if (lifecycle.stage() == MissionStage.ENDING && actions.attempts().isEmpty()) {
            endings.finish();
        }
    }

    private @Nullable Wait waitInTree() {
        Interruptions interruptions = runner.tree().interruptionState();
        if (actions.attempts().any(ActionTarget.RESOURCE)) {
            return Wait.RESOURCE;
        }
        if (actions.attempts().any(ActionTarget.RENDEZVOUS)) {
            return Wait.RENDEZVOUS;
        }
        if (interruptions == null) {
            return null;
        }
        if (runner.tree().hasCleanups() && lifecycle.stage() != MissionStage.RUNNING) {
            return Wait.CLEANUP;
        }
        return interruptions.wanted() != null ? Wait.UNINTERRUPTIBLE : null;
    }
}
