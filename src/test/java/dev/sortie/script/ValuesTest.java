package dev.sortie.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.testing.LargeInputs;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    @Test
    void numericTextIsReadAsJavaReadsIt() {
        RandomGenerator random = new SplittableRandom(3);
        for (int i = 0; i < 50_000; i++) {
            String digits = Long.toString(random.nextLong(1, 1L << random.nextInt(1, 60)));
            int point = random.nextInt(digits.length() + 1);
            String text =
                    (random.nextBoolean() ? "-" : "") + digits.substring(0, point) + "." + digits.substring(point);
            assertThat(Values.number(text)).as(text).isEqualTo(Double.parseDouble(text));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", ".", "-.", "1.2.3", "1-", "5 m", "1d", "0x10", "NaN", "Infinity", "1e999"})
    void otherTextIsNoNumber(String text) {
        assertThat(Values.number(text)).isNaN();
    }

    @Test
    void wholeNumbersKeepEveryDigit() {
        assertThat(Values.of(1L << 53)).isEqualTo(0x1p53);
        assertThat(Values.of(Long.MIN_VALUE)).isEqualTo(Long.MIN_VALUE);
        assertThat(Values.text(Values.parseJson("[18446744073709551615, 2.0]"))).isEqualTo("[18446744073709551615,2]");
    }

    @Test
    void whatJsonOrTheLimitsCannotHoldIsRefused() {
        List<Object> bad = List.of(
                Double.NaN,
                BigInteger.TEN.pow(400),
                Duration.ZERO,
                "x".repeat(Values.MAX_WEIGHT + 1),
                Collections.nCopies(600_000, 1));
        for (Object value : bad) {
            assertThatThrownBy(() -> Values.of(value)).isInstanceOf(ScriptException.class);
        }
        assertThatThrownBy(() -> Values.parseJson("[".repeat(65) + "]".repeat(65)))
                .hasMessageContaining("64 levels");
    }

    @Test
    void aValueDoesNotChangeWithWhatItWasMadeFrom() {
        List<Object> raw = new ArrayList<>(List.of(1));
        Object value = Values.of(Map.of("items", raw));
        raw.add(2);
        assertThat(Values.text(value)).isEqualTo("{\"items\":[1]}");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 30})
    void anObjectIsAMapLikeAnyOther(int size) {
        Map<String, Object> raw = new LinkedHashMap<>();
        IntStream.range(0, size).forEach(i -> raw.put("k" + (size - i), i == 1 ? null : List.of("v" + i)));

        for (Object value : List.of(Values.of(raw), Values.parseJson(Values.text(Values.of(raw))))) {
            Map<?, ?> object = (Map<?, ?>) value;
            assertThat(value)
                    .isEqualTo(raw)
                    .isEqualTo(Values.of(new TreeMap<>(raw)))
                    .hasSameHashCodeAs(raw);
            assertThat(raw).isEqualTo(value);
            assertThat(List.<Object>copyOf(object.keySet())).containsExactlyElementsOf(raw.keySet());
            assertThat(raw.keySet()).allMatch(object::containsKey);
            assertThat(object.get("other")).isNull();
        }
    }

    @Test
    void objectsDifferByTheirNamesAsByTheirValues() {
        assertThat(Values.parseJson("{\"a\":null}")).isNotEqualTo(Values.parseJson("{\"b\":null}"));
        assertThat(Values.parseJson("{\"a\":1,\"b\":2}")).isNotEqualTo(Values.parseJson("{\"b\":1,\"a\":2}"));
        assertThat(Values.text(Values.parseJson("{\"a\":1,\"b\":2,\"a\":3}"))).isEqualTo("{\"a\":3,\"b\":2}");
    }

    @Test
    void aPointOfAPathTakesLittleMoreThanItsNumbers() {
        assertThat(Values.bytes(Values.parseJson(LargeInputs.path(10_000)))).isLessThan(10_000 * 128);
    }
}
