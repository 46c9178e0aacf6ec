package dev.sortie.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.common.Refusal;
import dev.sortie.schedule.ScheduleDefinition;
import dev.sortie.schedule.ScheduleRun;
import dev.sortie.schedule.ScheduleState;
import dev.sortie.tree.Diagnostic;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * A schedule as users see it.
 *
 * @param by who put it
 * @param next its next time, or null if it has none
 * @param fired how many of its times have
 * @param runs the latest, newest first. Not in a list
 * @param mission as it was put. Not in a list
 * @param diagnostics in the answer to a PUT: the warnings for its mission
 */
record ScheduleView(
        String name,
        String cron,
        String zone,
        String by,
        @Nullable Instant next,
        long fired,
        long skipped,
        @Nullable String lastMission,
        @Nullable ScheduleRun lastSkip,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<ScheduleRun> runs,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Schema(implementation = MissionRequest.class) @Nullable
        Object mission,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Diagnostic> diagnostics) {

    /** Without a mission, it is the short form for a list. */
    static ScheduleView of(ScheduleState state, @Nullable Object mission, @Nullable List<Diagnostic> warnings) {
        ScheduleDefinition definition = state.definition();
        ScheduleState.Runs runs = state.runs();
        return new ScheduleView(
                definition.name(),
                definition.cron(),
                definition.zone(),
                definition.by(),
                next(state),
                runs.fired(),
                runs.skipped(),
                runs.lastMission(),
                runs.lastSkip(),
                mission == null ? null : runs.latest(),
                mission,
                warnings);
    }

    /** A zone may be unknown to this process's Java, and that must not hide the other schedules. */
    private static @Nullable Instant next(ScheduleState state) {
        try {
            return state.definition().timetable().after(ObjectUtils.max(Instant.now(), state.through()));
        } catch (Refusal unreadable) {
            return null;
        }
    }
}
