package dev.sortie.tree;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** The subtrees and the node types that some trees name. */
record Uses(Set<String> subtrees, Set<String> types) {
    static Uses of(Collection<Element> trees) {
        Uses uses = new Uses(new LinkedHashSet<>(), new LinkedHashSet<>());
        trees.forEach(uses::addChildrenOf);
        return uses;
    }

    private void addChildrenOf(Element parent) {
        for (Element node : parent.children) {
            NodeKind kind = NodeKind.ofTag(node.tag);
            String id = kind == null ? node.tag : node.attribute("ID");
            if (id != null) {
                (kind == NodeKind.SUBTREE ? subtrees : types).add(id);
            }
            addChildrenOf(node);
        }
    }
}
