package dev.sortie.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.script.Values;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** JSON as it is stored and streamed. */
public final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNameLength(Values.MAX_WEIGHT)
                            .build())
                    .build())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Json() {}

    public static String write(Object value) {
        return Unicode.escapeLoneSurrogates(MAPPER.writeValueAsString(value));
    }

    public static <T> T read(String json, Class<T> type) {
        return MAPPER.readValue(Unicode.unescapeSurrogates(json), type);
    }

    /** Text that is the same for equal values, whatever the order of their maps. */
    public static String canonical(Object value) {
        return Unicode.escapeLoneSurrogates(MAPPER.writer()
                .with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                .writeValueAsString(value));
    }

    /** A hash of the values in a request, which neither their order nor a later release's further fields change. */
    public static String fingerprint(Object request) {
        return hash(canonical(withoutNulls(MAPPER.convertValue(request, Map.class))));
    }

    private static Map<?, ?> withoutNulls(Map<?, ?> fields) {
        Map<Object, Object> given = new HashMap<>();
        fields.forEach((name, value) -> {
            if (value != null) {
                given.put(name, value instanceof Map<?, ?> nested ? withoutNulls(nested) : value);
            }
        });
        return given;
    }

    public static String hash(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The values as they should be written: 2 rather than 2.0. */
    public static Map<String, @Nullable Object> plain(Map<String, ? extends @Nullable Object> values) {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        values.forEach((key, value) -> plain.put(key, value == null ? null : Values.forJson(value)));
        return plain;
    }

    /** About how many bytes the values take. */
    public static int weight(Map<String, ? extends @Nullable Object> values) {
        long weight = 0;
        for (Map.Entry<String, ? extends @Nullable Object> entry : values.entrySet()) {
            weight += entry.getKey().length() + Values.weight(entry.getValue()) + 32;
        }
        return (int) Math.min(weight, Integer.MAX_VALUE / 2);
    }
}
