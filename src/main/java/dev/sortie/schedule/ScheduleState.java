package dev.sortie.schedule;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * A schedule and how far it has got. The names in here are part of the stored format.
 *
 * @param through each time up to this one has fired, was skipped or is pending
 * @param pending a time whose mission may have been submitted
 * @param staleBefore times before this never fire, as a long outage, a restore or a change of the times came since
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ScheduleState(
        ScheduleDefinition definition,
        Instant through,
        @Nullable Instant pending,
        Instant staleBefore,
        Runs runs) {
    /**
     * What became of its times.
     *
     * @param latest newest first
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Runs(
            long fired,
            long skipped,
            @Nullable String lastMission,
            @Nullable ScheduleRun lastSkip,
            List<ScheduleRun> latest) {
        private static final int KEPT = 20;

        Runs with(ScheduleRun run) {
            List<ScheduleRun> more =
                    Stream.concat(Stream.of(run), latest.stream()).limit(KEPT).toList();
            return run.mission() != null
                    ? new Runs(fired + 1, skipped, run.mission(), lastSkip, more)
                    : new Runs(fired, skipped + run.times(), lastMission, run, more);
        }
    }

    static ScheduleState of(ScheduleDefinition definition, Instant now) {
        return new ScheduleState(definition, now, null, Instant.EPOCH, new Runs(0, 0, null, null, List.of()));
    }

    /** Other times begin now, and end the pending one. With the same ones, a time that is due stays due. */
    ScheduleState redefined(ScheduleDefinition other, Instant now) {
        return other.hasTimesOf(definition)
                ? new ScheduleState(other, through, pending, staleBefore, runs)
                : new ScheduleState(
                        other, ObjectUtils.max(through, now), pending, ObjectUtils.max(staleBefore, now), runs);
    }

    ScheduleState staleBefore(Instant time) {
        return new ScheduleState(definition, through, pending, time, runs);
    }

    ScheduleState advanced(Instant to, @Nullable Instant nowPending, List<ScheduleRun> decided) {
        Runs all = runs;
        for (ScheduleRun run : decided) {
            all = all.with(run);
        }
        return new ScheduleState(definition, to, nowPending, staleBefore, all);
    }
}
