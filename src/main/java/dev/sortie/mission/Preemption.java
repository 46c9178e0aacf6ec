package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.engine.Interruption;
import dev.sortie.engine.Interruptions;
import dev.sortie.mission.MissionStage.Event;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.model.Command;
import dev.sortie.model.OnPreempt;
import org.jspecify.annotations.Nullable;

/**
 * How a mission gives its robot up and gets it back. Its robot's queue calls this, never from within a mission's step.
 */
public final class Preemption {
    private static final String MOVED =
            "Another mission has moved the robot, so it is no longer where this tree left it. Resume or cancel the mission.";

    private static final String MOVED_IN_CLEANUP =
            "Another mission has moved the robot in the middle of a clean-up. Resume the mission to finish that from here, or force a cancel.";

    private final MissionLifecycle lifecycle;
    private final TreeRunner runner;
    private final Endings endings;
    private final MissionReporter reporter;
    private final Runnable reconcile;

    Preemption(
            MissionLifecycle lifecycle,
            TreeRunner runner,
            Endings endings,
            MissionReporter reporter,
            Runnable reconcile) {
        this.lifecycle = lifecycle;
        this.runner = runner;
        this.endings = endings;
        this.reporter = reporter;
        this.reconcile = reconcile;
    }

    /** Whether only a mission with {@code overrideHold} may take its robot. */
    public boolean keepsRobot() {
        return lifecycle.keepsRobot();
    }

    public boolean hasMoved() {
        return lifecycle.flags().moved();
    }

    /**
     * Asks for the robot. Returns true if the mission has given it up. Otherwise it is finishing an
     * {@code Uninterruptible} or its clean-ups, and tells its robot when to ask again.
     */
    public boolean askForRobot() {
        return giveUpRobot(lifecycle.isStopped());
    }

    /**
     * After a crash, two missions may each take themselves to have the robot. The older one then gives it up at once.
     */
    public void handOverAtOnce() {
        if (!lifecycle.stage().isPreempted() && !lifecycle.stage().isClosing()) {
            giveUpRobot(true);
        }
    }

    /** Another mission has moved the robot since this one gave it up. */
    public void noteDisplaced() {
        if (lifecycle.stage().isPreempted() && !lifecycle.flags().displaced()) {
            lifecycle.setDisplaced(true);
            reporter.treeChanged();
        }
    }

    /**
     * Nobody asks for the robot any more. A mission that has not yet given it up goes on, unless it would have to start
     * over although a hold keeps missions back, as after its clean-up has failed.
     */
    public void withdrawRequest(boolean keptBack) {
        if (keptBack
                && lifecycle.stage() == MissionStage.YIELDING
                && runner.tree().restarts()) {
            giveUpRobot(false);
        } else if (lifecycle.stage() == MissionStage.YIELDING
                || (lifecycle.stage() == MissionStage.RUNNING && isInterrupted())) {
            proceed();
        }
    }

    /** The mission that had the robot has ended. */
    public void giveBack() {
        OnPreempt choice = reporter.summary().onPreempt();
        if (lifecycle.flags().displaced() && runner.ticks() > 0 && choice != OnPreempt.RESUME) {
            if (runner.tree().isCleaningUp()) {
                lifecycle.askOperator(MOVED_IN_CLEANUP);
            } else if (!runner.tree().restarts()
                    && lifecycle.stage() == MissionStage.PREEMPTED
                    && choice == OnPreempt.ASK) {
                lifecycle.askOperator(MOVED);
            }
        }
        lifecycle.setDisplaced(false);
        proceed();
    }

    @CanIgnoreReturnValue
    private boolean giveUpRobot(boolean atOnce) {
        if (lifecycle.allows(Event.YIELD)) {
            lifecycle.apply(Event.YIELD);
        }
        if (lifecycle.stage() == MissionStage.YIELDING) {
            if (mode() == Interruptions.Mode.ACTIVE
                    && (atOnce
                            || requireNonNull(runner.tree().interruptionState()).wanted() == null)) {
                runner.interrupt(atOnce ? Interruption.PREEMPT_AT_ONCE : Interruption.PREEMPT);
            }
            if (runner.tree().isDecided()) {
                // A cancel that was waiting has been carried out.
                endings.end(Ending.CANCELED);
            } else if ((atOnce || runner.tree().hasGivenWay())
                    && !runner.tree().restarts()
                    && reporter.summary().onPreempt() == OnPreempt.CANCEL) {
                reporter.commandGiven(Command.CANCEL.verb(), "onPreempt");
                endings.end(Ending.CANCELED);
            }
        }
        if (lifecycle.allows(Event.HAND_OVER)
                && (atOnce
                        || (lifecycle.stage() == MissionStage.YIELDING
                                && runner.tree().hasGivenWay()))) {
            lifecycle.apply(Event.HAND_OVER);
            reporter.treeChanged();
        }
        reconcile.run();
        return lifecycle.stage().isPreempted();
    }

    private void proceed() {
        if (lifecycle.allows(Event.REGAIN_ROBOT)) {
            lifecycle.apply(Event.REGAIN_ROBOT);
        }
        if (isInterrupted()) {
            runner.interrupt(Interruption.PROCEED);
        }
        reporter.treeChanged();
        reconcile.run();
    }

    private boolean isInterrupted() {
        Interruptions interruptions = runner.tree().interruptionState();
        return interruptions != null
                && (interruptions.wanted() == Interruption.PREEMPT
                        || mode() == Interruptions.Mode.SUSPENDED
                        || runner.tree().restarts());
    }

    private Interruptions.@Nullable Mode mode() {
        Interruptions interruptions = runner.tree().interruptionState();
        return interruptions == null ? null : interruptions.mode();
    }
}
