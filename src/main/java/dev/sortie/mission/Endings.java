package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Failure;
import dev.sortie.engine.Interruption;
import dev.sortie.engine.Interruptions;
import dev.sortie.mission.MissionStage.Event;
import dev.sortie.mission.action.OpenActions;
import dev.sortie.mission.checkpoint.Ending;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The ways in which a mission's outcome is decided, and what each leaves of its clean-ups and its robot. */
final class Endings {
    private final MissionLifecycle lifecycle;
    private final @Nullable MissionRobot robot;
    private final TreeRunner runner;
    private final OpenActions actions;
    private final MissionReporter reporter;
    private int failedCleanups;

    Endings(
            MissionLifecycle lifecycle,
            @Nullable MissionRobot robot,
            TreeRunner runner,
            OpenActions actions,
            MissionReporter reporter) {
        this.lifecycle = lifecycle;
        this.robot = robot;
        this.runner = runner;
        this.actions = actions;
        this.reporter = reporter;
        Interruptions interruptions = runner.tree().interruptionState();
        if (interruptions != null) {
            failedCleanups = interruptions.failedCleanups();
            if (interruptions.wanted() == Interruption.CANCEL) {
                lifecycle.cancel();
            }
        }
    }

    /**
     * Decides the outcome, unless there is one. Halting the tree cancels its actions, and leaves its clean-ups to run.
     */
    void end(Ending outcome) {
        if (lifecycle.allows(Event.END)) {
            boolean begun = lifecycle.startedAt() != null;
            lifecycle.end(outcome);
            runner.halt(actions.attempts().anyWanted());
            if (!begun) {
                // A retry begins inside its Finally nodes, but has done nothing to clean up after.
                dropCleanups();
            }
            reporter.treeChanged();
        }
    }

    /** A cancel waits for an {@code Uninterruptible} only while the tree is ticked. A paused one would never end. */
    void cancel() {
        boolean waits = lifecycle.isRunning() && runner.tree().interruptionState() != null;
        lifecycle.cancel();
        if (waits) {
            runner.interrupt(Interruption.CANCEL);
            reporter.treeChanged();
        }
        if (!waits || runner.tree().isDecided()) {
            end(Ending.CANCELED);
        }
        // A cancel asks for the clean-ups, so it lifts an earlier pause. But a clean-up that Sortie itself has paused
        // stays so, as the robot may no longer be where that clean-up left it.
        if (runner.tree().hasCleanups() && !(runner.tree().isCleaningUp() && lifecycle.waitingReason() != null)) {
            lifecycle.resume();
        }
    }

    /** Ends the mission without clean-ups, or stops those that run. */
    void force(Ending outcome) {
        end(outcome);
        if (runner.tree().hasCleanups()) {
            dropCleanups();
            hold("its clean-up was not finished");
        }
    }

    /** Like {@link #force}, and adds the cause to an outcome that was decided before. */
    void abort(Failure cause) {
        lifecycle.note(cause);
        force(Ending.failed(cause));
    }

    /** Fails the mission and stops waiting for its robot. The robot's ledger goes on with the cancels by itself. */
    void giveUp(Failure fault) {
        lifecycle.fail(fault);
        runner.halt(actions.attempts().anyWanted());
        force(Ending.failed(fault));
        actions.abandon();
    }

    /** Tells the tree once its halted actions have stopped. Clean-ups and the release of resources wait for that. */
    void confirmStops() {
        Interruptions interruptions = runner.tree().interruptionState();
        if (interruptions != null
                && interruptions.awaitsStops()
                && !actions.attempts().anyHalting()
                && (!lifecycle.stage().isClosing() || interruptions.hasEndingGrants(runner.tree()))) {
            runner.interrupt(Interruption.STOPS_CONFIRMED);
        }
    }

    boolean hasNewFailedCleanup() {
        Interruptions interruptions = runner.tree().interruptionState();
        return interruptions != null && interruptions.failedCleanups() != failedCleanups;
    }

    /** The robot is held at once, as a preemption may be waiting to take it. */
    void noticeFailedCleanups() {
        // If the tree has just ended, the failure is noted once there is an outcome to add it to.
        if (hasNewFailedCleanup()
                && (lifecycle.ending() != null || !runner.tree().isDecided())) {
            Interruptions interruptions = requireNonNull(runner.tree().interruptionState());
            failedCleanups = interruptions.failedCleanups();
            Failure failure = interruptions.lastFailedCleanup(runner.tree());
            lifecycle.note(failure);
            hold(StringUtils.uncapitalize(StringUtils.chop(failure.message())));
        }
    }

    /** Called when nothing is left to wait for, and so before the final state is stored. */
    void finish() {
        Ending ending = requireNonNull(lifecycle.ending());
        Interruptions interruptions = runner.tree().interruptionState();
        Failure error = ending.error();
        boolean cleanedUp = interruptions != null
                && interruptions.isTidy()
                && (error == null || error.kind() != Failure.Kind.ROBOT);
        if (error != null) {
            String why = StringUtils.uncapitalize(StringUtils.stripEnd(error.message(), "."));
            if (lifecycle.flags().moved() && !cleanedUp) {
                hold(why);
            } else if (reporter.summary().pool() != null && TelemetryFaults.mayHaveCaused(error, runner.tree())) {
                // The robot would take the pool's other orders, and fail each in the same way.
                hold("failed on the robot's telemetry", why);
            }
        }
        lifecycle.apply(Event.ACTIONS_OVER);
        reporter.ended(ending);
    }

    private void dropCleanups() {
        if (runner.tree().hasCleanups()) {
            runner.interrupt(Interruption.FORCE);
            failedCleanups = requireNonNull(runner.tree().interruptionState()).failedCleanups();
            reporter.treeChanged();
        }
    }

    private void hold(String why) {
        hold("may have left the robot in a bad state", why);
    }

    private void hold(String what, String why) {
        if (robot != null) {
            robot.holdAfterFailure(
                    StringUtils.abbreviate("Mission " + reporter.summary().id() + " " + what + ": " + why + ".", 1000));
        }
    }
}
