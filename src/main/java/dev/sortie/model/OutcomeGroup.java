package dev.sortie.model;

import org.jspecify.annotations.Nullable;

/**
 * How the missions of one tree, robot or failed node ended.
 *
 * @param key null for the missions that have none
 * @param medianMs of the time from start to end; null if none of them started
 * @param p95Ms the shortest of those times that 95% of them do not pass
 */
public record OutcomeGroup(
        @Nullable String key,
        long succeeded,
        long failed,
        long canceled,
        @Nullable Long medianMs,
        @Nullable Long p95Ms) {}
