package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;

import dev.sortie.engine.Code;
import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Starts its child only if a script holds. The script is not asked again while the child runs. */
final class Precondition extends Decorator {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.decorator(
                    "Precondition",
                    "Starts its child if a script holds.",
                    PortModel.required("if", PortType.SCRIPT, "The condition."),
                    PortModel.optional("else", PortType.STATUS, "FAILURE", "The result if it does not hold.")),
            Precondition::new));

    private final Code condition;
    private final Input otherwise;

    private Precondition(NodeContext context) {
        super(context);
        condition = context.code("if");
        otherwise = context.input("else");
    }

    @Override
    protected int tick(TreeState state) {
        if (child.status(state) == RUNNING || condition.test(state)) {
            return tickChild(state);
        }
        int result = otherwise.status(state);
        return result == FAILURE ? fail(state, "its condition does not hold") : result;
    }
}
