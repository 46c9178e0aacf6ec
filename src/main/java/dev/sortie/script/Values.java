package dev.sortie.script;

import dev.sortie.memory.HeapSize;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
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
    private static final int LONGEST_NUMBER = 64;
    private static final int LONGEST_QUOTE = 60;
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d++");
    /** Loaded on first use, which spares most commands a third of their start-up time. */
    private static final class Writer {
        static final JsonMapper JSON = new JsonMapper(Parsers.FACTORY.copy());
    }

    private static final class Parsers {
        static final JsonFactory FACTORY = ValueReader.factory().build();
    }

    private Values() {}

    /** Returns an immutable value for what a JSON parser or a plug-in made, or refuses it. */
    public static Object of(Object raw) {
        if (raw instanceof Double number && Double.isFinite(number)) {
            return raw;
        }
        Object value = freeze(raw, 0, null);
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
            parsed = ValueReader.readValue(Parsers.FACTORY.createParser(ObjectReadContext.empty(), text));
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

    /** At least what a value takes on the heap, unless it is a plain number. Never allocates. */
    public static long bytes(@Nullable Object value) {
        if (value instanceof String text) {
            return HeapSize.text(text.length());
        }
        // A part of a larger value may have names that were counted with another part. Its weight includes them.
        if (value instanceof JsonArray array) {
            return Math.max(array.bytes, 2L * array.weight);
        }
        if (value instanceof JsonObject object) {
            return Math.max(object.bytes, 2L * object.weight);
        }
        return value instanceof BigInteger big ? HeapSize.number(big) : 0;
    }

    /** At least what entries of these names and values take. */
    public static long bytesOfEach(Map<String, ? extends @Nullable Object> values) {
        long bytes = 0;
        for (Map.Entry<String, ? extends @Nullable Object> entry : values.entrySet()) {
            bytes += bytesOfEntry(entry.getKey()) + bytes(entry.getValue());
        }
        return bytes;
    }

    /** What it takes to keep an entry by its name, with a plain number. */
    public static long bytesOfEntry(String name) {
        return HeapSize.text(name.length()) + HeapSize.MAP_ENTRY + 2L * HeapSize.NUMBER;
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
    static double shortDecimal(String text) {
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

    public static boolean fitsDouble(long whole) {
        return whole <= EXACT_IN_DOUBLE && whole >= -EXACT_IN_DOUBLE;
    }

    /** Orders two values that both round to {@code number}: 64-bit ids that differ in their last digits, say. */
    public static int compareDigits(double number, @Nullable Object a, @Nullable Object b) {
        return Math.abs(number) < EXACT_IN_DOUBLE || Double.isInfinite(number)
                ? 0
                : digits(number, a).compareTo(digits(number, b));
    }

    private static BigDecimal digits(double number, @Nullable Object value) {
        Object exact = value instanceof String text ? parseNumber(text) : Spelled.valueOf(value);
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
        return value instanceof Spelled spelled ? strictNumber(spelled.value()) : Double.NaN;
    }

    public static @Nullable Number parseNumber(String text) {
        // Most text is no number; this spares a tick the matcher.
        if (text.isEmpty() || text.length() > LONGEST_NUMBER || text.charAt(0) > '9') {
            return null;
        }
        double plain = text.charAt(0) == '-' ? Double.NaN : shortDecimal(text);
        if (!Double.isNaN(plain)) {
            return plain;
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
        return isContainer(value) ? Writer.JSON.writeValueAsString(value) : value.toString();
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

    public static ScriptException tooLarge() {
        return new ScriptException("the value is larger than the limit of " + (MAX_WEIGHT >> 20) + " MiB");
    }

    /** Tests for the classes and not for List and Map: a failing test for an interface costs as much as a node's visit. */
    private static boolean isContainer(@Nullable Object value) {
        return value instanceof JsonArray || value instanceof JsonObject;
    }

    private static Object freeze(Object raw, int depth, @Nullable ObjectMaker maker) {
        if (raw instanceof String
                || raw instanceof Boolean
                || (isContainer(raw) && depth + Members.height(raw) <= MAX_DEPTH)) {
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
            return items.isEmpty() ? JsonArray.EMPTY : new JsonArray(members(items, depth, maker));
        }
        if (raw instanceof Map<?, ?> fields) {
            ObjectMaker objects = maker != null ? maker : new ObjectMaker();
            String[] names = new String[fields.size()];
            List<@Nullable Object> values = new ArrayList<>(names.length);
            fields.forEach((name, value) -> {
                names[values.size()] = String.valueOf(name);
                values.add(value);
            });
            return objects.make(names, members(values, depth, objects));
        }
        throw new ScriptException("a " + raw.getClass().getSimpleName() + " is not a JSON value");
    }

    private static @Nullable Object[] members(Collection<?> raw, int depth, @Nullable ObjectMaker maker) {
        @Nullable Object[] members = raw.toArray(new Object[0]);
        ObjectMaker objects = maker;
        long weight = 0;
        for (int i = 0; i < members.length; i++) {
            Object member = members[i];
            if (objects == null && !(member instanceof Number || member instanceof String)) {
                objects = new ObjectMaker();
            }
            members[i] = member == null ? null : forJson(freeze(member, depth + 1, objects));
            weight += weight(members[i]) + Members.WEIGHT;
            if (weight > MAX_WEIGHT) {
                throw tooLarge();
            }
        }
        return members;
    }

    private static Number whole(BigInteger number) {
        if (number.abs().compareTo(BigInteger.valueOf(EXACT_IN_DOUBLE)) <= 0) {
            return number.doubleValue();
        }
        return number.bitLength() < Long.SIZE ? (Number) number.longValue() : number;
    }
}
