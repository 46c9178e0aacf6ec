package dev.sortie.robot.session;

import dev.sortie.common.Json;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Measured;
import dev.sortie.robot.Report;
import dev.sortie.script.Values;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The latest value of everything that a robot reports, within bounds. */
final class Telemetry {
    static final int MAX_KEYS = 10_000;
    static final int MAX_WEIGHT = 4 << 20;

    private Map<String, Object> values = new HashMap<>();

    /** Whether a snapshot has {@code values}, so that the next change must be made to a copy. */
    private boolean shared;

    private long weight;
    private long bytes;

    Map<String, Object> values() {
        return Collections.unmodifiableMap(values);
    }

    /** The values as they are now, and as they should be written. It copies nothing, so a list of robots is cheap. */
    Map<String, @Nullable Object> snapshot() {
        shared = true;
        return new Snapshot(values, bytes);
    }

    void clear() {
        values = new HashMap<>();
        shared = false;
        weight = 0;
        bytes = 0;
    }

    /** Returns why the values cannot be kept beside the robot's leaves, after dropping them all, or null. */
    @Nullable
    String update(Map<String, @Nullable Object> changes, @Nullable List<Report.Leaf> leaves, RobotMemory memory) {
        if (shared && !changes.isEmpty()) {
            values = new HashMap<>(values);
            shared = false;
        }
        changes.forEach((key, value) -> {
            Object old = values.get(key);
            // Robots repeat their paths and maps. The copy that is kept already costs the collector nothing more.
            if (Objects.equals(old, value)) {
                return;
            }
            if (value == null) {
                values.remove(key);
            } else {
                values.put(key, value);
            }
            weight += weight(key, value) - weight(key, old);
            bytes += bytes(key, value) - bytes(key, old);
        });
        if (values.size() > MAX_KEYS || weight > MAX_WEIGHT) {
            clear();
            return "the robot's telemetry passed the limit of " + MAX_KEYS + " keys or " + (MAX_WEIGHT >> 20) + " MiB";
        }
        if (!memory.resize(bytes, leaves)) {
            clear();
            return "the memory for robots has no room for its telemetry";
        }
        return null;
    }

    private static int weight(String key, @Nullable Object value) {
        return value == null ? 0 : key.length() + Values.weight(value);
    }

    private static long bytes(String key, @Nullable Object value) {
        return value == null ? 0 : Values.bytesOfEntry(key) + Values.bytes(value);
    }

    private static final class Snapshot extends AbstractMap<String, @Nullable Object> implements Measured {
        private final Map<String, Object> values;
        private final long bytes;

        Snapshot(Map<String, Object> values, long bytes) {
            this.values = values;
            this.bytes = bytes;
        }

        @Override
        public Set<Map.Entry<String, @Nullable Object>> entrySet() {
            return Collections.unmodifiableMap(Json.plain(values)).entrySet();
        }

        @Override
        public int size() {
            return values.size();
        }

        @Override
        public long heapBytes() {
            return HeapSize.MAP + bytes;
        }
    }
}
