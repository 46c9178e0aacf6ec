package dev.sortie.model;

/** The answer to a submission. {@code repeated} says that an earlier request with the same key made the mission. */
public record Submitted(MissionView mission, boolean repeated) {}
