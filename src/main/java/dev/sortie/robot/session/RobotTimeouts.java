package dev.sortie.robot.session;

/**
 * How long a robot is waited for.
 *
 * @param linkMillis for a lost link, and for a start that the robot neither accepts nor refuses
 * @param cancelMillis for a cancel to be confirmed, while the link is up
 */
public record RobotTimeouts(long linkMillis, long cancelMillis) {}
