package dev.sortie.engine.nodes;

import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;

/** Short forms for the models of built-in nodes, all of which are pure. */
public final class Models {
    private Models() {}

    public static NodeModel control(String id, String description, PortModel... ports) {
        return pure(id, NodeKind.CONTROL, description, ports);
    }

    public static NodeModel decorator(String id, String description, PortModel... ports) {
        return pure(id, NodeKind.DECORATOR, description, ports);
    }

    static NodeModel action(String id, String description, PortModel... ports) {
        return pure(id, NodeKind.ACTION, description, ports);
    }

    static NodeModel condition(String id, String description, PortModel... ports) {
        return pure(id, NodeKind.CONDITION, description, ports);
    }

    private static NodeModel pure(String id, NodeKind kind, String description, PortModel... ports) {
        return NodeModel.of(id, kind, description, ports).with(NodeModel.Trait.PURE);
    }
}
