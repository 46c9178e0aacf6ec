package dev.sortie.layout;

import static java.util.Objects.requireNonNullElse;

import java.util.stream.Stream;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Reads JSON as vehicles and their makers' tools write it: with nulls, numbers as text, and {} for an empty list. */
public final class Lenient {
    private static final int BYTES_OF_A_VALUE = 180;
    private static final JsonMapper JSON = new JsonMapper(JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.INTERN_PROPERTY_NAMES)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(32).build())
            .build());

    private Lenient() {}

    /** Throws {@link IllegalArgumentException} with the place and the cause. */
    public static JsonNode parse(String json) {
        try {
            return JSON.readTree(StringUtils.stripStart(json, "\uFEFF"));
        } catch (JacksonException e) {
            String line =
                    e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
            throw new IllegalArgumentException(line + StringUtils.abbreviate(e.getOriginalMessage(), 200), e);
        }
    }

    /** At least what parsing takes on the heap, which depends more on the number of values than on their length. */
    public static long heapToParse(String json) {
        long values = json.chars().filter(c -> c == '{' || c == '[' || c == ',').count();
        return 3L * json.length() + BYTES_OF_A_VALUE * values;
    }

    /** The first of these fields that has a value, or a missing node. */
    public static JsonNode field(JsonNode object, String... names) {
        for (String name : names) {
            if (object.hasNonNull(name)) {
                return object.get(name);
            }
        }
        return MissingNode.getInstance();
    }

    public static Stream<JsonNode> items(JsonNode list) {
        return list.isArray() ? list.valueStream() : Stream.empty();
    }

    /** Empty if there is none. */
    public static String text(JsonNode object, String... names) {
        JsonNode value = field(object, names);
        return value.isValueNode() ? value.asString("") : "";
    }

    /** Null unless it is a finite number. */
    public static @Nullable Double number(JsonNode object, String... names) {
        JsonNode value = field(object, names);
        double number = value.isNumber() || value.isString() ? value.asDouble(Double.NaN) : Double.NaN;
        return Double.isFinite(number) ? number : null;
    }

    public static long whole(JsonNode object, long absent, String... names) {
        Double number = number(object, names);
        return number == null ? absent : number.longValue();
    }

    public static boolean flag(JsonNode object, boolean absent, String... names) {
        JsonNode value = field(object, names);
        if (value.isString()) {
            // Python tools write "True" and "False".
            return requireNonNullElse(BooleanUtils.toBooleanObject(value.asString()), absent);
        }
        return value.isMissingNode() ? absent : value.asBoolean(absent);
    }

    /** The value as maps, lists, texts, numbers and booleans. */
    public static @Nullable Object plain(JsonNode value) {
        return value.isMissingNode() ? null : JSON.treeToValue(value, Object.class);
    }
}
