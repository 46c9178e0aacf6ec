package dev.sortie.tree.xml;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** The subtrees and the node types that some trees name. */
public record TreeReferences(Set<String> subtrees, Set<String> types) {
    public static TreeReferences of(Collection<Element> trees) {
        TreeReferences uses = new TreeReferences(new LinkedHashSet<>(), new LinkedHashSet<>());
        trees.forEach(tree -> tree.forEachBelow(uses::add));
        return uses;
    }

    private void add(Element node) {
        String id = node.type();
        if (id != null) {
            (node.isSubtree() ? subtrees : types).add(id);
        }
    }
}
