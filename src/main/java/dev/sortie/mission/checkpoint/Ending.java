package dev.sortie.mission.checkpoint;

import dev.sortie.engine.Failure;
import dev.sortie.model.MissionState;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The final state that a mission takes once its actions have stopped. */
public record Ending(MissionState state, @Nullable Failure error) {
    public static final Ending SUCCEEDED = new Ending(MissionState.SUCCEEDED, null);
    public static final Ending CANCELED = new Ending(MissionState.CANCELED, null);

    public static Ending failed(Failure error) {
        return new Ending(MissionState.FAILED, error);
    }

    public static Ending failed(Failure.Kind kind, String message) {
        return failed(Failure.of(kind, message));
    }

    /** The failure that this becomes if the robot does not confirm its stop. An earlier failure stays the cause. */
    public Ending withFault(Failure fault) {
        // After a cancel, an earlier error is a clean-up's, and it is not why the mission fails.
        return state == MissionState.CANCELED && error != null
                ? failed(fault).withNote(error)
                : new Ending(MissionState.FAILED, withNote(fault).error);
    }

    /** The same state, with something that went wrong on the way to it. */
    public Ending withNote(Failure note) {
        return new Ending(
                state,
                error == null
                        ? note
                        : new Failure(
                                error.kind(),
                                StringUtils.stripEnd(error.message(), ".") + ". " + note.message(),
                                error.node(),
                                error.nodeId(),
                                error.file(),
                                error.line()));
    }
}
