package dev.sortie.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LabelValuesTest {
    @Test
    void namesPastTheLimitShareOneValue() {
        LabelValues values = new LabelValues("rest");
        values.of("first");
        assertThat(IntStream.range(0, 5000)
                        .parallel()
                        .mapToObj(i -> values.of("tree " + i))
                        .distinct())
                .hasSize(LabelValues.MAX)
                .contains("rest");
        assertThat(values.of("first")).isEqualTo("first");
    }
}
