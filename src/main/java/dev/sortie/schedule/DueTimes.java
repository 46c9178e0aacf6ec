package dev.sortie.schedule;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * The times of a schedule that have come. Of several only the latest fires: if an earlier one fired at the same moment,
 * the others would find its mission unfinished.
 *
 * @param missed those that cannot fire, or null
 * @param latest the one that can, or null
 */
record DueTimes(@Nullable ScheduleRun missed, @Nullable Instant latest) {
    private static final int MAX_COUNTED = 1000;

    /** The times after {@code through}, up to {@code now}. Those before {@code oldest} are too late to fire. */
    static DueTimes of(Timetable timetable, Instant through, Instant oldest, Instant now) {
        List<Instant> times = new ArrayList<>();
        for (Instant time = timetable.after(through); time != null && !time.isAfter(now); ) {
            times.add(time);
            boolean enough = times.size() >= MAX_COUNTED && time.isBefore(oldest);
            time = timetable.after(enough ? oldest.minusNanos(1) : time);
        }
        Instant latest =
                times.isEmpty() || times.get(times.size() - 1).isBefore(oldest) ? null : times.remove(times.size() - 1);
        if (times.isEmpty()) {
            return new DueTimes(null, latest);
        }
        Instant last = times.get(times.size() - 1);
        Instant until = times.size() >= MAX_COUNTED ? ObjectUtils.max(last, oldest.minusMillis(1)) : last;
        return new DueTimes(
                new ScheduleRun(
                        times.get(0),
                        times.size() == 1 ? null : until,
                        times.size(),
                        null,
                        ScheduleRun.SkipReason.OUTAGE,
                        Schedule.PASSED_IN_OUTAGE),
                latest);
    }
}
