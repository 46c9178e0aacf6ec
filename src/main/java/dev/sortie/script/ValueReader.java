package dev.sortie.script;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.deser.std.StdDeserializer;
import tools.jackson.databind.module.SimpleModule;

/**
 * Reads JSON straight into the compact lists and maps that values are made of. It changes and refuses no value:
 * {@link Values#of} does that, and mostly has nothing to copy. It counts what it builds as {@link Work}, but for the
 * characters of text, which the caller knows beforehand.
 */
public final class ValueReader {
    private static final int COUNT_FROM = 4096;
    private static final int BYTES_OF_A_CONTAINER = 64;

    /** Its place in the stack, which grows by copying, and in its container. */
    private static final int BYTES_OF_A_MEMBER = 16;

    /** While its object is open. After that the names count only if no earlier object had them. */
    private static final int BYTES_OF_A_NAME = 192;

    private final JsonParser parser;
    private final boolean onlyFinite;
    private final ObjectMaker objects = new ObjectMaker();

    // The members of the containers that are open.
    private final List<@Nullable Object> members = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private long membersLeft;
    private long uncounted;

    private ValueReader(JsonParser parser, boolean onlyFinite, long maxMembers) {
        this.parser = parser;
        this.onlyFinite = onlyFinite;
        membersLeft = maxMembers;
    }

    /** A factory would otherwise keep thousands of the field names that it has seen, however long they are. */
    public static JsonFactoryBuilder factory() {
        return JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES);
    }

    /** Has a mapper read with this class wherever a type says no more than Object. */
    public static JacksonModule module() {
        return new SimpleModule("values").addDeserializer(Object.class, new Untyped());
    }

    /** Reads a whole document and closes the parser. */
    public static @Nullable Object read(JsonParser parser) {
        return new ValueReader(parser, false, Long.MAX_VALUE).document();
    }

    /** The same, with null in place of NaN and the infinities. */
    public static @Nullable Object readFinite(JsonParser parser) {
        return new ValueReader(parser, true, Long.MAX_VALUE).document();
    }

    /** The same for a single value, which is given up as soon as it is too large. */
    static @Nullable Object readValue(JsonParser parser) {
        return new ValueReader(parser, false, Values.MAX_WEIGHT / Members.WEIGHT).document();
    }

    private @Nullable Object document() {
        try (parser) {
            if (parser.nextToken() == null) {
                throw new StreamReadException(parser, "There is no content");
            }
            Object value = value();
            if (parser.nextToken() != null) {
                throw new StreamReadException(parser, "Trailing token found after the value");
            }
            Work.count(uncounted);
            return value;
        }
    }

    private @Nullable Object value() {
        JsonToken token = parser.currentToken();
        return switch (token) {
            case START_ARRAY -> array();
            case START_OBJECT -> object(parser.nextName());
            case PROPERTY_NAME -> object(parser.currentName());
            case END_OBJECT -> JsonObject.EMPTY;
            case VALUE_STRING -> counted(parser.getString(), HeapSize.TEXT);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(token);
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }

    private @Nullable Object number(JsonToken token) {
        if (token == JsonToken.VALUE_NUMBER_FLOAT) {
            double number = parser.getDoubleValue();
            return onlyFinite && !Double.isFinite(number) ? null : counted(number, HeapSize.NUMBER);
        }
        Number whole = parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                ? parser.getBigIntegerValue()
                : (Number) parser.getLongValue();
        return counted(whole, HeapSize.number(whole));
    }

    private Object array() {
        int first = members.size();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            addMember();
        }
        return first == members.size() ? JsonArray.EMPTY : counted(new JsonArray(take(first)), BYTES_OF_A_CONTAINER);
    }

    private Object object(@Nullable String firstName) {
        int first = members.size();
        int firstOfNames = names.size();
        for (String name = firstName; name != null; name = parser.nextName()) {
            names.add(name);
            count(BYTES_OF_A_NAME);
            parser.nextToken();
            addMember();
        }

        long before = objects.bytesOfNames();
        JsonObject object = objects.make(names, firstOfNames, take(first));
        count(BYTES_OF_A_CONTAINER
                + objects.bytesOfNames()
                - before
                - (long) (names.size() - firstOfNames) * BYTES_OF_A_NAME);
        while (names.size() > firstOfNames) {
            names.remove(names.size() - 1);
        }
        return object;
    }

    private void addMember() {
        if (--membersLeft < 0) {
            throw Values.tooLarge();
        }
        count(BYTES_OF_A_MEMBER);
        members.add(value());
    }

    private @Nullable Object[] take(int first) {
        @Nullable Object[] taken = new Object[members.size() - first];
        for (int i = taken.length - 1; i >= 0; i--) {
            taken[i] = members.remove(first + i);
        }
        return taken;
    }

    private Object counted(Object built, long bytes) {
        count(bytes);
        return built;
    }

    private void count(long bytes) {
        uncounted += bytes;
        if (uncounted > COUNT_FROM) {
            Work.count(uncounted);
            uncounted = 0;
        }
    }

    private static final class Untyped extends StdDeserializer<Object> {
        Untyped() {
            super(Object.class);
        }

        @Override
        public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
            ValueReader reader = new ValueReader(parser, false, Long.MAX_VALUE);
            Object value = reader.value();
            Work.count(reader.uncounted);
            return value;
        }
    }
}
