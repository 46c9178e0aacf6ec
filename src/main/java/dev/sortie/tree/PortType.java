package dev.sortie.tree;

import dev.sortie.memory.HeapSize;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Spelled;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a port takes, and how a literal or an entry becomes that. */
public enum PortType {
    ANY("", "a value"),
    TEXT("std::string", "text"),
    INTEGER("int", "a whole number"),
    UNSIGNED("unsigned int", "a whole number of zero or more"),
    NUMBER("double", "a number"),
    BOOLEAN("bool", "true or false"),
    STATUS("BT::NodeStatus", "SUCCESS, FAILURE, RUNNING or SKIPPED"),
    SCRIPT("std::string", "a script"),
    LIST("", "a list"),
    TEXTS("std::vector<std::string>", "a list of texts"),
    INTEGERS("std::vector<int>", "a list of whole numbers"),
    NUMBERS("std::vector<double>", "a list of numbers"),
    BOOLEANS("std::vector<bool>", "a list of true and false");

    /** The start of a literal that is read as JSON. */
    public static final String JSON_PREFIX = "json:";

    /** A list of more would be too large a value. */
    private static final int MAX_ITEMS = Values.MAX_WEIGHT / 8;

    private static final Set<String> STATUSES = Set.of("SUCCESS", "FAILURE", "RUNNING", "SKIPPED");
    private static final Pattern SEQUENCE = Pattern.compile("(?:vector|deque|list)<([^,<>]+)[,>].*");
    private static final Pattern SIGNED = Pattern.compile("int(eger|\\d+(_t)?)?|short|long( long)?( int)?");
    private static final Pattern NOT_SIGNED =
            Pattern.compile("unsigned( .*)?|uint\\d*(_t)?|size_t|(chrono::)?milliseconds");

    private final String cppName;
    private final String expected;

    PortType(String cppName, String expected) {
        this.cppName = cppName;
        this.expected = expected;
    }

    /** The type for a name in a palette. One that only the robot knows, such as a ROS message, takes anything. */
    public static PortType named(String name) {
        String bare = name.replace("std::", "").replace("__cxx11::", "").strip().toLowerCase(Locale.ROOT);
        Matcher sequence = SEQUENCE.matcher(bare);
        if (sequence.matches()) {
            return switch (named(sequence.group(1))) {
                case TEXT -> TEXTS;
                case INTEGER, UNSIGNED -> INTEGERS;
                case NUMBER -> NUMBERS;
                case BOOLEAN -> BOOLEANS;
                default -> ANY;
            };
        }
        return switch (bare) {
            case "string", "text" -> TEXT;
            case "double", "float", "number", "float32", "float64" -> NUMBER;
            case "bool", "boolean" -> BOOLEAN;
            default ->
                SIGNED.matcher(bare).matches()
                        ? INTEGER
                        : NOT_SIGNED.matcher(bare).matches() ? UNSIGNED : ANY;
        };
    }

    public String cppName() {
        return cppName;
    }

    /** Reads a literal from a file. */
    public Object parse(String literal, Map<String, Object> constants) {
        if (literal.startsWith(JSON_PREFIX)) {
            return convert(Values.parseJson(literal.substring(JSON_PREFIX.length())), constants);
        }
        return convert(literal, constants);
    }

    /** About what {@link #parse} takes for a moment, besides what a {@link ValueReader} counts. */
    public long bytesToParse(String literal) {
        boolean json = literal.startsWith(JSON_PREFIX);
        long items = compareTo(LIST) < 0 ? 0 : Math.min(MAX_ITEMS, StringUtils.countMatches(literal, json ? ',' : ';'));
        return (json || items > 0 ? 3 * HeapSize.text(literal.length()) : 0) + items * 2 * HeapSize.TEXT;
    }

    /** Returns the value as this type, or refuses it. Nothing is rounded. */
    public Object convert(Object value, Map<String, Object> constants) {
        if (value instanceof Spelled spelled) {
            boolean counts = this == INTEGER || this == UNSIGNED || this == NUMBER || this == BOOLEAN;
            return convert(counts ? spelled.value() : spelled.text(), constants);
        }
        Object converted = switch (this) {
            case ANY -> value;
            case TEXT, SCRIPT -> value instanceof Map || value instanceof List ? null : Values.text(value);
            case INTEGER, UNSIGNED, NUMBER -> number(value, constants);
            case BOOLEAN ->
                value instanceof Boolean
                        ? value
                        : Values.parseBoolean(Values.text(value).strip());
            case STATUS -> value instanceof String text && STATUSES.contains(text.strip()) ? text.strip() : null;
            case LIST -> list(value, ANY, constants);
            case TEXTS -> list(value, TEXT, constants);
            case INTEGERS -> list(value, INTEGER, constants);
            case NUMBERS -> list(value, NUMBER, constants);
            case BOOLEANS -> list(value, BOOLEAN, constants);
        };
        if (converted == null) {
            throw new ScriptException(Values.describe(value) + " is not " + expected);
        }
        return converted;
    }

    private @Nullable Object number(Object value, Map<String, Object> constants) {
        Object number = value;
        if (value instanceof String text) {
            number = constants.containsKey(text) ? constants.get(text) : Values.parseNumber(text.strip());
        } else if (value instanceof Boolean flag) {
            number = flag ? 1.0 : 0.0;
        }
        if (!(number instanceof Number found)) {
            return null;
        }
        double amount = found.doubleValue();
        return this == NUMBER || (amount == Math.rint(amount) && (this == INTEGER || amount >= 0)) ? number : null;
    }

    private static @Nullable Object list(Object value, PortType member, Map<String, Object> constants) {
        Object items = value;
        if (value instanceof String text) {
            items = text.startsWith(JSON_PREFIX)
                    ? Values.parseJson(text.substring(JSON_PREFIX.length()))
                    : text.isEmpty() ? List.of() : split(text);
        }
        if (!(items instanceof List<?> list)) {
            return null;
        }
        List<Object> converted = new ArrayList<>(list.size());
        for (Object item : list) {
            if (item == null) {
                throw new ScriptException("item " + converted.size() + " of the list is null");
            }
            converted.add(member.convert(item, constants));
        }
        return Values.of(converted);
    }

    private static List<String> split(String text) {
        if (text.length() > MAX_ITEMS && StringUtils.countMatches(StringUtils.stripEnd(text, ";"), ';') > MAX_ITEMS) {
            throw Values.tooLarge();
        }
        return Arrays.asList(text.split(";", 0));
    }
}
