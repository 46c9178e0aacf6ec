package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Iterates;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Output;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;
import java.util.Map;

/**
 * Runs its child for each item of a list, which is read once, at the start. Fails when the child does, passes over an
 * item whose child is skipped, and succeeds after the last. Like Repeat, it yields after a child that ended in the tick
 * that started it. A halt forgets the place.
 */
final class ForEach extends Decorator implements Iterates {
    private static final String ITEMS = "items";

    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.decorator(
                    "ForEach",
                    "Runs its child for each item of a JSON array, unless that fails.",
                    PortModel.required(ITEMS, PortType.ANY, "An entry with an array, a JSON array, or a;b;c."),
                    PortModel.output("item", PortType.ANY, "The current item."),
                    PortModel.output("index", PortType.UNSIGNED, "The current item's place, from 0.")),
            ForEach::new));

    private final Items items;
    private final Output item;
    private final Output index;

    private ForEach(NodeContext context) {
        super(context);
        items = new Items(context, ITEMS, ForEach::toList);
        item = context.output("item");
        index = context.output("index");
    }

    private static Object toList(Object value) {
        try {
            boolean json = value instanceof String text && text.stripLeading().startsWith("[");
            return PortType.LIST.convert(json ? PortType.JSON_PREFIX + value : value, Map.of());
        } catch (ScriptException e) {
            throw new ScriptException("the port '" + ITEMS + "': " + e.getMessage());
        }
    }

    @Override
    protected int tick(TreeState state) {
        if (status(state) != RUNNING) {
            items.restart(state);
        }
        int result = SUCCESS;
        if (child.status(state) == RUNNING) {
            result = tickChild(state);
        }
        if (result != RUNNING && result != FAILURE && items.hasNext(state)) {
            child.reset(state);
            index.setWhole(state, items.taken(state));
            item.set(state, items.next(state));

            result = tickChild(state);
        }
        if (result == RUNNING) {
            return RUNNING;
        }
        if (result != FAILURE && items.hasNext(state)) {
            state.requestTick();
            return RUNNING;
        }
        halt(state);
        return Status.of(result != FAILURE);
    }

    @Override
    protected void halt(TreeState state) {
        items.clear(state);
        resetChildren(state);
    }

    @Override
    public List<?> itemsTaken(TreeState state) {
        return items.soFar(state);
    }
}
