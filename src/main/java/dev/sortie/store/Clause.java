package dev.sortie.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A piece of a query with the arguments for its question marks. */
record Clause(String sql, List<Object> arguments) {
    static Clause of(String sql, Object... arguments) {
        return new Clause(sql, Arrays.asList(arguments));
    }

    static Clause join(String separator, List<Clause> parts) {
        return new Clause(
                parts.stream().map(Clause::sql).collect(Collectors.joining(separator)),
                parts.stream().flatMap(part -> part.arguments().stream()).toList());
    }

    /** {@code more} are the arguments of {@code after}. */
    Clause within(String before, String after, Object... more) {
        List<Object> all = new ArrayList<>(arguments);
        all.addAll(Arrays.asList(more));
        return new Clause(before + sql + after, all);
    }

    Object[] values() {
        return arguments.toArray();
    }
}
