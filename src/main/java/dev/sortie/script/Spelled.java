package dev.sortie.script;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A literal such as {@code 007} that a subtree was given. Scripts compute with its value, and it keeps its spelling
 * wherever text is wanted. It exists only in a {@link Blackboard}'s slots, and leaves them as {@link #json}.
 *
 * @param value a number or a boolean
 * @param json the value, or the text if JSON has no number of that spelling
 */
public record Spelled(String text, Object value, Object json) {
    private static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][+-]?\\d++)?");

    /** What a script makes of a literal: a Spelled, a boolean in its usual spelling, or else the text itself. */
    public static Object of(String text) {
        Number number = Values.parseNumber(text);
        if (number != null) {
            return new Spelled(text, number, JSON_NUMBER.matcher(text).matches() ? number : text);
        }
        Boolean flag = Values.parseBoolean(text);
        if (flag == null) {
            return text;
        }
        return flag.toString().equals(text) ? flag : new Spelled(text, flag, flag);
    }

    /** The number or boolean behind a Spelled. Anything else is returned as it is. */
    public static @Nullable Object valueOf(@Nullable Object stored) {
        return stored instanceof Spelled spelled ? spelled.value : stored;
    }

    @Override
    public String toString() {
        return text;
    }
}
