package dev.sortie.schedule;

import dev.sortie.common.Refusal;
import dev.sortie.script.Values;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** The fields of a cron expression in their order, and what to tell someone who got one wrong. */
enum CronField {
    SECOND(0, 59, ""),
    MINUTE(0, 59, ""),
    HOUR(0, 23, ""),
    DAY_OF_THE_MONTH(1, 31, ""),
    MONTH(1, 12, "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"),
    DAY_OF_THE_WEEK(0, 6, "SUN MON TUE WED THU FRI SAT");

    private final int min;
    private final int max;
    private final String names;

    CronField(int min, int max, String names) {
        this.min = min;
        this.max = max;
        this.names = names;
    }

    /** A step starts over with its field, so one of 90 minutes would fire every hour. */
    void requireStepsWithin(String text) {
        int size = max - min + 1;
        for (String part : StringUtils.split(text, ',')) {
            if (NumberUtils.toInt(StringUtils.substringAfter(part, "/")) > size) {
                throw Refusal.invalid("'cron' has " + Values.describe(part) + " for the " + label()
                        + ", but a step starts over after " + size
                        + ", so it cannot be larger. List the times, in several schedules if need be.");
            }
        }
    }

    /** The refusal of a text that could not be read. */
    Refusal unreadable(String text) {
        String start = "'cron' cannot be read: it has " + Values.describe(text) + " for the " + label();
        for (String part : StringUtils.split(text, ',')) {
            String range = StringUtils.substringBefore(part, "/");
            int from = number(StringUtils.substringBefore(range, "-"));
            int to = number(StringUtils.substringAfter(range, "-"));
            if (min <= to && to < from && from <= max) {
                return Refusal.invalid(start + ", but a range cannot wrap around. In place of " + Values.describe(range)
                        + ", write " + range(from, max) + "," + range(min, to) + ".");
            }
        }
        return Refusal.invalid(start + ", which takes " + spelled(min) + " to " + spelled(max)
                + ", in forms such as a, a-b, a,b, * and */n with n above 0.");
    }

    private String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private List<String> names() {
        return List.of(StringUtils.split(names));
    }

    private int number(String text) {
        int index = names().indexOf(text.toUpperCase(Locale.ROOT));
        return index >= 0 ? min + index : NumberUtils.toInt(text, -1);
    }

    private String spelled(int value) {
        return names.isEmpty() ? String.valueOf(value) : names().get(value - min);
    }

    private String range(int from, int to) {
        return from == to ? spelled(from) : spelled(from) + "-" + spelled(to);
    }
}
