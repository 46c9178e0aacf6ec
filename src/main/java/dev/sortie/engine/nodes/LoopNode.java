package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.RUNNING;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.Iterates;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Output;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * LoopInt, LoopDouble, LoopBool and LoopString: write each item of a list to an entry and run the child for it, one
 * item a tick. The list is read once, when the loop starts. A failing child ends the loop.
 */
final class LoopNode extends Decorator implements Iterates {
    static final List<NodeType> TYPES = List.of(
            type("LoopInt", PortType.INTEGERS, PortType.INTEGER),
            type("LoopDouble", PortType.NUMBERS, PortType.NUMBER),
            type("LoopBool", PortType.BOOLEANS, PortType.BOOLEAN),
            type("LoopString", PortType.TEXTS, PortType.TEXT));

    private final Items items;
    private final Output value;
    private final Input ifEmpty;

    private LoopNode(NodeContext context) {
        super(context);
        items = new Items(context, "queue", UnaryOperator.identity());
        value = context.output("value");
        ifEmpty = context.input("if_empty");
    }

    private static NodeType type(String id, PortType list, PortType item) {
        return NodeType.of(
                Models.decorator(
                        id,
                        "Runs its child for each item of a list.",
                        PortModel.required("queue", list, "The items: a;b;c, or an entry with a list."),
                        PortModel.optional("if_empty", PortType.STATUS, "SUCCESS", "The result once no item is left."),
                        PortModel.output("value", item, "The current item.")),
                LoopNode::new);
    }

    @Override
    protected int tick(TreeState state) {
        if (status(state) == IDLE) {
            items.restart(state);
        }
        if (child.status(state) != RUNNING) {
            if (!items.hasNext(state)) {
                return ifEmpty.status(state);
            }
            value.set(state, items.next(state));
        }
        return tickChild(state) == FAILURE ? FAILURE : RUNNING;
    }

    @Override
    public List<?> itemsTaken(TreeState state) {
        return items.soFar(state);
    }
}
