package dev.sortie.store;

import org.jspecify.annotations.Nullable;

/**
 * A mission as it is stored.
 *
 * @param id sorts by the time of submission
 * @param endedAt the wall time, or null while the mission is not final
 * @param recipe the hash of what its tree is made from
 */
public record MissionRow(
        String id,
        int shard,
        @Nullable String robot,
        String state,
        @Nullable Long endedAt,
        String recipe,
        String summary,
        String checkpoint) {}
