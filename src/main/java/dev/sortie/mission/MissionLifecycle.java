package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Failure;
import dev.sortie.mission.MissionStage.Event;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.Wait;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A mission's stage, pause and outcome, which commands they allow, and what users are shown of them. It has no side
 * effects.
 */
final class MissionLifecycle {
    /**
     * What a mission may be waiting for outside itself. A mission without a robot is never offline, blocked or held.
     *
     * @param turn what keeps it from its robot while it is queued or preempted
     * @param inTree what its tree waits for while it is ticked
     */
    record Surroundings(
            boolean robotOffline,
            boolean robotBlocked,
            boolean cancelUnconfirmed,
            boolean questionOpen,
            @Nullable Wait turn,
            @Nullable Wait inTree) {}

    private MissionStage stage;
    private @Nullable Instant startedAt;
    private @Nullable Ending ending;
    private boolean paused;
    private boolean held;

    /** Whether another mission has its robot. Once the mission is closing, this keeps its last value. */
    private boolean preempted;

    /** A cancel was given. It may be waiting for an {@code Uninterruptible}, or have been turned into a failure. */
    private boolean canceled;

    private Checkpoint.Flags flags;

    MissionLifecycle(
            @Nullable Instant startedAt,
            boolean paused,
            boolean preempted,
            @Nullable Ending ending,
            Checkpoint.Flags flags) {
        this.startedAt = startedAt;
        this.paused = paused;
        this.preempted = preempted;
        this.flags = flags;
        stage = startedAt == null ? MissionStage.QUEUED : preempted ? MissionStage.PREEMPTED : MissionStage.RUNNING;
        if (ending != null) {
            end(ending);
        }
    }

    MissionStage stage() {
        return stage;
    }

    @Nullable
    Instant startedAt() {
        return startedAt;
    }

    /** Null until the outcome is decided. */
    @Nullable
    Ending ending() {
        return ending;
    }

    Checkpoint.Flags flags() {
        return flags;
    }

    boolean isPaused() {
        return paused;
    }

    boolean wasPreempted() {
        return preempted;
    }

    /** Whether a pause or a hold keeps its tree from being ticked. */
    boolean isStopped() {
        return paused || held;
    }

    /** Whether its tree is to be ticked, as long as its robot is online. */
    boolean isRunning() {
        return stage.ticks() && !isStopped();
    }

    /**
     * Whether it was paused by an operator, or may have been. Only {@code overrideHold} takes such a mission's robot.
     */
    boolean keepsRobot() {
        return paused && !flags.asking();
    }

    boolean allows(Event event) {
        return MissionStage.TRANSITIONS.allows(stage, event);
    }

    void apply(Event event) {
        stage = MissionStage.TRANSITIONS.next(stage, event);
        preempted = stage.isClosing() ? preempted : stage.isPreempted();
    }

    void start(Instant now) {
        apply(Event.START);
        startedAt = now;
    }

    void setHeld(boolean isHeld) {
        held = isHeld;
    }

    /** Returns false if it is paused already, or has nothing left to pause. */
    @CanIgnoreReturnValue
    boolean pause() {
        boolean possible = !keepsRobot() && stage != MissionStage.QUEUED && !stage.isClosing();
        if (possible) {
            paused = true;
            setPauseReason(flags.pauseReason(), false);
        }
        return possible;
    }

    /** Pauses it until an operator decides, unless one has paused it already. */
    void askOperator(String reason) {
        setPauseReason(reason, !keepsRobot());
        paused = true;
    }

    void resume() {
        paused = false;
        setPauseReason(null, false);
    }

    /** It keeps running for now, but is paused before its next action would start. */
    void requireResume(String reason) {
        setPauseReason(reason, false);
    }

    void noteMoved() {
        flags = new Checkpoint.Flags(flags.pauseReason(), flags.asking(), true, flags.displaced());
    }

    void setDisplaced(boolean displaced) {
        flags = new Checkpoint.Flags(flags.pauseReason(), flags.asking(), flags.moved(), displaced);
    }

    /** From now on users see CANCELING, and whatever ends the tree ends the mission as CANCELED. */
    void cancel() {
        canceled = true;
    }

    void end(Ending outcome) {
        apply(Event.END);
        canceled |= outcome.state() == MissionState.CANCELED;
        ending = canceled ? new Ending(MissionState.CANCELED, outcome.error()) : outcome;
    }

    /** Makes the outcome a failure, also if another one was decided already. */
    void fail(Failure fault) {
        if (ending == null) {
            apply(Event.END);
        }
        ending = ending == null ? Ending.failed(fault) : ending.withFault(fault);
    }

    /** Adds to the outcome what has gone wrong since it was decided. */
    void note(Failure trouble) {
        ending = ending == null ? null : ending.withNote(trouble);
    }

    /** Whether a command would change anything. Throws {@link Refusal} unless it would, or it is a harmless repeat. */
    boolean isChangedBy(Command command) {
        if (command.cancels() && canceled) {
            return command == Command.FORCE_CANCEL && !stage.isClosing();
        }
        if (stage.isClosing() || (command == Command.CANCEL && ending != null)) {
            throw Refusal.conflict("The mission is ending as "
                    + requireNonNull(ending).state() + ", so there is nothing to " + command.verb() + "."
                    + (stage.isClosing() ? "" : " A forced cancel stops its clean-ups."));
        }
        if (command.cancels()) {
            return true;
        }
        if (stage == MissionStage.QUEUED) {
            throw Refusal.conflict("The mission is QUEUED, so it cannot be paused or resumed.");
        }
        if (command == Command.RESUME && !paused && (held || stage.isPreempted())) {
            throw Refusal.conflict(
                    held
                            ? "The mission's robot is held. Resume the robot, or the fleet."
                            : "The mission is preempted, and cannot go on before the other one has ended.");
        }
        return command == Command.PAUSE ? !keepsRobot() : paused;
    }

    void requireOpenForInput() {
        if (stage.isClosing()) {
            throw Refusal.conflict(
                    "The mission is ending as " + requireNonNull(ending).state() + ", and takes no more input.");
        }
    }

    /** The state that users see. It is never a final one, as that is shown only once it is on disk. */
    MissionState state() {
        if (canceled) {
            return MissionState.CANCELING;
        }
        if (startedAt == null) {
            return MissionState.QUEUED;
        }
        return isStopped() || preempted ? MissionState.PAUSED : MissionState.RUNNING;
    }

    @Nullable
    Wait waitingFor(Surroundings around) {
        boolean running = isRunning();
        boolean stopping = around.cancelUnconfirmed() && !(running && stage == MissionStage.RUNNING);
        if ((running || stopping) && around.robotOffline()) {
            return Wait.LINK;
        }
        if (stopping || (running && around.robotBlocked())) {
            return Wait.CANCEL;
        }
        if (!stage.ticks()) {
            return stage.isClosing() ? null : around.turn();
        }
        if (held) {
            return Wait.HOLD;
        }
        if (around.questionOpen() || (paused && (canceled || flags.pauseReason() != null))) {
            return Wait.OPERATOR;
        }
        return paused ? null : around.inTree();
    }

    /** The reason to show beside {@link #waitingFor}. */
    @Nullable
    String waitingReason() {
        return paused && !stage.isClosing() ? flags.pauseReason() : null;
    }

    private void setPauseReason(@Nullable String reason, boolean asking) {
        flags = new Checkpoint.Flags(reason, asking, flags.moved(), flags.displaced());
    }
}
