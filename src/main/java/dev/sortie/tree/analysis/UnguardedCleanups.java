package dev.sortie.tree.analysis;

import dev.sortie.tree.NodeDefinition;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds clean-ups that can move a robot just after a safety condition has stopped it. */
final class UnguardedCleanups {
    /** Bounds the work for a generated tree. */
    private static final int MAX_GUARDS = 8;

    private final ExpandedTree tree;
    private final Analysis analysis;

    UnguardedCleanups(ExpandedTree tree, Analysis analysis) {
        this.tree = tree;
        this.analysis = analysis;
    }

    void check() {
        check(1, List.of());
    }

    /** {@code guards} are the safety conditions that reactive controls above this node ask while it runs. */
    private void check(int id, List<NodeDefinition> guards) {
        NodeDefinition node = tree.definition(id);
        if (guards.isEmpty() && node.firstSafetyCondition() == null) {
            return;
        }
        NodeCategory category = NodeCategory.of(node);
        List<NodeDefinition> children = node.children();
        if (category == NodeCategory.FINALLY) {
            // A condition inside the work stops it too, and the clean-up follows just the same.
            NodeDefinition inside = children.get(0).firstSafetyCondition();
            Stream.concat(guards.stream(), Stream.ofNullable(inside))
                    .forEach(
                            guard -> checkCleanup(node, id + 1 + children.get(0).size(), guard));
        }
        List<NodeDefinition> asked = guards;
        for (int i = 0, childId = id + 1;
                i < children.size();
                childId += children.get(i++).size()) {
            check(childId, asked);
            NodeDefinition guard = children.get(i).firstSafetyCondition();

            if (guard != null
                    && category.rechecks(i)
                    && asked.size() < MAX_GUARDS
                    && asked.stream().noneMatch(other -> isSame(other, guard))) {
                asked = Stream.concat(asked.stream(), Stream.of(guard)).toList();
            }
        }
    }

    private void checkCleanup(NodeDefinition owner, int cleanup, NodeDefinition guard) {
        List<NodeDefinition> nodes = IntStream.range(
                        cleanup, cleanup + tree.definition(cleanup).size())
                .mapToObj(tree::definition)
                .toList();
        if (nodes.stream().noneMatch(node -> isSame(node, guard))) {
            nodes.stream()
                    .filter(NodeDefinition::isRobotAction)
                    .findFirst()
                    .ifPresent(action -> analysis.warn(
                            "cleanup-unguarded",
                            owner,
                            "When the safety condition " + Analysis.mention(guard, owner)
                                    + " stops the work, the clean-up starts "
                                    + Analysis.mention(action, owner) + " all the same. Check '"
                                    + guard.model().id()
                                    + "' inside the clean-up too."));
        }
    }

    private static boolean isSame(NodeDefinition one, NodeDefinition other) {
        return one.model().id().equals(other.model().id());
    }
}
