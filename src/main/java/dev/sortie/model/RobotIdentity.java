package dev.sortie.model;

import dev.sortie.robot.RobotLocation;
import org.jspecify.annotations.Nullable;

/**
 * What tells one machine from another.
 *
 * @param heard whether the robot has reported, so that a missing {@code bootId} means that it gives none
 */
public record RobotIdentity(
        RobotLocation location, boolean heard, @Nullable String bootId) {}
