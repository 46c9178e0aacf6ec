package dev.sortie.engine;

import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeModel;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A type of node. A plug-in adds one by implementing this, as a Spring bean or as a service in a jar. */
public interface NodeType {
    NodeModel model();

    /** Compiles one node. Called once for each place that it stands in, not for each mission. */
    Node create(NodeContext context);

    /** What is wrong with a node beyond what the model says, as a sentence, or null. */
    default @Nullable String problem(NodeDefinition node) {
        return null;
    }

    static NodeType of(NodeModel model, Function<NodeContext, Node> factory) {
        return of(model, factory, node -> null);
    }

    static NodeType of(
            NodeModel model, Function<NodeContext, Node> factory, Function<NodeDefinition, @Nullable String> check) {
        return new NodeType() {
            @Override
            public NodeModel model() {
                return model;
            }

            @Override
            public Node create(NodeContext context) {
                return factory.apply(context);
            }

            @Override
            public @Nullable String problem(NodeDefinition node) {
                return check.apply(node);
            }
        };
    }
}
