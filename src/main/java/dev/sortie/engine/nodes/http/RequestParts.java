package dev.sortie.engine.nodes.http;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the inputs of an {@link HttpRequest} ask for, once its entries are filled in.
 *
 * @param target the encoded path and query. It is empty, or begins with a slash or a question mark
 * @param timeoutMs zero for the service's own
 */
public record RequestParts(
        String service,
        String method,
        String target,
        Map<String, String> headers,
        @Nullable Object body,
        long timeoutMs) {
    static final String SERVICE = "service";
    static final String METHOD = "method";
    static final String PATH = "path";
    static final String QUERY = "query";
    static final String HEADERS = "headers";
    static final String BODY = "body";
    static final String TIMEOUT = "timeout_ms";

    public static final long MAX_TIMEOUT_MS = 600_000;

    private static final List<String> METHODS = List.of("GET", "HEAD", "OPTIONS", "PUT", "DELETE", "POST", "PATCH");

    /** Throws {@link ScriptException} if the inputs make no request. The path among them must be encoded already. */
    public static RequestParts of(Map<String, Object> inputs) {
        String method = method(inputs.get(METHOD));
        Object body = given(inputs.get(BODY));
        if (body != null && isSafe(method)) {
            throw new ScriptException("a " + method + " has no body. Set the method, or use the query");
        }
        long timeoutMs = (long) Values.number(inputs.getOrDefault(TIMEOUT, 0));
        if (timeoutMs > MAX_TIMEOUT_MS) {
            throw new ScriptException(TIMEOUT + " is over the limit of " + MAX_TIMEOUT_MS);
        }
        return new RequestParts(
                String.valueOf(inputs.get(SERVICE)),
                method,
                RequestTarget.withQuery(String.valueOf(inputs.getOrDefault(PATH, "")), object(inputs, QUERY)),
                RequestHeaders.of(object(inputs, HEADERS)),
                body,
                timeoutMs);
    }

    /** Whether it changes nothing at the service. */
    public boolean isSafe() {
        return isSafe(method);
    }

    /** Whether sending it twice does what sending it once does. */
    public boolean isIdempotent() {
        return isIdempotent(method);
    }

    static boolean isIdempotent(String method) {
        return !method.equals("POST") && !method.equals("PATCH");
    }

    static String method(@Nullable Object input) {
        String method =
                String.valueOf(requireNonNullElse(given(input), "GET")).strip().toUpperCase(Locale.ROOT);
        if (!METHODS.contains(method)) {
            throw new ScriptException(
                    "the method " + Values.describe(input) + " is not one of " + String.join(", ", METHODS));
        }
        return method;
    }

    /** Editors write an empty attribute for a port that was left blank. */
    static @Nullable Object given(@Nullable Object input) {
        return "".equals(input) ? null : input;
    }

    private static boolean isSafe(String method) {
        return method.equals("GET") || method.equals("HEAD") || method.equals("OPTIONS");
    }

    private static Map<?, ?> object(Map<String, Object> inputs, String port) {
        if (requireNonNullElse(given(inputs.get(port)), Map.of()) instanceof Map<?, ?> fields) {
            return fields;
        }
        throw new ScriptException("the port '" + port + "' takes an object, such as json:{\"name\": \"{entry}\"}");
    }
}
