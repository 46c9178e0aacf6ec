package dev.sortie.script;

import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An immutable map that knows its weight, so that copying it between entries costs nothing. */
final class JsonObject extends AbstractMap<String, @Nullable Object> {
    final int weight;
    private final Map<String, @Nullable Object> fields;

    JsonObject(Map<String, @Nullable Object> fields, int weight) {
        this.fields = fields;
        this.weight = weight;
    }

    @Override
    public @Nullable Object get(Object key) {
        return fields.get(key);
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        return fields.entrySet();
    }
}
