package dev.sortie.robot;

/** Where a robot is dialled, in one spelling for all the ways to write its URL that can be told without asking it. */
public record RobotLocation(String host, int port, String path) {}
