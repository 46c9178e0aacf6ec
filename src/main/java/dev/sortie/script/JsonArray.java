package dev.sortie.script;

import dev.sortie.memory.Measured;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** An immutable list that knows its weight and size, so that copying it between entries costs nothing. */
final class JsonArray extends AbstractList<@Nullable Object> implements RandomAccess, Measured {
    static final JsonArray EMPTY = new JsonArray(new Object[0]);

    private static final int OWN_BYTES = 32;

    final int weight;
    final int bytes;

    /** See {@link Members#height}. */
    final byte height;

    private final @Nullable Object[] items;

    JsonArray(@Nullable Object[] items) {
        this.items = items;
        weight = Members.weight(items, 0);
        bytes = Members.bytes(items, OWN_BYTES);
        height = Members.height(items);
    }

    @Override
    public @Nullable Object get(int index) {
        return items[index];
    }

    @Override
    public int size() {
        return items.length;
    }

    @Override
    public long heapBytes() {
        return Values.bytes(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JsonArray array
                ? weight == array.weight && Arrays.equals(items, array.items)
                : super.equals(other);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(items);
    }
}
