package dev.sortie.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.common.Labels;
import dev.sortie.engine.Failure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mission in a list or a {@code state} event. It is stored in this form too.
 *
 * @param robot null for a mission that needs none, and for one that waits in a pool
 * @param pool stays when a robot has been chosen
 * @param idle whether it is its robot's idle tree
 * @param waitingReason a sentence for an operator, where {@code waitingFor} does not say enough
 * @param error why it FAILED, or what went wrong while it was being CANCELED
 * @param libraryTrees every library version that it uses: its own tree, and those it takes subtrees or declarations from
 * @param finalEventId the id of its last event, once it is final
 */
public record MissionSummary(
        String id,
        String name,
        @Nullable String robot,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable PoolRule pool,
        Map<String, String> labels,
        Boolean idle,
        MissionState state,
        @Nullable Wait waitingFor,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String waitingReason,
        @Nullable Failure error,
        int tickPeriodMs,
        int priority,
        boolean preempt,
        @Nullable Long timeoutMs,
        Long cleanupTimeoutMs,
        OnPreempt onPreempt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant startBy,
        Boolean overrideHold,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String retryOf,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable LibraryTree libraryTree,
        List<LibraryTree> libraryTrees,
        String createdBy,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long finalEventId) {

    /** A mission that 0.1.0 stored has no options. It was promised that it resumes after a preemption. */
    public MissionSummary {
        cleanupTimeoutMs =
                cleanupTimeoutMs != null ? cleanupTimeoutMs : Long.valueOf(MissionOptions.DEFAULT.cleanupTimeoutMs());
        onPreempt = onPreempt != null ? onPreempt : OnPreempt.RESUME;
        overrideHold = Boolean.TRUE.equals(overrideHold);
        libraryTrees = List.copyOf(
                libraryTrees != null
                        ? libraryTrees
                        : Stream.ofNullable(libraryTree).toList());
        labels = Labels.of(labels);
        idle = Boolean.TRUE.equals(idle);
    }

    /** A mission without a robot has no queue to wait in, so it runs from the start. */
    public static MissionSummary submitted(String id, String name, Submission submission, Instant now) {
        MissionOptions options = submission.options();
        boolean queued = submission.robot() != null || options.pool() != null;
        return new MissionSummary(
                id,
                name,
                submission.robot(),
                options.pool(),
                options.labels(),
                options.idle(),
                queued ? MissionState.QUEUED : MissionState.RUNNING,
                queued ? Wait.ROBOT : null,
                null,
                null,
                submission.tickPeriodMs(),
                submission.priority(),
                submission.preempt(),
                submission.timeoutMs(),
                options.cleanupTimeoutMs(),
                options.onPreempt(),
                options.startBy(),
                options.overrideHold(),
                options.retryOf(),
                submission.libraryTree(),
                submission.libraryTrees(),
                submission.by(),
                now,
                queued ? null : now,
                null,
                null);
    }

    public MissionSummary in(
            MissionState now, @Nullable Wait waiting, @Nullable String reason, @Nullable Instant started) {
        return with(now, waiting, reason, null, libraryTree, libraryTrees, started, null, null);
    }

    public MissionSummary ended(MissionState outcome, @Nullable Failure cause, Instant at, long eventId) {
        return with(outcome, null, null, cause, libraryTree, libraryTrees, startedAt, at, eventId);
    }

    /** After it was given another tree. */
    public MissionSummary withTree(@Nullable LibraryTree tree, List<LibraryTree> trees) {
        return with(state, waitingFor, waitingReason, error, tree, trees, startedAt, endedAt, finalEventId);
    }

    /** While it is queued, for another robot or pool or at another priority. */
    public MissionSummary placed(@Nullable String otherRobot, @Nullable PoolRule otherPool, int otherPriority) {
        return new MissionSummary(
                id,
                name,
                otherRobot,
                otherPool,
                labels,
                idle,
                state,
                Wait.ROBOT,
                null,
                error,
                tickPeriodMs,
                otherPriority,
                preempt,
                timeoutMs,
                cleanupTimeoutMs,
                onPreempt,
                startBy,
                overrideHold,
                retryOf,
                libraryTree,
                libraryTrees,
                createdBy,
                createdAt,
                startedAt,
                endedAt,
                finalEventId);
    }

    /** Whether it belongs to a pool and has yet to begin, whether or not a robot has been chosen. */
    public boolean awaitsPool() {
        return pool != null && startedAt == null;
    }

    private MissionSummary with(
            MissionState now,
            @Nullable Wait waiting,
            @Nullable String reason,
            @Nullable Failure cause,
            @Nullable LibraryTree tree,
            List<LibraryTree> trees,
            @Nullable Instant started,
            @Nullable Instant ended,
            @Nullable Long eventId) {
        return new MissionSummary(
                id,
                name,
                robot,
                pool,
                labels,
                idle,
                now,
                waiting,
                reason,
                cause,
                tickPeriodMs,
                priority,
                preempt,
                timeoutMs,
                cleanupTimeoutMs,
                onPreempt,
                startBy,
                overrideHold,
                retryOf,
                tree,
                trees,
                createdBy,
                createdAt,
                started,
                ended,
                eventId);
    }
}
