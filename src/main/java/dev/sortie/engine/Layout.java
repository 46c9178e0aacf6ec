package dev.sortie.engine;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where everything is in a mission's arrays. Filled while a tree is compiled, and only read afterwards. */
final class Layout {
    enum Kind {
        NUMBER,
        STATUS,
        CELL
    }

    /** A node's word or cell. A checkpoint stores it under its name, not under its index. */
    record Field(String name, Kind kind, int index) {}

    final List<EntryName> entries = new ArrayList<>();
    final Map<Integer, Object> initialValues = new HashMap<>();
    final BitSet declared = new BitSet();

    /** The slots whose versions some node compares. Writing an equal value to one of them is still a change. */
    final BitSet watched = new BitSet();

    int words;
    int cells;

    /** Kept answers take the last words. They are no part of the state: dropping them changes no result. */
    int keptAnswers;

    private final Map<EntryName, Integer> slots = new HashMap<>();

    int allocate(EntryName name) {
        return slots.computeIfAbsent(name, unused -> {
            entries.add(name);
            return entries.size() - 1;
        });
    }

    @Nullable
    Integer find(EntryName name) {
        return slots.get(name);
    }

    boolean isDeclared(int slot) {
        return declared.get(slot);
    }
}
