package dev.sortie.tree;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The node types that run inside Sortie, and the named constants that trees may use. */
public interface Catalog {
    Map<String, NodeModel> models();

    Map<String, Object> constants();

    /** What is wrong with a node by the rules of its own type, or null. */
    @Nullable
    String problem(NodeDefinition node);
}
