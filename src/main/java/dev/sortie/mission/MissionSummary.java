package dev.sortie.mission;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.engine.Failure;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A mission in a list or a {@code state} event. It is stored in this form too.
 *
 * @param error why it FAILED
 * @param finalEventId the id of its last event, once it is final
 */
public record MissionSummary(
        String id,
        String name,
        @Nullable String robot,
        MissionState state,
        @Nullable Wait waitingFor,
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

    MissionSummary in(MissionState now, @Nullable Wait waiting, @Nullable Instant started) {
        return new MissionSummary(
                id,
                name,
                robot,
                now,
                waiting,
                null,
                tickPeriodMs,
                priority,
                preempt,
                timeoutMs,
                libraryTree,
                createdBy,
                createdAt,
                started,
                null,
                null);
    }

    MissionSummary ended(Ending ending, Instant at, long eventId) {
        return new MissionSummary(
                id,
                name,
                robot,
                ending.state(),
                null,
                ending.error(),
                tickPeriodMs,
                priority,
                preempt,
                timeoutMs,
                libraryTree,
                createdBy,
                createdAt,
                startedAt,
                at,
                eventId);
    }
}
