package dev.sortie.common;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Finds the halves of surrogate pairs that a Java string can hold, and UTF-8 cannot. */
public final class Unicode {
    /** An escaped backslash is matched too, so that what follows it is not taken for an escape. */
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:\\\\|u(d[89a-f][0-9a-f]{2}))");

    private Unicode() {}

    /** The index of the first lone surrogate from {@code from} on, or -1. */
    public static int loneSurrogate(String text, int from) {
        for (int i = from; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (Character.isBmpCodePoint(text.codePointAt(i))) {
                    return i;
                }
                i++;
            }
        }
        return -1;
    }

    /** The same JSON with its lone surrogates as escapes, so that it survives being encoded. */
    public static String escapeLoneSurrogates(String json) {
        int lone = loneSurrogate(json, 0);
        if (lone < 0) {
            return json;
        }
        StringBuilder escaped = new StringBuilder();
        int copied = 0;
        for (; lone >= 0; lone = loneSurrogate(json, copied)) {
            escaped.append(json, copied, lone).append("\\u").append(Integer.toHexString(json.charAt(lone)));
            copied = lone + 1;
        }
        return escaped.append(json, copied, json.length()).toString();
    }

    /** Undoes {@link #escapeLoneSurrogates}. Jackson would do so in values, but refuses such an escape in a key. */
    public static String unescapeSurrogates(String json) {
        if (!json.contains("\\ud")) {
            return json;
        }
        return ESCAPE.matcher(json)
                .replaceAll(escape ->
                        escape.group(1) == null ? "$0" : Character.toString(HexFormat.fromHexDigits(escape.group(1))));
    }
}
