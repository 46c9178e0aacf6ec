package dev.sortie.model;

import dev.sortie.robot.RobotLocation;
import org.jspecify.annotations.Nullable;

/**
 * What tells one machine from another.
 *
 * @param heard whether the robot has reported, so that a missing {@code bootId} means that it gives none
 * @param epoch the one with which a probe got the report, or 0. The robot refuses lower ones from then on
 */
public record RobotIdentity(
        RobotLocation location, boolean heard, @Nullable String bootId, long epoch) {
    public RobotIdentity(RobotLocation location, boolean heard, @Nullable String bootId) {
        this(location, heard, bootId, 0);
    }
}
