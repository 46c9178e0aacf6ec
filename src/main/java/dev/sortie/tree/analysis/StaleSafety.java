package dev.sortie.tree.analysis;

import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.Port;
import dev.sortie.tree.analysis.NodeBehavior.Wait;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds safety conditions that a control with memory asks once, and then not again while an action runs. */
final class StaleSafety {
    private static final Set<NodeCategory> WITH_MEMORY = EnumSet.of(
            NodeCategory.SEQUENCE,
            NodeCategory.FALLBACK,
            NodeCategory.PERSISTENT,
            NodeCategory.IF,
            NodeCategory.PARALLEL,
            NodeCategory.RECOVERY);

    private final ExpandedTree tree;
    private final Analysis analysis;

    /** The conditions that reactive controls above the current node ask on every tick. */
    private final Set<List<Object>> watched = new HashSet<>();

    StaleSafety(ExpandedTree tree, Analysis analysis) {
        this.tree = tree;
        this.analysis = analysis;
    }

    void check() {
        check(1, Wait.PERHAPS);
    }

    /** A child counts as an action if its {@link Wait} is at least {@code counts}. */
    private void check(int id, Wait counts) {
        NodeDefinition node = tree.definition(id);
        if (node.firstSafetyCondition() == null) {
            return;
        }
        NodeCategory category = NodeCategory.of(node);
        List<NodeDefinition> children = node.children();
        int lastAction = children.size() - 1;
        while (lastAction >= 0
                && !analysis.behaviors.of(children.get(lastAction)).waits().isAtLeast(counts)) {
            lastAction--;
        }
        List<List<Object>> added = new ArrayList<>();
        for (int i = 0, childId = id + 1;
                i < children.size();
                childId += children.get(i++).size()) {
            NodeDefinition child = children.get(i);
            boolean asked = i + 1 < children.size() && category.rechecks(i);
            boolean onlyTests = !analysis.behaviors.of(child).waits().isAtLeast(asked ? Wait.SOMETIMES : counts);
            boolean passed = category == NodeCategory.PARALLEL
                    ? lastAction >= 0
                    : i < lastAction && (category != NodeCategory.IF || i == 0);
            if (!onlyTests) {
                // Where a reactive control expects a condition, a leaf of unknown kind most likely is one.
                check(childId, asked ? Wait.SOMETIMES : counts);
            } else if (asked) {
                safetyConditions(childId)
                        .mapToObj(this::identity)
                        .filter(watched::add)
                        .forEach(added::add);
            } else if (passed && WITH_MEMORY.contains(category) && !isRemedied(category, child)) {
                NodeDefinition action = children.get(lastAction);
                safetyConditions(childId)
                        .filter(condition -> !watched.contains(identity(condition)))
                        .forEach(condition -> warn(tree.definition(condition), node, action));
            }
        }
        added.forEach(watched::remove);
    }

    /**
     * Whether the children after {@code test} run because it failed. They then deal with the unsafe state, and are
     * meant to run to their end.
     */
    private static boolean isRemedied(NodeCategory control, NodeDefinition test) {
        return (control == NodeCategory.FALLBACK || control == NodeCategory.RECOVERY)
                && NodeCategory.of(test) != NodeCategory.INVERTER;
    }

    private IntStream safetyConditions(int id) {
        return IntStream.range(id, id + tree.definition(id).size())
                .filter(below -> tree.definition(below).attributes().safety());
    }

    private List<Object> identity(int id) {
        NodeDefinition condition = tree.definition(id);
        return List.of(
                condition.model().id(),
                condition.ports().values().stream().collect(Collectors.toMap(Port::name, Port::text)));
    }

    private void warn(NodeDefinition condition, NodeDefinition control, NodeDefinition action) {
        String reactive = switch (NodeCategory.of(control)) {
            case FALLBACK, RECOVERY -> "ReactiveFallback";
            case IF -> "WhileDoElse";
            default -> "ReactiveSequence";
        };
        analysis.warn(
                "safety-not-rechecked",
                condition,
                Analysis.mention(control, condition) + " does not check the safety condition '" + condition.name()
                        + "' again while " + Analysis.mention(action, condition) + " runs. Put the two under a "
                        + reactive + ".");
    }
}
