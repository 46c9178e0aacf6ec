package dev.sortie.engine.nodes;

import dev.sortie.engine.Code;
import dev.sortie.engine.Condition;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Succeeds if its script's last value is true. */
final class ScriptCondition extends Condition {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.condition(
                    "ScriptCondition",
                    "Succeeds if a script holds.",
                    PortModel.required("code", PortType.SCRIPT, "The script.")),
            ScriptCondition::new));

    private final Code code;

    private ScriptCondition(NodeContext context) {
        super(
                context,
                context.definition()
                        .attributes()
                        .scripts()
                        .allMatch(script -> script.writes().isEmpty()));
        code = context.code("code");
    }

    @Override
    protected boolean holds(TreeState state) {
        return code.test(state);
    }
}
