package dev.sortie.robot.session;

import dev.sortie.script.Values;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The latest value of everything that a robot reports, within bounds. */
final class Telemetry {
    static final int MAX_KEYS = 10_000;
    static final int MAX_WEIGHT = 4 << 20;

    private final Map<String, Object> values = new HashMap<>();
    private long weight;

    Map<String, Object> values() {
        return Collections.unmodifiableMap(values);
    }

    void clear() {
        values.clear();
        weight = 0;
    }

    /** Returns false if the bounds are passed. */
    boolean update(Map<String, @Nullable Object> changes) {
        changes.forEach((key, value) -> {
            Object old = value == null ? values.remove(key) : values.put(key, value);
            weight += weight(key, value) - weight(key, old);
        });
        return values.size() <= MAX_KEYS && weight <= MAX_WEIGHT;
    }

    private static int weight(String key, @Nullable Object value) {
        return value == null ? 0 : key.length() + Values.weight(value);
    }
}
