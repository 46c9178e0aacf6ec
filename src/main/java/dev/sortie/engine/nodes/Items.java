package dev.sortie.engine.nodes;

import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.TreeState;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A node's position in the list that a port gives it. A list from an entry is kept as it was at the start. */
final class Items {
    private final Input source;
    private final UnaryOperator<Object> toList;
    private final @Nullable Object literal;
    private final int taken;
    private final int kept;

    Items(NodeContext context, String port, UnaryOperator<Object> toList) {
        this.toList = toList;
        source = context.input(port);
        Object given = source.literal();
        literal = given == null ? null : toList.apply(given);
        taken = context.word("taken");
        kept = context.cell("items");
    }

    void restart(TreeState state) {
        state.set(taken, 0);
        if (literal == null) {
            state.setCell(kept, toList.apply(source.value(state)));
            state.spend(list(state).size());
        }
    }

    void clear(TreeState state) {
        state.set(taken, 0);
        state.setCell(kept, null);
    }

    boolean hasNext(TreeState state) {
        return state.get(taken) < list(state).size();
    }

    long taken(TreeState state) {
        return state.get(taken);
    }

    List<?> soFar(TreeState state) {
        return list(state).stream().limit(taken(state)).toList();
    }

    Object next(TreeState state) {
        long index = state.get(taken);
        state.set(taken, index + 1);
        return list(state).get((int) index);
    }

    private List<?> list(TreeState state) {
        return (literal != null ? literal : state.cell(kept)) instanceof List<?> list ? list : List.of();
    }
}
