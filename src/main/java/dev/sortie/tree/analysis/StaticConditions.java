package dev.sortie.tree.analysis;

import dev.sortie.script.Script;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Port;
import dev.sortie.tree.analysis.ExpandedTree.Entry;
import dev.sortie.tree.analysis.NodeBehavior.Wait;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Finds script conditions that a reactive control asks on every tick although nothing that they read changes. */
final class StaticConditions {
    private final ExpandedTree tree;
    private final EntryUsage entries;
    private final Analysis analysis;

    /** The nodes that have set their entries by the time the current node starts, and do not run beside it. */
    private final BitSet done = new BitSet();

    StaticConditions(ExpandedTree tree, EntryUsage entries, Analysis analysis) {
        this.tree = tree;
        this.entries = entries;
        this.analysis = analysis;
    }

    void check() {
        check(1);
    }

    private void check(int id) {
        NodeDefinition node = tree.definition(id);
        NodeCategory category = NodeCategory.of(node);
        List<NodeDefinition> children = node.children();
        boolean ticksOn =
                category.isReactive() && analysis.behaviors.longestWait(node, children.size() - 1) != Wait.NEVER;
        done.set(id, category == NodeCategory.SUBTREE);
        for (int i = 0, childId = id + 1;
                i < children.size();
                childId += children.get(i++).size()) {
            NodeDefinition child = children.get(i);
            if (ticksOn && i + 1 < children.size() && NodeCategory.of(child) == NodeCategory.SCRIPT_CONDITION) {
                checkCondition(childId, node);
            }
            check(childId);
            done.set(
                    childId,
                    category == NodeCategory.SEQUENCE
                            && child.children().isEmpty()
                            && !child.model().has(NodeModel.Trait.ROBOT));
        }
        for (int i = 0, childId = id + 1;
                i < children.size();
                childId += children.get(i++).size()) {
            done.clear(childId);
        }
    }

    private void checkCondition(int id, NodeDefinition control) {
        NodeDefinition condition = tree.definition(id);
        Port code = condition.ports().get("code");
        Script script = code == null ? null : code.script();
        if (script == null
                || condition.attributes().safety()
                || !script.writes().isEmpty()) {
            return;
        }
        List<String> writableFromOutside = new ArrayList<>();
        for (String name : script.reads()) {
            Entry entry = tree.resolve(id, name);
            int writer = entry == null ? EntryUsage.SEVERAL : entries.writer(entry);
            if (entry == null || writer <= EntryUsage.NOBODY || !done.get(writer)) {
                return;
            }
            if (entry.scope() == ExpandedTree.MAIN) {
                writableFromOutside.add(entry.key());
            }
        }
        analysis.warn(
                "static-condition",
                condition,
                Analysis.mention(control, condition)
                        + " checks this condition on every tick, but nothing in the tree changes what it reads meanwhile. "
                        + (writableFromOutside.isEmpty()
                                ? "Check"
                                : "Unless a client writes '" + writableFromOutside.get(0) + "', check")
                        + " it once in a Sequence, or put it under a CachedCondition.",
                writableFromOutside);
    }
}
