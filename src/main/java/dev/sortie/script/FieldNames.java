package dev.sortie.script;

import dev.sortie.memory.HeapSize;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The names of an object's fields, in order. The 20,000 points of a path share one. */
final class FieldNames {
    private static final int LONGEST_SCAN = 8;
    private static final int OWN_BYTES = 32;

    final long weight;

    private final String[] names;
    private final @Nullable Map<String, Integer> indexes;

    FieldNames(String[] names) {
        this.names = names;
        indexes = names.length > LONGEST_SCAN ? new HashMap<>() : null;
        long total = 0;
        for (int i = 0; i < names.length; i++) {
            total += names[i].length() + Members.WEIGHT;
            if (indexes != null) {
                indexes.putIfAbsent(names[i], i);
            }
        }
        weight = total;
    }

    String get(int index) {
        return names[index];
    }

    /** Negative if there is no such field. */
    int indexOf(@Nullable Object name) {
        if (indexes != null) {
            Integer index = indexes.get(name);
            return index == null ? -1 : index;
        }
        int hash = Objects.hashCode(name);
        for (int i = 0; i < names.length; i++) {
            if (names[i].hashCode() == hash && names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }

    /** Whether these are the list's names from an index on. */
    boolean areEndOf(List<String> list, int from) {
        boolean same = list.size() - from == names.length;
        for (int i = 0; same && i < names.length; i++) {
            same = names[i].equals(list.get(from + i));
        }
        return same;
    }

    boolean areDistinct() {
        for (int i = 0; i < names.length; i++) {
            if (indexOf(names[i]) != i) {
                return false;
            }
        }
        return true;
    }

    long bytes() {
        long bytes = OWN_BYTES + HeapSize.references(names.length);
        for (String name : names) {
            bytes += HeapSize.text(name.length());
        }
        return indexes == null ? bytes : bytes + HeapSize.MAP + (long) names.length * (HeapSize.MAP_ENTRY + Long.BYTES);
    }
}
