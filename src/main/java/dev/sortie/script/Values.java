package dev.sortie.script;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * JSON values as plain Java objects: Double, Boolean, String, List and Map. A whole number that no double can hold,
 * such as a 64-bit id, stays a Long or BigInteger, so that it reaches the robot as it came.
 */
public final class Values {
    /** Numbers this close are equal, as in BehaviorTree.CPP. */
    public static final double EPSILON = 1.1920928955078125e-7;

    /** The most that one value may weigh: about its length as JSON. */
    public static final int MAX_WEIGHT = 4 << 20;

    public static final int MAX_DEPTH = 64;

    static final long EXACT_IN_DOUBLE = 1L << 53;

    private static final int EXACT_DIGITS = 15;
    private static final int SCALAR_WEIGHT = 8;
    private static final int LONGEST_NUMBER = 64;
    private static final int LONGEST_QUOTE = 60;
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d++");
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private Values() {}

    /** Returns an immutable value for what a JSON parser or a plug-in made, or refuses it. */
    public static Object of(Object raw) {
        if (raw instanceof Double number && Double.isFinite(number)) {
            return raw;
        }
        Object value = freeze(raw, 0);
        if (weight(value) > MAX_WEIGHT) {
            throw tooLarge();
        }
        return value;
    }

    /** {@link #of} for each value of an object. Null stays: it means that there is no value. */
    public static Map<String, @Nullable Object> ofEach(Map<String, ? extends @Nullable Object> raw) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        raw.forEach((key, value) -> {
            try {
                values.put(key, value == null ? null : of(value));
            } catch (ScriptException e) {
                throw new ScriptException(describe(key) + ": " + e.getMessage());
            }
        });
        return values;
    }

    /** Values that were given as text in a setting or on a command line: numbers where they look like one. */
    public static Map<String, Object> ofSettings(Map<String, String> texts) {
        Map<String, Object> values = new LinkedHashMap<>();
        texts.forEach((name, text) -> values.put(name, Objects.requireNonNullElse(parseNumber(text), text)));
        return values;
    }

    public static Object parseJson(String text) {
        Object parsed;
        try {
            parsed = JSON.readValue(text, Object.class);
        } catch (JacksonException e) {
            throw new ScriptException(describe(text) + " is not JSON: " + e.getOriginalMessage());
        }
        if (parsed == null) {
            throw new ScriptException("null is no value");
        }
        return of(parsed);
    }

    /** The value as it should be written to JSON: 2 rather than 2.0. */
    public static Object forJson(Object value) {
        return value instanceof Double number && isWhole(number) ? (Object) number.longValue() : value;
    }

    public static boolean isWhole(double number) {
        return number == Math.rint(number) && Math.abs(number) <= EXACT_IN_DOUBLE;
    }

    public static int weight(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length();
        }
        if (value instanceof JsonArray array) {
            return array.weight;
        }
        return value instanceof JsonObject object ? object.weight : 0;
    }

    /** The number that a value stands for, text included, or NaN. */
    public static double number(@Nullable Object value) {
        if (value instanceof String text) {
            double plain = shortDecimal(text);
            if (!Double.isNaN(plain)) {
                return plain;
            }
            Boolean flag = text.length() > 1 ? parseBoolean(text) : null;
            return strictNumber(flag != null ? flag : parseNumber(text));
        }
        return strictNumber(value);
    }

    /** Reads text such as -12.5 without allocating, or gives NaN. Both sides of the division are exact. */
    private static double shortDecimal(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int point = text.length() > EXACT_DIGITS ? start : text.indexOf('.');
        if (point == start || text.length() == start) {
            return Double.NaN;
        }
        long digits = 0;
        double scale = 1;
        for (int i = start; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') {
                digits = digits * 10 + (c - '0');
                scale *= point >= 0 && i > point ? 10 : 1;
            } else if (i != point) {
                return Double.NaN;
            }
        }
        return (double) (start == 0 ? digits : -digits) / scale;
    }

    static boolean fitsDouble(long whole) {
        return whole <= EXACT_IN_DOUBLE && whole >= -EXACT_IN_DOUBLE;
    }

    /** Orders two values that both round to {@code number}: 64-bit ids that differ in their last digits, say. */
    public static int compareDigits(double number, @Nullable Object a, @Nullable Object b) {
        return Math.abs(number) < EXACT_IN_DOUBLE || Double.isInfinite(number)
                ? 0
                : digits(number, a).compareTo(digits(number, b));
    }

    private static BigDecimal digits(double number, @Nullable Object value) {
        Object exact = value instanceof String text ? parseNumber(text) : value;
        return exact instanceof Long || exact instanceof BigInteger
                ? new BigDecimal(exact.toString())
                : new BigDecimal(number);
    }

    /** The number that a number or a boolean is, or NaN. */
    static double strictNumber(@Nullable Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return Double.NaN;
    }

    public static @Nullable Number parseNumber(String text) {
        // Most text is no number; this spares a tick the matcher.
        if (text.isEmpty() || text.length() > LONGEST_NUMBER || text.charAt(0) > '9') {
            return null;
        }
        String digits = text.strip();
        if (WHOLE.matcher(digits).matches()) {
            return whole(new BigInteger(digits));
        }
        Double number = DECIMAL.matcher(digits).matches() ? Double.valueOf(digits) : null;
        return number == null || number.isInfinite() ? null : number;
    }

    public static @Nullable Boolean parseBoolean(String text) {
        return switch (text) {
            case "true", "True", "TRUE", "1" -> Boolean.TRUE;
            case "false", "False", "FALSE", "0" -> Boolean.FALSE;
            default -> null;
        };
    }

    public static boolean equal(double a, double b) {
        return a == b || Math.abs(a - b) <= EPSILON;
    }

    public static String text(Object value) {
        if (value instanceof Double number && Double.isFinite(number)) {
            return isWhole(number)
                    ? Long.toString(number.longValue())
                    : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
        }
        return isContainer(value) ? JSON.writeValueAsString(value) : value.toString();
    }

    /** A short form of a value for a message. */
    public static String describe(@Nullable Object value) {
        if (isContainer(value)) {
            return value instanceof List ? "a list" : "an object";
        }
        if (value instanceof String text) {
            return "'" + StringUtils.abbreviate(text, LONGEST_QUOTE) + "'";
        }
        return value == null ? "nothing" : text(value);
    }

    static ScriptException tooLarge() {
        return new ScriptException("the value is larger than the limit of " + (MAX_WEIGHT >> 20) + " MiB");
    }

    /** Asks for the classes, since a failing test for an interface costs as much as a whole visit. */
    private static boolean isContainer(@Nullable Object value) {
        return value instanceof JsonArray || value instanceof JsonObject;
    }

    private static Object freeze(Object raw, int depth) {
        if (raw instanceof String || raw instanceof Boolean || isContainer(raw)) {
            return raw;
        }
        if (raw instanceof Long whole && !fitsDouble(whole)) {
            return raw;
        }
        if (raw instanceof Number number) {
            if (!Double.isFinite(number.doubleValue())) {
                throw new ScriptException(
                        StringUtils.abbreviate(raw.toString(), LONGEST_QUOTE) + " is not a finite number");
            }
            if (raw instanceof BigInteger big) {
                return whole(big);
            }
            return number.doubleValue();
        }
        if (depth >= MAX_DEPTH) {
            throw new ScriptException("the value nests deeper than the limit of " + MAX_DEPTH + " levels");
        }
        if (raw instanceof Collection<?> items) {
            List<@Nullable Object> frozen = new ArrayList<>(items.size());
            items.forEach(item -> frozen.add(member(item, depth)));
            return new JsonArray(frozen, weigh(frozen));
        }
        if (raw instanceof Map<?, ?> fields) {
            Map<String, @Nullable Object> frozen = new LinkedHashMap<>();
            fields.forEach((key, field) -> frozen.put(String.valueOf(key), member(field, depth)));
            return new JsonObject(Collections.unmodifiableMap(frozen), weigh(frozen.keySet()) + weigh(frozen.values()));
        }
        throw new ScriptException("a " + raw.getClass().getSimpleName() + " is not a JSON value");
    }

    private static @Nullable Object member(@Nullable Object raw, int depth) {
        return raw == null ? null : forJson(freeze(raw, depth + 1));
    }

    private static Number whole(BigInteger number) {
        if (number.abs().compareTo(BigInteger.valueOf(EXACT_IN_DOUBLE)) <= 0) {
            return number.doubleValue();
        }
        return number.bitLength() < Long.SIZE ? (Number) number.longValue() : number;
    }

    private static int weigh(Collection<? extends @Nullable Object> members) {
        long total = 0;
        for (Object member : members) {
            total += weight(member) + SCALAR_WEIGHT;
        }
        if (total > MAX_WEIGHT) {
            throw tooLarge();
        }
        return (int) total;
    }
}
