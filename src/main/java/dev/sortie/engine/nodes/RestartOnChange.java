package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.RUNNING;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Reference;
import java.util.Objects;

/** Halts its child and starts it over when an entry takes another value. Writing the same value changes nothing. */
final class RestartOnChange extends Decorator {
    private final Reference entry;
    private final int seen;

    RestartOnChange(NodeContext context) {
        super(context);
        entry = context.watch(EntryWatch.PORT.name());
        seen = context.cell("value");
    }

    @Override
    protected int tick(TreeState state) {
        Object value = entry.get(state.board());
        if (!Objects.equals(value, state.cell(seen))) {
            state.setCell(seen, value);
            if (status(state) == RUNNING) {
                startChildOver(state);
            }
        }
        return tickChild(state);
    }
}
