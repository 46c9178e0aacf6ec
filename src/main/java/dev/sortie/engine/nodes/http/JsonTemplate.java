package dev.sortie.engine.nodes.http;

import static java.util.Objects.requireNonNull;

import dev.sortie.script.Values;
import dev.sortie.tree.Placeholders;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * Fills the placeholders in a JSON literal. A text that is one placeholder becomes the entry's value, of whatever type.
 * It works on values and not on their JSON, so no entry can change the shape around it.
 */
final class JsonTemplate {
    private final Function<String, Object> entries;
    private long charactersLeft = Values.MAX_WEIGHT;

    private JsonTemplate(Function<String, Object> entries) {
        this.entries = entries;
    }

    /** Throws {@link ScriptException} if the result is too large. */
    static Object fill(Object literal, Function<String, Object> entries) {
        return Values.of(requireNonNull(new JsonTemplate(entries).filled(literal)));
    }

    private @Nullable Object filled(@Nullable Object literal) {
        if (literal instanceof Map<?, ?> fields) {
            Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
            fields.forEach((name, value) -> copy.put(name, filled(value)));
            return copy;
        }
        if (literal instanceof List<?> items) {
            List<@Nullable Object> copy = new ArrayList<>();
            items.forEach(item -> copy.add(filled(item)));
            return copy;
        }
        if (!(literal instanceof String text)) {
            return literal;
        }
        Matcher marks = Placeholders.MARK.matcher(text);
        return marks.matches()
                ? entries.apply(marks.group(1))
                : marks.replaceAll(mark -> Matcher.quoteReplacement(text(mark.group(1))));
    }

    private String text(String key) {
        String text = Values.text(entries.apply(key));
        charactersLeft -= text.length();
        if (charactersLeft < 0) {
            throw Values.tooLarge();
        }
        return text;
    }
}
