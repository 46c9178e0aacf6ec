package dev.sortie.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Work;
import dev.sortie.script.ValueReader;
import dev.sortie.script.Values;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** JSON as it is stored and streamed. */
public final class Json {
    private static final int SLICE = 8192;
    private static final JsonMapper MAPPER = JsonMapper.builder(ValueReader.factory()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNameLength(Values.MAX_WEIGHT)
                            .build())
                    .build())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .addModules(ValueReader.module(), CountedObjects.module())
            .build();

    private Json() {}

    public static String write(Object value) {
        return write(value, Long.MAX_VALUE);
    }

    /** Throws {@link NoRoom} as soon as the text takes more to store than {@code maxLength} characters of ASCII. */
    public static String write(Object value, long maxLength) {
        return write(MAPPER.writer(), value, maxLength);
    }

    /** Counts the text as {@link Work} for as long as it takes to write it. */
    private static String write(ObjectWriter writer, Object value, long maxLength) {
        return Work.briefly(() -> {
            TextPieces text = new TextPieces(maxLength);
            try {
                writer.writeValue(text, value);
            } catch (JacksonException e) {
                throw unwrapped(e);
            }
            return Unicode.escapeLoneSurrogates(text.whole());
        });
    }

    /** Jackson wraps whatever is thrown while it reads or writes, but a lack of memory is no fault in the JSON. */
    public static RuntimeException unwrapped(JacksonException failure) {
        return failure.getCause() instanceof NoRoom noRoom ? noRoom : failure;
    }

    /** What it builds stays counted as {@link Work}. */
    public static <T> T read(String json, Class<T> type) {
        long buffers = 2 * HeapSize.text(Math.min(json.length(), Values.MAX_WEIGHT));
        Work.count(HeapSize.text(json) + buffers);
        try {
            return MAPPER.readValue(Unicode.unescapeSurrogates(json), type);
        } catch (JacksonException e) {
            throw unwrapped(e);
        } finally {
            Work.count(-buffers);
        }
    }

    /** Text that is the same for equal values, whatever the order of their maps. */
    public static String canonical(Object value) {
        return write(MAPPER.writer().with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS), value, Long.MAX_VALUE);
    }

    /** A hash of the values in a request, which neither their order nor a later release's further fields change. */
    public static String fingerprint(Object request) {
        try {
            return Work.briefly(() -> hash(canonical(withoutNulls(MAPPER.convertValue(request, Map.class)))));
        } catch (JacksonException e) {
            throw unwrapped(e);
        }
    }

    private static Map<?, ?> withoutNulls(Map<?, ?> fields) {
        Work.count(HeapSize.MAP + (long) fields.size() * HeapSize.MAP_ENTRY);
        Map<Object, Object> given = new HashMap<>();
        fields.forEach((name, value) -> {
            if (value != null) {
                given.put(name, value instanceof Map<?, ?> nested ? withoutNulls(nested) : value);
            }
        });
        return given;
    }

    public static String hash(String text) {
        MessageDigest digest;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
        // In slices, so that long text is not copied whole. A pair of surrogates stays together.
        for (int from = 0, to; from < text.length(); from = to) {
            to = Math.min(text.length(), from + SLICE);
            to -= to < text.length() && Character.isHighSurrogate(text.charAt(to - 1)) ? 1 : 0;
            digest.update(text.substring(from, to).getBytes(UTF_8));
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    /** What it takes to fetch text of this many bytes from the store: the driver's copy, and the text. */
    public static long bytesToLoad(long storedBytes) {
        return storedBytes + HeapSize.text(storedBytes);
    }

    /** The values as they should be written: 2 rather than 2.0. */
    public static Map<String, @Nullable Object> plain(Map<String, ? extends @Nullable Object> values) {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        values.forEach((key, value) -> plain.put(key, value == null ? null : Values.forJson(value)));
        return plain;
    }

    /** About how long the values are as JSON. */
    public static int weight(Map<String, ? extends @Nullable Object> values) {
        long weight = 0;
        for (Map.Entry<String, ? extends @Nullable Object> entry : values.entrySet()) {
            weight += entry.getKey().length() + Values.weight(entry.getValue()) + 32;
        }
        return (int) Math.min(weight, Integer.MAX_VALUE / 2);
    }
}
