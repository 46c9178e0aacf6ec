package dev.sortie.schedule;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What became of one time of a schedule, or of several in a row that an outage or overload took. It is stored in this
 * form too.
 *
 * @param until the last of several times
 * @param times how many there are. Counting stops at about a thousand
 * @param mission null if it was skipped
 * @param skipped why, or null if it fired
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ScheduleRun(
        Instant time,
        @Nullable Instant until,
        int times,
        @Nullable String mission,
        @Nullable SkipReason skipped,
        @Nullable String detail) {
    private static final int MAX_DETAIL_LENGTH = 300;

    public enum SkipReason {
        /** The schedule's last mission has not ended. */
        @JsonProperty("unfinished")
        UNFINISHED,
        /** Sortie or its store was down. */
        @JsonProperty("outage")
        OUTAGE,
        /** The schedule or its robot is held after a failure, an outage or a restore. */
        @JsonProperty("hold")
        HOLD,
        @JsonProperty("refused")
        REFUSED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    ScheduleRun because(SkipReason reason, String why) {
        return new ScheduleRun(time, until, times, null, reason, why);
    }

    static ScheduleRun fired(Instant time, String mission) {
        return new ScheduleRun(time, null, 1, mission, null, null);
    }

    static ScheduleRun skip(Instant time, SkipReason reason, String detail) {
        return new ScheduleRun(time, null, 1, null, reason, StringUtils.abbreviate(detail, MAX_DETAIL_LENGTH));
    }
}
