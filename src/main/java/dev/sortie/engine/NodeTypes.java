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
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** All node types that run inside this service, and the named constants. */
public final class NodeTypes implements Catalog {
    public static final String BUILT_IN = " (built-in)";

    private final Map<String, NodeType> types = new HashMap<>();
    private final Map<String, NodeModel> models = new LinkedHashMap<>();
    private final Map<String, NodeModel> modelsView = Collections.unmodifiableMap(models);
    private final Map<String, Object> constants;

    public NodeTypes(Collection<NodeType> all, Map<String, Object> constants) {
        for (NodeType type : all) {
            NodeModel model = type.model();
            NodeModel namesake = models.get(model.id());
            if (namesake != null && !namesake.has(NodeModel.Trait.YIELDS_NAME)) {
                throw new IllegalArgumentException("Two node types are named '" + model.id() + "'");
            }
            types.put(model.id(), type);
            models.put(model.id(), model);
        }
        this.constants = Map.copyOf(constants);
    }

    public NodeTypes withConstants(Map<String, Object> others) {
        return others.equals(constants) ? this : new NodeTypes(types.values(), others);
    }

    /** For a tree of 0.1.0, in which the name of a later built-in leaf means a robot's leaf. */
    NodeTypes withoutLaterLeaves() {
        return new NodeTypes(
                types.values().stream()
                        .filter(type ->
                                !type.model().kind().isLeaf() || !type.model().has(NodeModel.Trait.YIELDS_NAME))
                        .toList(),
                constants);
    }

    @Override
    public Map<String, NodeModel> models() {
        return modelsView;
    }

    @Override
    public Map<String, Object> constants() {
        return constants;
    }

    @Override
    public @Nullable String problem(NodeDefinition node) {
        return type(node.model().id()).problem(node);
    }

    /** How a stored recipe names a type. It tells a built-in node from a plug-in's that may take its place. */
    public static String storedName(NodeModel model) {
        return model.has(NodeModel.Trait.YIELDS_NAME) ? model.id() + BUILT_IN : model.id();
    }

    public boolean has(String storedName) {
        NodeModel model = models.get(Strings.CS.removeEnd(storedName, BUILT_IN));
        return model != null && storedName(model).equals(storedName);
    }

    NodeType type(String id) {
        return requireNonNull(types.get(id), id);
    }
}
