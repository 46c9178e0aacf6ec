package dev.sortie.engine;

import java.util.function.ToIntFunction;

/** A port whose value is the key of an entry to write. If the port itself names an entry, that one holds the key. */
public final class Key {
    public static final int NO_SLOT = -1;

    private final Input key;
    private final Scope scope;
    private final boolean ownOnly;
    private final int fixedSlot;

    Key(Input key, Scope scope, boolean ownOnly, ToIntFunction<EntryName> slots) {
        this.key = key;
        this.scope = scope;
        this.ownOnly = ownOnly;
        fixedSlot = key.literal() instanceof String name ? resolve(scope, name, ownOnly, slots) : NO_SLOT;
    }

    /** The entry's slot, or {@link #NO_SLOT} if only the tree's own entries count and this is not one. */
    public int slot(TreeState state) {
        return key.literal() != null ? fixedSlot : resolve(scope, key.text(state), ownOnly, state.entries::slot);
    }

    private static int resolve(Scope scope, String name, boolean ownOnly, ToIntFunction<EntryName> slots) {
        EntryName entry = scope.writable(name);
        return ownOnly && (entry.scope() != scope.id() || name.startsWith("@")) ? NO_SLOT : slots.applyAsInt(entry);
    }
}
