package dev.sortie.mission;

import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.robot.Report;
import org.jspecify.annotations.Nullable;

/** Hears what is worth measuring of missions. It is called on tick loops, so it must be quick. */
public interface MissionObserver {

    /** {@code from} is null when a mission enters this process, and {@code to} when it leaves. */
    default void stateChanged(@Nullable MissionState from, @Nullable MissionState to) {}

    /** Its end is on disk. */
    default void missionEnded(MissionSummary mission) {}

    default void leftQueue(long waitedMillis) {}

    default void actionEnded(String type, Report.ActionState state, long millis) {}

    /** A mission of a pool is given to a robot. */
    default void assigned() {}

    /** Its robot could not begin it after all. */
    default void returnedToPool() {}
}
