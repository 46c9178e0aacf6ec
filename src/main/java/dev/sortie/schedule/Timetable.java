package dev.sortie.schedule;

import dev.sortie.common.Refusal;
import dev.sortie.script.Values;
import dev.sortie.tree.Spelling;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.support.CronExpression;

/**
 * The times of a cron expression in a time zone. Given a zone, Spring's {@link CronExpression} leaves out a time that the
 * clocks jump over, and gives one that they repeat twice. So it is only asked for local times, and these rules apply:
 *
 * <ul>
 *   <li>Times that the clocks jump over become one, at the jump, unless the expression has every hour anyway.
 *   <li>A repeated time counts once, unless the expression has every hour, or has a {@code *} or a step in its minutes.
 * </ul>
 */
public final class Timetable {
    private static final int MAX_LENGTH = 500;
    private static final int MINUTE = 1;
    private static final int HOUR = 2;
    private static final int DAY_OF_MONTH = 3;
    private static final int DAY_OF_WEEK = 5;
    private static final Set<String> ANY_DAY = Set.of("*", "?", "*/1");

    private final CronExpression cron;
    private final ZoneRules rules;
    private final boolean everyHour;
    private final boolean interval;

    /** Throws {@link Refusal} if either cannot be read. */
    public Timetable(String expression, String zone) {
        List<String> fields = new ArrayList<>(List.of(StringUtils.split(expression)));
        if (fields.size() == 5) {
            fields.add(0, "0");
        }
        if (fields.size() != 6 || expression.length() > MAX_LENGTH) {
            throw Refusal.invalid(
                    "'cron' must have five fields (minute, hour, day, month, day of the week), or six with"
                            + " the second first, and at most " + MAX_LENGTH + " characters.");
        }
        try {
            cron = CronExpression.parse(String.join(" ", fields));
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid("'cron' cannot be read: "
                    + StringUtils.substringBefore(e.getMessage(), " in cron expression") + ".");
        }
        if (!ANY_DAY.contains(fields.get(DAY_OF_MONTH)) && !ANY_DAY.contains(fields.get(DAY_OF_WEEK))) {
            throw Refusal.invalid(
                    "'cron' has both a day of the month and a day of the week. Some crons then run on either,"
                            + " and others only on both, so give one. MON#1 is the first Monday of a month.");
        }
        rules = rules(zone);
        everyHour = hasEveryHour(fields.get(HOUR));
        interval = everyHour || StringUtils.containsAny(fields.get(MINUTE), '*', '/');
    }

    /** The first time after this one, or null if there is none. */
    public @Nullable Instant after(Instant time) {
        ZoneOffset offset = rules.getOffset(time);
        ZoneOffsetTransition change = rules.nextTransition(time);
        LocalDateTime local = cron.next(LocalDateTime.ofInstant(time, offset));
        while (local != null) {
            if (change != null && !local.isBefore(change.getDateTimeBefore())) {
                if (change.isGap() && !everyHour && local.isBefore(change.getDateTimeAfter())) {
                    return change.getInstant();
                }
                offset = change.getOffsetAfter();
                local = cron.next(change.getDateTimeAfter().minusNanos(1));
                change = rules.nextTransition(change.getInstant());
            } else if (!interval && isRepeated(local, offset)) {
                local = cron.next(local);
            } else {
                return local.toInstant(offset);
            }
        }
        return null;
    }

    private boolean isRepeated(LocalDateTime local, ZoneOffset offset) {
        ZoneOffsetTransition around = rules.getTransition(local);
        return around != null && around.isOverlap() && offset.equals(around.getOffsetAfter());
    }

    private static boolean hasEveryHour(String hours) {
        CronExpression hourly = CronExpression.parse("0 0 " + hours + " * * *");
        return IntStream.range(0, 24)
                .mapToObj(hour -> LocalDate.EPOCH.atTime(hour, 0))
                .allMatch(hour -> hour.equals(hourly.next(hour.minusNanos(1))));
    }

    private static ZoneRules rules(String zone) {
        try {
            return ZoneId.of(zone).getRules();
        } catch (DateTimeException e) {
            throw Refusal.invalid("There is no time zone " + Values.describe(zone) + "."
                    + StringUtils.defaultIfEmpty(
                            Spelling.hint(zone, new TreeSet<>(ZoneId.getAvailableZoneIds())),
                            " Give one such as Europe/Berlin, or UTC."));
        }
    }
}
