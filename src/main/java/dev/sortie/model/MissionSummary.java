package dev.sortie.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.engine.Failure;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A mission in a list or a {@code state} event. It is stored in this form too.
 *
 * @param waitingReason a sentence for an operator, where {@code waitingFor} does not say enough
 * @param error why it FAILED
 * @param finalEventId the id of its last event, once it is final
 */
public record MissionSummary(
        String id,
        String name,
        @Nullable String robot,
        MissionState state,
        @Nullable Wait waitingFor,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String waitingReason,
        @Nullable Failure error,
        int tickPeriodMs,
        int priority,
        boolean preempt,
        @Nullable Long timeoutMs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable LibraryTree libraryTree,
        String createdBy,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long finalEventId) {

    /** A mission without a robot has no queue to wait in, so it runs from the start. */
    public static MissionSummary submitted(String id, String name, Submission submission, Instant now) {
        boolean queued = submission.robot() != null;
        return new MissionSummary(
                id,
                name,
                submission.robot(),
                queued ? MissionState.QUEUED : MissionState.RUNNING,
                queued ? Wait.ROBOT : null,
                null,
                null,
                submission.tickPeriodMs(),
                submission.priority(),
                submission.preempt(),
                submission.timeoutMs(),
                submission.libraryTree(),
                submission.by(),
                now,
                queued ? null : now,
                null,
                null);
    }

    public MissionSummary in(
            MissionState now, @Nullable Wait waiting, @Nullable String reason, @Nullable Instant started) {
        return with(now, waiting, reason, null, started, null, null);
    }

    public MissionSummary ended(MissionState outcome, @Nullable Failure cause, Instant at, long eventId) {
        return with(outcome, null, null, cause, startedAt, at, eventId);
    }

    private MissionSummary with(
            MissionState now,
            @Nullable Wait waiting,
            @Nullable String reason,
            @Nullable Failure cause,
            @Nullable Instant started,
            @Nullable Instant ended,
            @Nullable Long eventId) {
        return new MissionSummary(
                id,
                name,
                robot,
                now,
                waiting,
                reason,
                cause,
                tickPeriodMs,
                priority,
                preempt,
                timeoutMs,
                libraryTree,
                createdBy,
                createdAt,
                started,
                ended,
                eventId);
    }
}
