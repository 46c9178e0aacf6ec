package dev.sortie.robot.session;

import org.jspecify.annotations.Nullable;

/** Finds out whether a robot is a machine that is already driven under another id. */
public interface DuplicateCheck {
    /** Notes a robot's first report on a connection. Returns the other id if its boot id shows one, or else null. */
    @Nullable
    String duplicateByBootId(String robot, @Nullable String bootId, long epoch);

    /** The other id if an action that the robot reports as running belongs to that one, or else null. */
    @Nullable
    String duplicateByAction(String robot, String action, long epoch);

    /** The highest epoch that this service has shown the robot other than through its own session, or 0. */
    long leastEpoch(String robot);
}
