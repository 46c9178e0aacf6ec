package dev.sortie.treetest;

import dev.sortie.script.Spelled;
import dev.sortie.script.Values;
import dev.sortie.tree.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A value of a test file with its line. A scalar stays text until it is known what it should be, so that {@code no} and
 * {@code 007} mean what their author meant.
 */
sealed interface Item {
    /** That of its key, if it has one. */
    int line();

    /** As JSON would have it. */
    @Nullable
    Object value();

    /** {@code textLine} is where the text begins, which for a block of text is below its key. */
    record Scalar(int line, int textLine, String text, boolean quoted) implements Item {
        private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

        @Override
        public @Nullable Object value() {
            if (quoted) {
                return text;
            }
            Object read = NULLS.contains(text) ? null : Spelled.of(text);
            return read instanceof Spelled spelled ? spelled.json() : read;
        }
    }

    record Items(int line, List<Item> items) implements Item {
        @Override
        public Object value() {
            List<@Nullable Object> values = new ArrayList<>();
            items.forEach(item -> values.add(item.value()));
            return values;
        }
    }

    record Fields(int line, Map<String, Item> fields) implements Item {
        @Override
        public Object value() {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            fields.forEach((name, item) -> values.put(name, item.value()));
            return values;
        }

        /** Null if the field is left out or empty. */
        @Nullable
        Item get(String name) {
            Item item = fields.get(name);
            return item == null || item.isNull() ? null : item;
        }

        Fields only(Collection<String> names) {
            Map<String, Item> kept = new LinkedHashMap<>(fields);
            kept.keySet().retainAll(names);
            return new Fields(line, kept);
        }

        void refuseOthersThan(Collection<String> known) {
            fields.forEach((name, item) -> {
                if (!known.contains(name)) {
                    throw item.bad("There is no key " + Values.describe(name) + " here."
                            + Spelling.choice(name, new TreeSet<>(known)));
                }
            });
        }
    }

    default boolean isNull() {
        return this instanceof Scalar && value() == null;
    }

    /** A single value stands for a list of one. */
    default List<Item> asList() {
        return this instanceof Items list ? list.items() : isNull() ? List.of() : List.of(this);
    }

    /** {@code what} names it in a refusal. */
    default Fields asFields(String what) {
        if (isNull()) {
            return new Fields(line(), Map.of());
        }
        if (this instanceof Fields fields) {
            return fields;
        }
        throw bad("'" + what + "' must have keys and values.");
    }

    default String asText(String what) {
        if (this instanceof Scalar scalar) {
            return scalar.text();
        }
        throw bad("'" + what
                + "' must be text. If it begins with a brace or a bracket, or has a colon, put it in quotes.");
    }

    default BadTestFile bad(String message) {
        return new BadTestFile(line(), message);
    }
}
