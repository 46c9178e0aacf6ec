package dev.sortie.model;

/** The answer to putting a robot. {@code created} says that its id was new. */
public record Registered(RobotView robot, boolean created) {}
