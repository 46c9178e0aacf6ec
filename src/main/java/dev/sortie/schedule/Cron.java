package dev.sortie.schedule;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.support.CronExpression;

/**
 * A cron expression in local time. Spring's {@link CronExpression} reads it, and where that differs from a crontab, the
 * crontab counts.
 */
final class Cron {
    private static final int MAX_LENGTH = 500;
    private static final Set<String> ANY_DAY = Set.of("*", "?", "*/1");
    private static final Map<String, String> SHORTHANDS = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * SUN",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");

    private final Map<CronField, String> fields = new EnumMap<>(CronField.class);

    /** A time counts if any of them has it. */
    private final List<CronExpression> alternatives;

    /** Throws {@link Refusal} if it cannot be read. */
    Cron(String expression) {
        List<String> texts = new ArrayList<>(
                List.of(StringUtils.split(SHORTHANDS.getOrDefault(expression.toLowerCase(Locale.ROOT), expression))));
        if (texts.stream().anyMatch(field -> field.startsWith(",") || field.endsWith(","))) {
            throw Refusal.invalid(
                    "'cron' cannot be read: a comma needs a value on each side, without a space, as in 8,12.");
        }
        boolean isCrontab = texts.size() == 5;
        if (isCrontab) {
            texts.add(0, "0");
        }
        if (texts.size() != 6 || expression.length() > MAX_LENGTH) {
            throw Refusal.invalid(
                    "'cron' must have five fields (minute, hour, day, month, day of the week), or six with"
                            + " the second first, and at most " + MAX_LENGTH
                            + " characters. It can also be a name such as @daily.");
        }
        Iterator<String> inOrder = texts.iterator();
        Stream.of(CronField.values()).forEach(field -> fields.put(field, inOrder.next()));
        fields.forEach(Cron::requireReadable);
        String days = textOf(CronField.DAY_OF_THE_MONTH);
        String weekdays = textOf(CronField.DAY_OF_THE_WEEK);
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
        CronExpression hourly = CronExpression.parse("0 0 " + textOf(CronField.HOUR) + " * * *");
        return IntStream.range(0, 24)
                .mapToObj(hour -> LocalDate.EPOCH.atTime(hour, 0))
                .allMatch(hour -> hour.equals(hourly.next(hour.minusNanos(1))));
    }

    boolean stepsThroughMinutes() {
        return StringUtils.containsAny(textOf(CronField.MINUTE), '*', '/');
    }

    private CronExpression on(String days, String weekdays) {
        Map<CronField, String> changed = new EnumMap<>(fields);
        changed.put(CronField.DAY_OF_THE_MONTH, days);
        changed.put(CronField.DAY_OF_THE_WEEK, weekdays);
        return parse(changed);
    }

    /** Throws {@link Refusal} for a step that can be read, but would not fire as its writer expects. */
    void requireStepsWithinFields() {
        fields.forEach(CronField::requireStepsWithin);
    }

    /** Spring's messages name no field, so each is tried alone. */
    private static void requireReadable(CronField field, String text) {
        try {
            parse(Map.of(field, text));
        } catch (IllegalArgumentException e) {
            throw field.unreadable(text);
        }
    }

    private String textOf(CronField field) {
        return requireNonNull(fields.get(field));
    }

    /** A field that is left out takes any value. */
    private static CronExpression parse(Map<CronField, String> fields) {
        return CronExpression.parse(Stream.of(CronField.values())
                .map(field -> {
                    String text = fields.getOrDefault(field, "*");
                    // Spring would count a step from Monday.
                    return field == CronField.DAY_OF_THE_WEEK ? text.replace("*/", "0-6/") : text;
                })
                .collect(Collectors.joining(" ")));
    }
}
