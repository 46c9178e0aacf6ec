package dev.sortie.mission;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Failure;
import dev.sortie.mission.MissionStage.Event;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.Wait;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A mission's stage and outcome, which commands they allow, and what users are shown of them. It has no side effects. */
final class MissionLifecycle {
    /**
     * What a mission may be waiting for outside itself. A mission without a robot is never offline or blocked.
     *
     * @param turn what keeps it from its robot while it is queued or preempted
     */
    record Surroundings(
            boolean robotOffline,
            boolean robotBlocked,
            boolean cancelUnconfirmed,
            boolean questionOpen,
            @Nullable Wait turn) {}

    private MissionStage stage;

    /** The last stage before ENDING. A mission that succeeds or fails goes on showing it until its actions are over. */
    private MissionStage lastActive;

    private @Nullable Instant startedAt;
    private @Nullable Ending ending;

    /** It goes on showing CANCELING, also if the robot's silence turns its outcome into a failure. */
    private boolean canceled;

    /** Why an operator must resume the mission before it moves its robot again. Until it would, it may run on. */
    private @Nullable String pauseReason;

    MissionLifecycle(@Nullable Instant startedAt, boolean paused, boolean preempted, @Nullable Ending ending) {
        this.startedAt = startedAt;
        stage = startedAt == null ? MissionStage.QUEUED : MissionStage.RUNNING;
        lastActive = stage;
        if (paused) {
            apply(Event.PAUSE);
        }
        if (preempted) {
            apply(Event.PREEMPT);
        }
        if (ending != null) {
            end(ending);
        }
    }

    MissionStage stage() {
        return stage;
    }

    MissionStage lastActive() {
        return lastActive;
    }

    @Nullable
    Instant startedAt() {
        return startedAt;
    }

    /** Null until the stage is ENDING. */
    @Nullable
    Ending ending() {
        return ending;
    }

    boolean allows(Event event) {
        return MissionStage.TRANSITIONS.allows(stage, event);
    }

    void apply(Event event) {
        stage = MissionStage.TRANSITIONS.next(stage, event);
        if (event == Event.RESUME) {
            pauseReason = null;
        }
        if (allows(Event.END)) {
            lastActive = stage;
        }
    }

    void start(Instant now) {
        apply(Event.START);
        startedAt = now;
    }

    void end(Ending outcome) {
        apply(Event.END);
        ending = outcome;
        canceled = outcome.state() == MissionState.CANCELED;
    }

    @Nullable
    String pauseReason() {
        return pauseReason;
    }

    void setPauseReason(@Nullable String reason) {
        pauseReason = reason;
    }

    /** The reason to show beside {@link #waitingFor}. */
    @Nullable
    String waitingReason() {
        return stage.isPaused() ? pauseReason : null;
    }

    /** Makes the outcome a failure, also if another one was decided already. */
    void fail(Failure fault) {
        if (ending == null) {
            end(Ending.failed(fault));
        } else {
            ending = ending.withFault(fault);
        }
    }

    /** Whether a command would change anything. Throws {@link Refusal} unless it would, or it is a harmless repeat. */
    boolean isChangedBy(Command command) {
        if (allows(eventOf(command))) {
            return true;
        }
        if (ending != null && !(command == Command.CANCEL && state() == MissionState.CANCELING)) {
            throw Refusal.conflict(
                    "The mission is ending as " + ending.state() + ", so there is nothing to " + command.verb() + ".");
        }
        if (stage == MissionStage.QUEUED) {
            throw Refusal.conflict("The mission is QUEUED. It can only be canceled.");
        }
        if (stage == MissionStage.PREEMPTED) {
            throw Refusal.conflict("The mission is preempted, and resumes by itself when the other one ends.");
        }
        return false;
    }

    static Event eventOf(Command command) {
        return switch (command) {
            case CANCEL -> Event.END;
            case PAUSE -> Event.PAUSE;
            case RESUME -> Event.RESUME;
        };
    }

    void requireOpenForInput() {
        if (ending != null) {
            throw Refusal.conflict("The mission is ending as " + ending.state() + ", and takes no more input.");
        }
    }

    /** The state that users see. It is never a final one, as that is shown only once it is on disk. */
    MissionState state() {
        if (canceled) {
            return MissionState.CANCELING;
        }
        return switch (lastActive) {
            case QUEUED -> MissionState.QUEUED;
            case RUNNING -> MissionState.RUNNING;
            default -> MissionState.PAUSED;
        };
    }

    @Nullable
    Wait waitingFor(Surroundings around) {
        boolean running = stage == MissionStage.RUNNING;
        boolean stopping = !running && around.cancelUnconfirmed();
        if ((running || stopping) && around.robotOffline()) {
            return Wait.LINK;
        }
        if (stopping || (running && around.robotBlocked())) {
            return Wait.CANCEL;
        }
        return switch (stage) {
            case QUEUED, PREEMPTED, PAUSED_AND_PREEMPTED -> around.turn();
            case RUNNING, PAUSED -> around.questionOpen() || waitingReason() != null ? Wait.OPERATOR : null;
            case ENDING, ENDED -> null;
        };
    }
}
