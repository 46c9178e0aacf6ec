package dev.sortie.memory;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Unmodifiable collections for the parts of a tree, of which most have one member or none. Going through those of
 * {@link Map#of()} makes garbage, and a large tree is gone through many times.
 */
public final class Frozen {
    private Frozen() {}

    /** Keeps the order. The caller must not change the map afterwards. */
    public static <K, V> Map<K, V> map(Map<K, V> map) {
        if (map.size() != 1) {
            return map.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(map);
        }
        Map.Entry<K, V> only = map.entrySet().iterator().next();
        return Collections.singletonMap(only.getKey(), only.getValue());
    }

    /** Keeps the order. The caller must not change the set afterwards. */
    public static <T> Set<T> set(Set<T> set) {
        if (set.size() != 1) {
            return set.isEmpty() ? Collections.emptySet() : Collections.unmodifiableSet(set);
        }
        return Collections.singleton(set.iterator().next());
    }

    public static <T> List<T> list(Collection<T> items) {
        return items.isEmpty() ? Collections.emptyList() : List.copyOf(items);
    }
}
