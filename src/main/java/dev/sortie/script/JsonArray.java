package dev.sortie.script;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** An immutable list that knows its weight, so that copying it between entries costs nothing. */
final class JsonArray extends AbstractList<@Nullable Object> implements RandomAccess {
    final int weight;
    private final List<@Nullable Object> items;

    JsonArray(List<@Nullable Object> items, int weight) {
        this.items = items;
        this.weight = weight;
    }

    @Override
    public @Nullable Object get(int index) {
        return items.get(index);
    }

    @Override
    public int size() {
        return items.size();
    }
}
