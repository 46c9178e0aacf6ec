package dev.sortie.mission;

import dev.sortie.common.Refusal;
import dev.sortie.robot.session.RobotSession;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The few facts that a mission's state follows from, and what they allow. */
final class Standing {
    @Nullable
    Instant startedAt;

    boolean paused;
    boolean preempted;

    @Nullable
    Ending ending;

    Standing(MissionSummary summary, Checkpoint.Progress progress) {
        startedAt = summary.startedAt();
        paused = progress.paused();
        preempted = progress.preempted();
        ending = progress.ending();
    }

    /** Never a final state: that is taken only once it is on disk. */
    MissionState state() {
        if (ending != null && ending.state() == MissionState.CANCELED) {
            return MissionState.CANCELING;
        }
        if (startedAt == null) {
            return MissionState.QUEUED;
        }
        return paused || preempted ? MissionState.PAUSED : MissionState.RUNNING;
    }

    /** Whether the tree is to be ticked, as long as its robot is there. */
    boolean isRunning() {
        return ending == null && state() == MissionState.RUNNING;
    }

    @Nullable
    Wait waitingFor(@Nullable RobotSession robot, Calls calls) {
        boolean stopping = (ending != null || state() == MissionState.PAUSED) && calls.any(MissionView.Phase.CANCELING);
        if (robot != null && (stopping || isRunning())) {
            if (!robot.isOnline()) {
                return Wait.LINK;
            }
            if (stopping || robot.actions().isBlocked()) {
                return Wait.CANCEL;
            }
        }
        if (ending != null) {
            return null;
        }
        if (startedAt == null) {
            return Wait.ROBOT;
        }
        return preempted ? Wait.PREEMPTION : calls.hasQuestion() ? Wait.OPERATOR : null;
    }

    /** False for a repeat. Throws {@link Refusal} where the state forbids the command. */
    boolean isChangedBy(Command command) {
        if (ending != null && !(command == Command.CANCEL && state() == MissionState.CANCELING)) {
            throw Refusal.conflict(
                    "The mission is ending as " + ending.state() + ", so there is nothing to " + command.verb() + ".");
        }
        if (command != Command.CANCEL && startedAt == null) {
            throw Refusal.conflict("The mission is QUEUED. It can only be canceled.");
        }
        if (command == Command.RESUME && preempted && !paused) {
            throw Refusal.conflict("The mission is preempted, and resumes by itself when the other one ends.");
        }
        return command == Command.CANCEL ? ending == null : paused != (command == Command.PAUSE);
    }

    void requireOpenForInput() {
        if (ending != null) {
            throw Refusal.conflict("The mission is ending as " + ending.state() + ", and takes no more input.");
        }
    }
}
