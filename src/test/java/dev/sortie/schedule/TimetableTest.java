package dev.sortie.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.scheduling.support.CronExpression;

/** Berlin's clocks jump at 01:00 UTC on 28 March 2027, and go back at 01:00 UTC on 31 October. */
class TimetableTest {
    private static List<Instant> times(String cron, String zone, Instant after, int count) {
        Timetable timetable = new Timetable(cron, zone);
        return Stream.iterate(timetable.after(after), timetable::after)
                .limit(count)
                .toList();
    }

    private static Instant utc(String time) {
        return Instant.parse("2027-" + time + ":00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *       | Europe/Berlin       | 03-27T00:00 | 03-27T01:30 03-28T01:00 03-29T00:30
            0,30 2,3 * * *   | Europe/Berlin       | 03-28T00:00 | 03-28T01:00 03-28T01:30 03-29T00:00
            */15 2 * * *     | Europe/Berlin       | 03-28T00:00 | 03-28T01:00 03-29T00:00
            0 */2 * * *      | Europe/Berlin       | 03-27T22:00 | 03-27T23:00 03-28T01:00 03-28T02:00
            30 * * * *       | Europe/Berlin       | 03-28T00:00 | 03-28T00:30 03-28T01:30 03-28T02:30
            30 2 * * *       | Europe/Berlin       | 10-30T00:00 | 10-30T00:30 10-31T00:30 11-01T01:30
            30 2 * * *       | Europe/Berlin       | 10-31T01:10 | 11-01T01:30
            0 */2 * * *      | Europe/Berlin       | 10-30T23:00 | 10-31T00:00 10-31T03:00
            30 0-23 * * *    | Europe/Berlin       | 10-31T00:00 | 10-31T00:30 10-31T01:30 10-31T02:30
            */30 1-3 * * *   | Europe/Berlin       | 10-31T00:10 | 10-31T00:30 10-31T01:00 10-31T01:30 10-31T02:00
            0 0 * * *        | America/Santiago    | 09-04T00:00 | 09-04T04:00 09-05T04:00 09-06T03:00
            15 2 * * *       | Australia/Lord_Howe | 10-02T00:00 | 10-02T15:30 10-03T15:15
            0 2 * * MON-FRI  | Europe/Berlin       | 01-01T12:00 | 01-04T01:00 01-05T01:00
            0 0 6 * * 0      | UTC                 | 01-01T00:00 | 01-03T06:00 01-10T06:00
            0 6 * * MON#1    | +05:30              | 01-01T00:00 | 01-04T00:30 02-01T00:30
            0 6 L * *        | UTC                 | 02-01T00:00 | 02-28T06:00 03-31T06:00
            0 6 * * */2      | UTC                 | 01-01T00:00 | 01-02T06:00 01-03T06:00 01-05T06:00 01-07T06:00
            30 4 1,13 * 5    | UTC                 | 01-01T00:00 | 01-01T04:30 01-08T04:30 01-13T04:30 01-15T04:30
            0 6 30 2 mon     | UTC                 | 01-01T00:00 | 02-01T06:00 02-08T06:00
            30 2 28 * SUN    | Europe/Berlin       | 03-27T00:00 | 03-28T01:00 04-04T00:30
            @hourly          | Europe/Berlin       | 10-30T23:30 | 10-31T00:00 10-31T01:00 10-31T02:00
            @daily           | Europe/Berlin       | 03-27T00:00 | 03-27T23:00 03-28T22:00
            @weekly          | UTC                 | 01-01T00:00 | 01-03T00:00 01-10T00:00
            @MONTHLY         | UTC                 | 01-01T00:00 | 02-01T00:00 03-01T00:00
            """)
    void givesTheseTimes(String cron, String zone, String after, String expected) {
        List<Instant> wanted =
                Stream.of(expected.split(" ")).map(TimetableTest::utc).toList();
        assertThat(times(cron, zone, utc(after), wanted.size())).isEqualTo(wanted);
    }

    @Test
    void inEveryZoneAFixedTimeComesOnceADayAndAnIntervalEvenly() {
        for (String zone : ZoneId.getAvailableZoneIds()) {
            ZoneId id = ZoneId.of(zone);
            ZoneOffsetTransition change = id.getRules().nextTransition(utc("01-01T00:00"));
            for (int count = 0;
                    change != null && count < 2;
                    count++, change = id.getRules().nextTransition(change.getInstant())) {
                List<Instant> even =
                        times("*/15 * * * *", zone, change.getInstant().minusSeconds(3 * 3600), 24);
                assertThat(IntStream.range(1, 24).mapToObj(i -> Duration.between(even.get(i - 1), even.get(i))))
                        .as(zone)
                        .containsOnly(Duration.ofMinutes(15));
                LocalDateTime inside = ObjectUtils.min(change.getDateTimeBefore(), change.getDateTimeAfter())
                        .plusMinutes(10);
                List<Instant> daily = times(
                        inside.getMinute() + " " + inside.getHour() + " * * *",
                        zone,
                        change.getInstant().minusSeconds(36 * 3600),
                        3);
                assertThat(IntStream.range(1, 3)
                                .mapToObj(i -> Duration.between(daily.get(i - 1), daily.get(i))
                                        .toHours()))
                        .as(zone)
                        .allMatch(hours -> hours >= 21 && hours <= 26);
            }
        }
    }

    /** If this fails, Spring has changed, and the rules in {@link Timetable} may no longer be needed. */
    @Test
    void springAloneLosesOneTimeAndRepeatsAnother() {
        CronExpression cron = CronExpression.parse("0 30 2 * * *");
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        assertThat(cron.next(utc("03-27T12:00").atZone(berlin)).toInstant()).isEqualTo(utc("03-29T00:30"));
        assertThat(cron.next(utc("10-31T00:30").atZone(berlin)).toInstant()).isEqualTo(utc("10-31T01:30"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * *       | UTC           | five fields
            61 * * * *    | UTC           | cannot be read
            */0 * * * *   | UTC           | cannot be read
            */90 * * * *  | UTC           | starts over after 60
            0 1,2/25 * * * | UTC          | starts over after 24
            0 22-6 * * *  | UTC           | write 22-23,0-6.
            0 2 * * FRI-MON | UTC         | write FRI-SAT,SUN-MON.
            0 2 * dec-2 * | UTC           | write DEC,JAN-FEB.
            0 8, 12 * * * | UTC           | without a space
            0 noon * * *  | UTC           | for the hour, which takes 0 to 23
            @reboot       | UTC           | five fields
            0 0 2 1 * MON | UTC           | both a day of the month and a day of the week
            0 2 */2 * MON | UTC           | both a day of the month and a day of the week
            0 2 30 2 *    | UTC           | never comes
            0 2 * * *     | Europe/Berlni | Did you mean 'Europe/Berlin'?
            """)
    void refuses(String cron, String zone, String message) {
        assertThatThrownBy(() -> new ScheduleDefinition("a", cron, zone, 0, "").check(utc("01-01T00:00")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */60 */24 * * *         | 01-02T00:00
            0 22-23,0-6 * * *       | 01-01T01:00
            0 0 * * FRI-SAT,SUN-MON | 01-02T00:00
            """)
    void takesTheLargestStepsAndWhatItAdvises(String cron, String next) {
        ScheduleDefinition schedule = new ScheduleDefinition("a", cron, "UTC", 0, "");
        schedule.check(utc("01-01T00:00"));
        assertThat(schedule.timetable().after(utc("01-01T00:00"))).isEqualTo(utc(next));
    }
}
