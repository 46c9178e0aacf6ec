package dev.sortie.engine.nodes;

import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.TreeState;
import java.util.List;

/** A node's way through the list that a port gives it. A list from an entry is kept as it was at the start. */
final class Items {
    private final Input source;
    private final int taken;
    private final int kept;

    Items(NodeContext context, String port) {
        source = context.input(port);
        taken = context.word("taken");
        kept = context.cell("items");
    }

    void restart(TreeState state) {
        state.set(taken, 0);
        if (source.literal() == null) {
            List<?> list = (List<?>) source.value(state);
            state.spend(list.size());
            state.setCell(kept, list);
        }
    }

    boolean hasNext(TreeState state) {
        return state.get(taken) < list(state).size();
    }

    long taken(TreeState state) {
        return state.get(taken);
    }

    Object next(TreeState state) {
        long index = state.get(taken);
        state.set(taken, index + 1);
        return list(state).get((int) index);
    }

    private List<?> list(TreeState state) {
        return (source.literal() != null ? source.literal() : state.cell(kept)) instanceof List<?> list
                ? list
                : List.of();
    }
}
