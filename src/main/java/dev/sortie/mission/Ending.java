package dev.sortie.mission;

import dev.sortie.engine.Failure;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The final state that a mission takes once its actions have stopped. */
record Ending(MissionState state, @Nullable Failure error) {
    static final Ending SUCCEEDED = new Ending(MissionState.SUCCEEDED, null);
    static final Ending CANCELED = new Ending(MissionState.CANCELED, null);

    static Ending failed(Failure error) {
        return new Ending(MissionState.FAILED, error);
    }

    static Ending failed(Failure.Kind kind, String message) {
        return failed(Failure.of(kind, message));
    }

    /** This ending after the robot let the mission down. An earlier failure stays the first cause. */
    Ending spoiledBy(Failure fault) {
        return failed(
                error == null
                        ? fault
                        : new Failure(
                                error.kind(),
                                StringUtils.stripEnd(error.message(), ".") + ". " + fault.message(),
                                error.node(),
                                error.nodeId(),
                                error.file(),
                                error.line()));
    }
}
