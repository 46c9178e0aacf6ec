package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Code;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Script: runs its code on every visit, and succeeds. */
final class RunScript extends Node {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.action("Script", "Runs a script.", PortModel.required("code", PortType.SCRIPT, "The script.")),
            RunScript::new));

    private final Code code;

    private RunScript(NodeContext context) {
        super(context);
        code = context.code("code");
    }

    @Override
    protected int tick(TreeState state) {
        code.run(state);
        return SUCCESS;
    }
}
