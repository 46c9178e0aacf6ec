package dev.sortie.script;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the objects of one value, so that those with the same fields share their names. */
final class ObjectMaker {
    private static final int MAX_REMEMBERED = 1000;

    private final Map<List<String>, FieldNames> known = new HashMap<>();

    private @Nullable FieldNames latest;
    private long bytesOfNames;

    /** What the names of all objects so far take. */
    long bytesOfNames() {
        return bytesOfNames;
    }

    /** An object of the names from an index on. One that is like the one before it makes no garbage. */
    JsonObject make(List<String> names, int from, @Nullable Object[] values) {
        return latest != null && latest.areEndOf(names, from)
                ? new JsonObject(latest, values, 0)
                : make(names.subList(from, names.size()).toArray(String[]::new), values);
    }

    /** Keeps both arrays. Of two fields with one name, the later counts. */
    JsonObject make(String[] names, @Nullable Object[] values) {
        if (names.length == 0) {
            return JsonObject.EMPTY;
        }
        List<String> key = Arrays.asList(names);
        FieldNames shared = known.get(key);
        if (shared != null) {
            latest = shared;
            return new JsonObject(shared, values, 0);
        }
        FieldNames made = new FieldNames(names);
        if (!made.areDistinct()) {
            Map<String, @Nullable Object> last = new LinkedHashMap<>();
            for (int i = 0; i < names.length; i++) {
                last.put(names[i], values[i]);
            }
            return make(last.keySet().toArray(String[]::new), last.values().toArray());
        }
        if (known.size() < MAX_REMEMBERED) {
            known.put(key, made);
        }
        long bytes = made.bytes();
        bytesOfNames += bytes;
        return new JsonObject(made, values, bytes);
    }
}
