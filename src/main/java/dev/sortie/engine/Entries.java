package dev.sortie.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.Blackboard;
import dev.sortie.script.Reference;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** A mission's blackboard by name: the entries that its tree names, and those that were added since. */
final class Entries {
    private final Layout layout;
    private final Blackboard board;
    private @Nullable Map<EntryName, Integer> extra;

    Entries(Layout layout, Blackboard board) {
        this.layout = layout;
        this.board = board;
    }

    /** The same names over a copy of the board. */
    Entries copy(Blackboard copied) {
        Entries copy = new Entries(layout, copied);
        copy.extra = extra == null ? null : new LinkedHashMap<>(extra);
        return copy;
    }

    /** Writes entries of the main tree, all or none, and reports each slot that it wrote. */
    void write(Map<String, @Nullable Object> values, IntConsumer written) {
        Map<EntryName, @Nullable Object> named = new LinkedHashMap<>();
        values.forEach((key, value) -> named.put(Scope.MAIN.writable(key), value));
        named.entrySet().removeIf(entry -> entry.getValue() == null && find(entry.getKey()) == null);
        long growth = 0;
        int added = 0;
        for (Map.Entry<EntryName, @Nullable Object> entry : named.entrySet()) {
            Integer slot = find(entry.getKey());
            added += slot == null ? 1 : 0;
            growth += Math.max(
                    0, Values.weight(entry.getValue()) - (slot == null ? 0 : Values.weight(board.object(slot))));
        }
        if (growth > board.room()) {
            throw Blackboard.full();
        }
        checkRoomFor(added);
        named.forEach((name, value) -> {
            int slot = slot(name);
            board.set(slot, value);
            written.accept(slot);
        });
    }

    @Nullable
    Object read(EntryName name) {
        Integer slot = find(name);
        Object whole = slot == null ? null : board.get(slot);
        List<String> path = name.path();
        Integer holder = whole != null || path.size() == 1 ? null : find(name.holder());
        return holder == null
                ? whole
                : Reference.follow(
                        board.object(holder), path.subList(1, path.size()).toArray(String[]::new));
    }

    void forEach(ObjIntConsumer<EntryName> consumer) {
        for (int slot = 0; slot < layout.entries.size(); slot++) {
            consumer.accept(layout.entries.get(slot), slot);
        }
        if (extra != null) {
            extra.forEach(consumer::accept);
        }
    }

    /** The entries that no node names and that are set. */
    Map<EntryName, Object> extraValues() {
        Map<EntryName, Object> values = new HashMap<>();
        if (extra != null) {
            extra.forEach((name, slot) -> {
                if (board.isSet(slot)) {
                    values.put(name, requireNonNullElse(board.object(slot), board.number(slot)));
                }
            });
        }
        return values;
    }

    void replaceExtraValues(Map<?, ?> values) {
        if (extra != null) {
            extra.values().forEach(slot -> board.set(slot, null));
        }
        values.forEach((name, value) -> board.set(slot((EntryName) name), value));
    }

    Map<String, Object> ofMainTree() {
        Map<String, Object> values = new TreeMap<>();
        forEach((name, slot) -> {
            Object value = name.scope() == EntryName.MAIN ? board.get(slot) : null;
            if (value != null) {
                values.put(name.key(), Values.forJson(value));
            }
        });
        return values;
    }

    /** The slot of an entry, made now if no node names it. */
    int slot(EntryName name) {
        Integer known = find(name);
        if (known != null) {
            return known;
        }
        if (name.scope() == EntryName.TELEMETRY) {
            throw new ScriptException(
                    "a script taken from an entry can read only telemetry that the file itself names");
        }
        checkRoomFor(1);
        extra = extra == null ? new LinkedHashMap<>() : extra;
        int slot = layout.entries.size() + extra.size();
        board.ensureSlot(slot);
        extra.put(name, slot);
        board.addBytes(Values.bytesOfEntry(name.key()));
        return slot;
    }

    private @Nullable Integer find(EntryName name) {
        Integer slot = layout.find(name);
        return slot != null || extra == null ? slot : extra.get(name);
    }

    private void checkRoomFor(int added) {
        if (added + (extra == null ? 0 : extra.size()) > TreeState.MAX_EXTRA_ENTRIES) {
            throw new ScriptException("the blackboard would have more than the limit of " + TreeState.MAX_EXTRA_ENTRIES
                    + " entries that its tree does not name");
        }
    }
}
