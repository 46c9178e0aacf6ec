package dev.sortie.schedule;

import dev.sortie.common.Refusal;
import dev.sortie.script.Values;
import dev.sortie.tree.Spelling;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The times of a cron expression in a time zone. Given a zone, Spring's {@code CronExpression} leaves out a time that
 * the clocks jump over, and gives one that they repeat twice. So it is only asked for local times, and these rules
 * apply:
 *
 * <ul>
 *   <li>Times that the clocks jump over become one, at the jump, unless the expression has every hour anyway.
 *   <li>A repeated time counts once, unless the expression has every hour, or has a {@code *} or a step in its minutes.
 * </ul>
 */
public final class Timetable {
    private final Cron cron;
    private final ZoneRules rules;
    private final boolean everyHour;
    private final boolean interval;

    /** Throws {@link Refusal} if either cannot be read. */
    public Timetable(String expression, String zone) {
        cron = new Cron(expression);
        rules = rules(zone);
        everyHour = cron.hasEveryHour();
        interval = everyHour || cron.stepsThroughMinutes();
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
