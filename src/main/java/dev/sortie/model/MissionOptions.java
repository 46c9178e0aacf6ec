package dev.sortie.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a mission may be interrupted and held back.
 *
 * @param cleanupTimeoutMs the most time for its clean-ups after a cancel, an error or a timeout
 * @param startBy it fails if it has not started by then
 * @param overrideHold whether it runs under any hold
 * @param retryOf the failed mission that it goes on from
 */
public record MissionOptions(
        long cleanupTimeoutMs,
        OnPreempt onPreempt,
        @Nullable Instant startBy,
        boolean overrideHold,
        @Nullable String retryOf) {
    public static final MissionOptions DEFAULT = new MissionOptions(300_000, OnPreempt.ASK, null, false, null);
}
