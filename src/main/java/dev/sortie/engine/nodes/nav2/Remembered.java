package dev.sortie.engine.nodes.nav2;

import dev.sortie.engine.NodeContext;
import dev.sortie.engine.TreeState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value that a node keeps between ticks, to see whether it changes. */
final class Remembered {
    private final int cell;
    private final int revision;

    Remembered(NodeContext context, String name) {
        cell = context.cell(name);
        revision = context.word(name + "Revision");
    }

    @Nullable
    Object get(TreeState state) {
        return state.cell(cell);
    }

    /** Keeps the value, and returns whether it differs from the one before. */
    boolean update(TreeState state, @Nullable Object value) {
        boolean changed = !Objects.equals(state.cell(cell), value);
        // Stored even if it is equal, so that the next comparison of a long path is a quick check of identity.
        state.setCell(cell, value);
        if (changed) {
            state.set(revision, state.get(revision) + 1);
        }
        return changed;
    }
}
