package dev.sortie.schedule;

import dev.sortie.common.Refusal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.support.CronExpression;

/** A cron expression in local time. Spring's {@link CronExpression} reads it, and where that differs from a crontab, the crontab counts. */
final class Cron {
    private static final int MAX_LENGTH = 500;
    private static final int MINUTE = 1;
    private static final int HOUR = 2;
    private static final int DAY_OF_MONTH = 3;
    private static final int DAY_OF_WEEK = 5;
    private static final Set<String> ANY_DAY = Set.of("*", "?", "*/1");
    private static final Map<String, String> SHORTHANDS = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * SUN",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");

    private final List<String> fields;

    /** A time counts if any of them has it. */
    private final List<CronExpression> alternatives;

    /** Throws {@link Refusal} if it cannot be read. */
    Cron(String expression) {
        fields = new ArrayList<>(
                List.of(StringUtils.split(SHORTHANDS.getOrDefault(expression.toLowerCase(Locale.ROOT), expression))));
        boolean isCrontab = fields.size() == 5;
        if (isCrontab) {
            fields.add(0, "0");
        }
        if (fields.size() != 6 || expression.length() > MAX_LENGTH) {
            throw Refusal.invalid(
                    "'cron' must have five fields (minute, hour, day, month, day of the week), or six with"
                            + " the second first, and at most " + MAX_LENGTH
                            + " characters. It can also be a name such as @daily.");
        }
        String days = fields.get(DAY_OF_MONTH);
        String weekdays = fields.get(DAY_OF_WEEK);
        if (ANY_DAY.contains(days) || ANY_DAY.contains(weekdays)) {
            alternatives = List.of(on(days, weekdays));
        } else if (isCrontab && !days.contains("*") && !weekdays.contains("*")) {
            alternatives = List.of(on(days, "*"), on("*", weekdays));
        } else {
            throw Refusal.invalid(
                    "'cron' has both a day of the month and a day of the week. With six fields, or with a *"
                            + " in one of the two, some crons then run on either and others only on both, so give one."
                            + " MON#1 is the first Monday of a month.");
        }
    }

    /** The first time after this one, or null if there is none. */
    @Nullable
    LocalDateTime next(LocalDateTime time) {
        return alternatives.stream()
                .map(alternative -> alternative.next(time))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    boolean hasEveryHour() {
        CronExpression hourly = CronExpression.parse("0 0 " + fields.get(HOUR) + " * * *");
        return IntStream.range(0, 24)
                .mapToObj(hour -> LocalDate.EPOCH.atTime(hour, 0))
                .allMatch(hour -> hour.equals(hourly.next(hour.minusNanos(1))));
    }

    boolean stepsThroughMinutes() {
        return StringUtils.containsAny(fields.get(MINUTE), '*', '/');
    }

    private CronExpression on(String days, String weekdays) {
        List<String> changed = new ArrayList<>(fields);
        changed.set(DAY_OF_MONTH, days);
        // Spring would count a step from Monday.
        changed.set(DAY_OF_WEEK, weekdays.replace("*/", "0-6/"));
        try {
            return CronExpression.parse(String.join(" ", changed));
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid("'cron' cannot be read: "
                    + StringUtils.substringBefore(e.getMessage(), " in cron expression") + ".");
        }
    }
}
