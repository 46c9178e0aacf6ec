package dev.sortie.engine.nodes.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.tree.Placeholders;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Builds the path and query of a call. Values are percent-encoded, and a path that any server could resolve to a place
 * outside the service's URL is refused. Every method throws {@link ScriptException} with the reason.
 */
public final class RequestTarget {
    private static final int MAX_LENGTH = 8000;
    private static final String UNRESERVED = "-._~";
    private static final String KEPT_IN_A_LITERAL = "/?:@!$&'()*+,;=";
    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

    /** Some servers take a backslash for a slash, and some drop what follows a semicolon, a space or a NUL. */
    private static final Pattern DOT_SEGMENT = Pattern.compile("[/\\\\]\\.\\.?([/\\\\;?#\\x00- ]|$)");

    /** Each proxy on the way may decode the path once more. */
    private static final int DECODINGS = 4;

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private RequestTarget() {}

    /** A path as a tree wrote it, perhaps with a query. Each entry in it stays within one segment or parameter. */
    static String ofTemplate(String template, Function<String, Object> entries) {
        if (template.contains("#")) {
            throw new ScriptException("the path has a #, which is never sent. Write %23");
        }
        StringBuilder target = new StringBuilder(template.startsWith("/") || template.startsWith("?") ? "" : "/");
        Matcher marks = Placeholders.MARK.matcher(template);
        int query = template.indexOf('?');
        int from = 0;
        while (marks.find()) {
            appendLiteral(target, template.substring(from, marks.start()));
            String value = scalar(entries.apply(marks.group(1)), "the entry '" + marks.group(1) + "' in the path");
            if (value.isEmpty() && (query < 0 || marks.start() < query)) {
                // DELETE /pallets/{id} would otherwise address the whole collection.
                throw new ScriptException("the entry '" + marks.group(1) + "' in the path is empty");
            }
            append(target, value, "");
            from = marks.end();
        }
        appendLiteral(target, template.substring(from));
        return checked(target.toString());
    }

    /** A path that one entry holds. Its slashes divide segments, and all else in it is data. */
    static String ofValue(String path) {
        StringBuilder target = new StringBuilder(path.startsWith("/") ? "" : "/");
        append(target, path, "/:");
        return checked(target.toString());
    }

    /** Adds parameters to a target that one of the methods above has made. */
    static String withQuery(String target, Map<?, ?> parameters) {
        String query = form(parameters, MAX_LENGTH - target.length());
        return query.isEmpty() ? target : target + (target.contains("?") ? "&" : "?") + query;
    }

    /** Encodes an object as a query or a form. A list repeats its name, and null leaves it out. */
    public static String form(Map<?, ?> fields, int maxLength) {
        StringBuilder form = new StringBuilder();
        fields.forEach((name, value) -> {
            for (Object item : value instanceof List<?> items ? items : Collections.singleton(value)) {
                if (item != null) {
                    append(form.append(form.isEmpty() ? "" : "&"), String.valueOf(name), "", maxLength);
                    append(form.append('='), Values.text(item), "", maxLength);
                }
            }
        });
        return form.toString();
    }

    static String scalar(Object value, String what) {
        if (value instanceof Map || value instanceof List) {
            throw new ScriptException(what + " is " + Values.describe(value) + ", not text or a number");
        }
        return Values.text(value);
    }

    private static String checked(String target) {
        String path = StringUtils.substringBefore(target, '?');
        if (path.contains("//")) {
            throw new ScriptException("the path " + Values.describe(path)
                    + " has two slashes in a row. Give only the part below the service's URL");
        }
        String decoded = path;
        for (int round = 0; round < DECODINGS; round++) {
            decoded = ESCAPE.matcher(decoded)
                    .replaceAll(escape ->
                            Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
        }
        if (DOT_SEGMENT.matcher(decoded).find()) {
            throw new ScriptException("the path " + Values.describe(path)
                    + " has a segment . or .., which could lead out of the service's URL");
        }
        return target;
    }

    /** Escapes that the tree's author wrote stay as they are. */
    private static void appendLiteral(StringBuilder target, String text) {
        if (StringUtils.containsAny(text, '{', '}')) {
            throw new ScriptException("the path has a brace that names no entry. Write {key}, or %7B and %7D");
        }
        Matcher escapes = ESCAPE.matcher(text);
        int from = 0;
        while (escapes.find()) {
            append(target, text.substring(from, escapes.start()), KEPT_IN_A_LITERAL);
            target.append(escapes.group());
            from = escapes.end();
        }
        append(target, text.substring(from), KEPT_IN_A_LITERAL);
    }

    private static void append(StringBuilder target, String text, String kept) {
        append(target, text, kept, MAX_LENGTH);
    }

    private static void append(StringBuilder target, String text, String kept, int maxLength) {
        // Encoding never shortens a text, so one that is too long already is not read.
        requireWithin(target.length() + (long) text.length(), maxLength);
        for (byte unit : text.getBytes(UTF_8)) {
            if (unit > 0
                    && (Character.isLetterOrDigit(unit) || UNRESERVED.indexOf(unit) >= 0 || kept.indexOf(unit) >= 0)) {
                target.append((char) unit);
            } else {
                HEX.toHexDigits(target.append('%'), unit);
            }
        }
        requireWithin(target.length(), maxLength);
    }

    private static void requireWithin(long length, int maxLength) {
        if (length > maxLength) {
            throw new ScriptException(
                    maxLength > MAX_LENGTH
                            ? "the form is longer than the limit of " + maxLength + " characters"
                            : "the path and query are longer than the limit of " + MAX_LENGTH + " characters");
        }
    }
}
