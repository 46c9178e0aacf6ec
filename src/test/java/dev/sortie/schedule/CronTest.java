package dev.sortie.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares random expressions with a plain reading of a crontab's rules. */
class CronTest {
    private final Random random = new Random(1);

    private record Field(String text, List<Integer> values) {
        boolean isAny() {
            return text.equals("*");
        }
    }

    private Field field(int min, int max) {
        int from = random.nextInt(min, max);
        int to = random.nextInt(from + 1, max + 1);
        int step = random.nextInt(2, 6);
        return switch (random.nextInt(6)) {
            case 0 -> new Field("*", range(min, max, 1));
            case 1 -> new Field("*/" + step, range(min, max, step));
            case 2 -> new Field(from + "-" + to, range(from, to, 1));
            case 3 -> new Field(from + "-" + to + "/" + step, range(from, to, step));
            case 4 -> new Field(from + "," + to, List.of(from, to));
            default -> new Field(String.valueOf(to), List.of(to));
        };
    }

    private static List<Integer> range(int from, int to, int step) {
        return IntStream.iterate(from, value -> value <= to, value -> value + step)
                .boxed()
                .toList();
    }

    @Test
    void fiveFieldsMeanWhatTheyDoInACrontab() {
        for (int round = 0; round < 2000; round++) {
            Field minutes = field(0, 59);
            Field hours = field(0, 23);
            Field days = field(1, 31);
            Field months = field(1, 12);
            Field weekdays = field(0, 7);
            boolean either = !days.isAny() && !weekdays.isAny();
            if (either && (days.text() + weekdays.text()).contains("*")) {
                continue;
            }
            String expression =
                    String.join(" ", minutes.text(), hours.text(), days.text(), months.text(), weekdays.text());
            LocalDateTime after = LocalDate.of(2027, 1, 1).atStartOfDay().plusSeconds(random.nextInt(40_000_000));
            LocalDateTime expected = after.toLocalDate()
                    .datesUntil(LocalDate.of(2033, 1, 1))
                    .filter(date -> {
                        boolean day = days.values().contains(date.getDayOfMonth());
                        boolean weekday = weekdays.values().stream()
                                .anyMatch(value ->
                                        value % 7 == date.getDayOfWeek().getValue() % 7);
                        return months.values().contains(date.getMonthValue())
                                && (either ? day || weekday : day && weekday);
                    })
                    .flatMap(date -> hours.values().stream()
                            .flatMap(hour -> minutes.values().stream().map(minute -> date.atTime(hour, minute))))
                    .filter(after::isBefore)
                    .findFirst()
                    .orElse(null);

            assertThat(new Cron(expression).next(after))
                    .as("%s after %s", expression, after)
                    .isEqualTo(expected);
        }
    }
}
