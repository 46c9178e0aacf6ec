package dev.sortie.tree.analysis;

import dev.sortie.script.Script;
import dev.sortie.tree.Guard;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds robot actions that a {@code _while} halts, after which a sequence goes on as if they had succeeded. */
final class SkippedMidway {
    private final Analysis analysis;

    /** A definition may be shared by many uses of a subtree, so each is looked at once. */
    private final IdentityHashMap<NodeDefinition, Summary> known = new IdentityHashMap<>();

    /**
     * @param action the first robot action from here down
     * @param halted a node from here down whose halt by its {@code _while} does not keep this one from passing
     */
    private record Summary(
            @Nullable NodeDefinition action, @Nullable NodeDefinition halted) {}

    SkippedMidway(Analysis analysis) {
        this.analysis = analysis;
    }

    void check(NodeDefinition root) {
        summarize(root);
    }

    private Summary summarize(NodeDefinition node) {
        Summary summary = known.get(node);
        if (summary != null) {
            return summary;
        }
        NodeCategory category = NodeCategory.of(node);
        NodeDefinition action = node.isRobotAction() ? node : null;
        NodeDefinition halted = null;
        for (NodeDefinition child : node.children()) {
            Summary below = summarize(child);
            // Under the same condition the next step is skipped too.
            if (category.isSequence()
                    && halted != null
                    && below.action() != null
                    && !Objects.equals(condition(child), condition(halted))) {
                warn(halted, below.action());
                halted = null;
            }
            action = action != null ? action : below.action();
            // What follows in a fallback is the remedy, and a skipped child does not make it succeed.
            halted = below.halted() != null && !category.isFallback() ? below.halted() : halted;
        }
        summary = new Summary(action, action != null && condition(node) != null ? node : halted);
        if (node.model().kind() == NodeKind.SUBTREE) {
            known.put(node, summary);
        }
        return summary;
    }

    private static @Nullable String condition(NodeDefinition node) {
        Script script = node.attributes().guards().get(Guard.WHILE);
        return script == null ? null : script.source().strip();
    }

    private void warn(NodeDefinition halted, NodeDefinition next) {
        analysis.warn(
                "while-skips",
                halted,
                "When its _while turns false, '" + halted.name() + "' is halted and counts as skipped, so "
                        + Analysis.mention(next, halted) + " starts wherever the robot has stopped. To fail instead, "
                        + "put a ScriptCondition and '" + halted.name() + "' under a ReactiveSequence.");
    }
}
