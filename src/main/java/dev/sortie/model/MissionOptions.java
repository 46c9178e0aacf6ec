package dev.sortie.model;

import dev.sortie.common.Labels;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a mission is labelled, given a robot, interrupted and held back.
 *
 * @param cleanupTimeoutMs the most time for its clean-ups after a cancel, an error or a timeout
 * @param startBy it fails if it has not started by then
 * @param overrideHold whether it runs under any hold
 * @param retryOf the failed mission that it goes on from
 * @param pool the robots that may take it, if it names none
 * @param idle whether it is its robot's idle tree, which gives way to any other mission
 */
public record MissionOptions(
        long cleanupTimeoutMs,
        OnPreempt onPreempt,
        @Nullable Instant startBy,
        boolean overrideHold,
        @Nullable String retryOf,
        Map<String, String> labels,
        @Nullable PoolRule pool,
        Boolean idle) {
    public static final MissionOptions DEFAULT = new MissionOptions(300_000, OnPreempt.ASK, null, false, null);

    public static final MissionOptions IDLE =
            new MissionOptions(DEFAULT.cleanupTimeoutMs, OnPreempt.CANCEL, null, false, null, Map.of(), null, true);

    public MissionOptions {
        labels = Labels.of(labels);
        idle = Boolean.TRUE.equals(idle);
    }

    public MissionOptions(
            long cleanupTimeoutMs,
            OnPreempt onPreempt,
            @Nullable Instant startBy,
            boolean overrideHold,
            @Nullable String retryOf) {
        this(cleanupTimeoutMs, onPreempt, startBy, overrideHold, retryOf, Map.of(), null, false);
    }

    public MissionOptions with(Map<String, String> otherLabels, @Nullable PoolRule otherPool) {
        return new MissionOptions(
                cleanupTimeoutMs, onPreempt, startBy, overrideHold, retryOf, otherLabels, otherPool, idle);
    }
}
