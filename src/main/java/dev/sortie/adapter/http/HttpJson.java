package dev.sortie.adapter.http;

import dev.sortie.script.ValueReader;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The JSON of the HTTP protocol, apart from reading reports. */
public final class HttpJson {
    /** Accepts NaN and Infinity, which are not JSON but which Python's library writes. */
    public static final JsonMapper MAPPER = JsonMapper.builder(
                    ValueReader.factory().build())
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private static final int LONGEST_REFUSAL = 300;

    private HttpJson() {}

    static byte[] write(Object message) {
        return MAPPER.writeValueAsBytes(message);
    }

    /** The reason in the body of a refusal, or else its status line. */
    static String refusal(String body, String status) {
        String text = StringUtils.normalizeSpace(body);
        if (text.startsWith("{")) {
            text = message(text);
        }
        return StringUtils.abbreviate(text.isEmpty() || text.startsWith("<") ? status : text, LONGEST_REFUSAL);
    }

    private static String message(String json) {
        try {
            JsonNode fields = MAPPER.readTree(json);
            return Stream.of("message", "detail", "reason", "error", "title")
                    .map(fields::path)
                    .filter(JsonNode::isString)
                    .map(JsonNode::asString)
                    .findFirst()
                    .orElse(fields.isEmpty() ? "" : json);
        } catch (JacksonException e) {
            return json;
        }
    }
}
