package dev.sortie.tree;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The <code>{key}</code> marks inside a literal, for the ports that fill them with entries. */
public final class Placeholders {
    /** Its first group is the key. */
    public static final Pattern MARK = Pattern.compile("\\{([@\\p{L}_][^{}\\s\"]{0,999}+)}");

    private Placeholders() {}

    /** The keys that a text names, or the texts in a list or an object at any depth. */
    public static Stream<String> keys(@Nullable Object literal) {
        if (literal instanceof String text) {
            return MARK.matcher(text).results().map(mark -> mark.group(1));
        }
        if (literal instanceof Map<?, ?> fields) {
            return fields.values().stream().flatMap(Placeholders::keys);
        }
        return literal instanceof List<?> items ? items.stream().flatMap(Placeholders::keys) : Stream.empty();
    }
}
