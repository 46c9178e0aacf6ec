package dev.sortie.treetest;

import dev.sortie.script.Values;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Compares what a test has written down with a value of the run. */
final class ExpectedValues {
    private static final int LONGEST_SHOWN = 200;

    private ExpectedValues() {}

    /** Without quotes, {@code 1.10} matches both that number and that text, since a port without a type sends text. */
    static boolean matches(Item expected, @Nullable Object actual) {
        if (expected instanceof Item.Items list) {
            return actual instanceof List<?> items
                    && items.size() == list.items().size()
                    && IntStream.range(0, items.size())
                            .allMatch(i -> matches(list.items().get(i), items.get(i)));
        }
        if (expected instanceof Item.Fields object) {
            return actual instanceof Map<?, ?> fields
                    && fields.keySet().equals(object.fields().keySet())
                    && object.fields().entrySet().stream()
                            .allMatch(field -> matches(field.getValue(), fields.get(field.getKey())));
        }
        Object value = expected.value();
        if (value != null && actual instanceof String text) {
            return text.equals(expected.asText("value"));
        }
        Number number =
                expected instanceof Item.Scalar scalar && !scalar.quoted() ? Values.parseNumber(scalar.text()) : null;
        if (number != null && actual instanceof Number other) {
            return Values.equal(number.doubleValue(), other.doubleValue())
                    && Values.compareDigits(number.doubleValue(), number, other) == 0;
        }
        return Objects.equals(value, actual);
    }

    static String show(@Nullable Object value) {
        if (value == null) {
            return "nothing";
        }
        String text = StringUtils.abbreviate(Values.text(Values.of(value)), LONGEST_SHOWN);
        return value instanceof String ? "'" + text + "'" : text;
    }
}
