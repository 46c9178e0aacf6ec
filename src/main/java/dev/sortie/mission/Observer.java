package dev.sortie.mission;

import dev.sortie.robot.Report;
import org.jspecify.annotations.Nullable;

/** Hears what is worth measuring. Called on tick loops and on the journal's thread, so it must be quick. */
public interface Observer {
    Observer NONE = new Observer() {};

    /** Null stands for not being in this process. */
    default void missionMoved(@Nullable MissionState from, @Nullable MissionState to) {}

    default void leftQueue(long waitedMillis) {}

    default void actionEnded(String type, Report.ActionState state, long millis) {}

    default void committed(int writes, long nanos) {}

    default void commitFailed() {}
}
