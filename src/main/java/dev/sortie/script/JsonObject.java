package dev.sortie.script;

import dev.sortie.memory.Measured;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An immutable map that knows its weight and size, so that copying it between entries costs nothing. */
final class JsonObject extends AbstractMap<String, @Nullable Object> implements Measured {
    static final JsonObject EMPTY = new JsonObject(new FieldNames(new String[0]), new Object[0], 0);

    private static final int OWN_BYTES = 40;

    final int weight;
    final int bytes;

    /** See {@link Members#height}. */
    final byte height;

    private final FieldNames names;
    private final @Nullable Object[] values;

    /** {@code bytesOfNames} is zero if an earlier object of the same value has counted them. */
    JsonObject(FieldNames names, @Nullable Object[] values, long bytesOfNames) {
        this.names = names;
        this.values = values;
        weight = Members.weight(values, names.weight);
        bytes = Members.bytes(values, OWN_BYTES + bytesOfNames);
        height = Members.height(values);
    }

    @Override
    public @Nullable Object get(Object key) {
        int index = names.indexOf(key);
        return index < 0 ? null : values[index];
    }

    @Override
    public boolean containsKey(Object key) {
        return names.indexOf(key) >= 0;
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Map.Entry<String, @Nullable Object>> iterator() {
                return new Fields();
            }

            @Override
            public int size() {
                return values.length;
            }
        };
    }

    @Override
    public long heapBytes() {
        return Values.bytes(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof JsonObject object)) {
            return super.equals(other);
        }
        if (object == this || weight != object.weight || values.length != object.values.length) {
            return object == this;
        }
        for (int i = 0; i < values.length; i++) {
            // Mostly both have their fields in the same order.
            int index = object.names.get(i).equals(names.get(i)) ? i : object.names.indexOf(names.get(i));
            if (index < 0 || !Objects.equals(values[i], object.values[index])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return entrySet().hashCode();
    }

    private final class Fields implements Iterator<Map.Entry<String, @Nullable Object>> {
        private int next;

        @Override
        public boolean hasNext() {
            return next < values.length;
        }

        @Override
        public Map.Entry<String, @Nullable Object> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            int index = next++;
            return new SimpleImmutableEntry<String, @Nullable Object>(names.get(index), values[index]);
        }
    }
}
