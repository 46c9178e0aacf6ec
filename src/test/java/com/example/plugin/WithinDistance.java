package com.example.plugin;

import dev.sortie.engine.Condition;
import dev.sortie.engine.Input;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;

/** An example of a node type: a condition on the length of a vector. META-INF/services names it. */
public final class WithinDistance implements NodeType {
    @Override
    public NodeModel model() {
        return NodeModel.of(
                        "WithinDistance",
                        NodeKind.CONDITION,
                        "Succeeds if a point is near the origin.",
                        PortModel.required("x", PortType.NUMBER, "Metres."),
                        PortModel.required("y", PortType.NUMBER, "Metres."),
                        PortModel.optional("radius", PortType.NUMBER, "1", "Metres."))
                // The answer depends on the ports alone, so a mission may sleep until one of them changes.
                .with(NodeModel.Trait.PURE);
    }

    @Override
    public Node create(NodeContext context) {
        Input x = context.input("x");
        Input y = context.input("y");
        Input radius = context.input("radius");
        return new Condition(context, true) {
            @Override
            protected boolean holds(TreeState state) {
                return Math.hypot(x.number(state), y.number(state)) <= radius.number(state);
            }
        };
    }
}
