package dev.sortie.tree.analysis;

import dev.sortie.tree.NodeDefinition;
import org.jspecify.annotations.Nullable;

/** A tree with its subtrees expanded. Its nodes are numbered depth first, from 1. */
public interface ExpandedTree {
    /** The scope of the main tree's entries. A subtree's scope is the number of its SubTree node. */
    int MAIN = 0;

    /** An entry of the blackboard. */
    record Entry(int scope, String key) {}

    NodeDefinition definition(int id);

    /** The entry that a name stands for at a node, or null for telemetry. */
    @Nullable
    Entry resolve(int id, String name);
}
