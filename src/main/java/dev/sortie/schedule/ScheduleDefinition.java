package dev.sortie.schedule;

import dev.sortie.common.Refusal;
import dev.sortie.script.Values;
import java.time.Instant;
import java.util.regex.Pattern;

/**
 * A schedule as it was put, without its mission. The names in here are part of the stored format.
 *
 * @param missionLength of the mission as JSON, so that it can be counted before it is read
 */
public record ScheduleDefinition(String name, String cron, String zone, int missionLength, String by) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    /** Throws {@link Refusal} unless it has a good name, and a time after {@code now}. */
    public void check(Instant now) {
        if (!NAME.matcher(name).matches()) {
            throw Refusal.invalid("A schedule's name has up to 64 letters, digits, dots, dashes and underscores, and"
                    + " begins with a letter or a digit.");
        }
        new Cron(cron).requireStepsWithinFields();
        if (timetable().after(now) == null) {
            throw Refusal.invalid("'cron' names a day that never comes.");
        }
    }

    boolean hasTimesOf(ScheduleDefinition other) {
        return cron.equals(other.cron) && zone.equals(other.zone);
    }

    public Timetable timetable() {
        return new Timetable(cron, zone);
    }

    public static Refusal noSchedule(String name) {
        return new Refusal(Refusal.Kind.NOT_FOUND, "There is no schedule " + Values.describe(name) + ".");
    }
}
