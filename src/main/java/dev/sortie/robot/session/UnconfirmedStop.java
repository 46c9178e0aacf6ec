package dev.sortie.robot.session;

import org.jspecify.annotations.Nullable;

/**
 * A cancel that is overdue or has outlived its mission, as it is stored with the robot.
 *
 * @param accepted whether the robot is known to have taken the action on
 */
public record UnconfirmedStop(
        String id,
        String type,
        boolean accepted,
        boolean overdue,
        @Nullable String bootId) {}
