package dev.sortie.schedule;

import org.jspecify.annotations.Nullable;

/** The data of a {@code schedule} event. It has no {@code run} if the schedule was put or deleted. */
public record ScheduleChange(String name, @Nullable ScheduleRun run, boolean deleted) {}
