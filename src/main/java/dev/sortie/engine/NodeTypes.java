package dev.sortie.engine;

import static java.util.Objects.requireNonNull;

import dev.sortie.tree.Catalog;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeModel;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All node types that run inside this service, and the named constants. */
public final class NodeTypes implements Catalog {
    private final Map<String, NodeType> types = new HashMap<>();
    private final Map<String, NodeModel> models = new LinkedHashMap<>();
    private final Map<String, Object> constants;

    public NodeTypes(Collection<NodeType> all, Map<String, Object> constants) {
        for (NodeType type : all) {
            NodeModel model = type.model();
            if (types.put(model.id(), type) != null) {
                throw new IllegalArgumentException("Two node types are named '" + model.id() + "'");
            }
            models.put(model.id(), model);
        }
        this.constants = Map.copyOf(constants);
    }

    public NodeTypes withConstants(Map<String, Object> others) {
        return others.equals(constants) ? this : new NodeTypes(types.values(), others);
    }

    @Override
    public Map<String, NodeModel> models() {
        return Collections.unmodifiableMap(models);
    }

    @Override
    public Map<String, Object> constants() {
        return constants;
    }

    @Override
    public @Nullable String problem(NodeDefinition node) {
        return type(node.model().id()).problem(node);
    }

    NodeType type(String id) {
        return requireNonNull(types.get(id), id);
    }
}
