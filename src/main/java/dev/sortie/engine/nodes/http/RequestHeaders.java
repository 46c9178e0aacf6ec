package dev.sortie.engine.nodes.http;

import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The rules for headers that a tree or a setting adds to a call. A refusal never quotes a value, which may be secret. */
public final class RequestHeaders {
    private static final int MAX_LENGTH = 16_000;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,99}");
    private static final Pattern VALUE = Pattern.compile("[\\t -~]*+");

    /** They frame the message, are Sortie's to set, or make some servers use another method or path. */
    private static final Pattern RESERVED = Pattern.compile(
            "host|connection|keep-alive|upgrade|te|trailer|expect|transfer-encoding|content-length|accept-encoding"
                    + "|idempotency-key|proxy-.*|x-(http-)?method(-override)?|x-(original|rewrite)-ur[li]");

    private RequestHeaders() {}

    /** The headers as texts, without those that are null. Throws {@link ScriptException} with the reason. */
    public static Map<String, String> of(Map<?, ?> fields) {
        Map<String, String> headers = new LinkedHashMap<>();
        long length = 0;
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            String name = String.valueOf(field.getKey());
            if (!NAME.matcher(name).matches()) {
                throw new ScriptException(Values.describe(name) + " is no name for a header");
            }
            if (RESERVED.matcher(canonical(name)).matches()) {
                throw new ScriptException("the header " + name + " cannot be set");
            }
            if (field.getValue() != null) {
                String value = RequestTarget.scalar(field.getValue(), "the header " + name);
                length += name.length() + value.length();
                if (length > MAX_LENGTH) {
                    throw new ScriptException("the headers are longer than the limit of " + MAX_LENGTH + " characters");
                }
                if (!VALUE.matcher(value).matches()) {
                    throw new ScriptException("the header " + name
                            + " has a line break or another character that is not printable ASCII");
                }
                headers.put(name, value.strip());
            }
        }
        return headers;
    }

    /** The same for all names that a server may take for one. Those behind CGI do not tell _ from -. */
    public static String canonical(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
