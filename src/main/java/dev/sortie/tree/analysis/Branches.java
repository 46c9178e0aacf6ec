package dev.sortie.tree.analysis;

import dev.sortie.script.Script;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.Port;
import dev.sortie.tree.analysis.NodeBehavior.Wait;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The warnings that depend on nothing but a control node and what is below it. */
final class Branches {
    private static final int SHORTEST_CHAIN = 3;
    private static final Pattern EQUALITY =
            Pattern.compile("\\s*+(@?[A-Za-z_][\\w.]*+)\\s*+==\\s*+('[^']*+'|\"[^\"]*+\"|-?[\\w.]++)\\s*+");

    private final Analysis analysis;
    private final Set<NodeDefinition> checked = Collections.newSetFromMap(new IdentityHashMap<>());

    Branches(Analysis analysis) {
        this.analysis = analysis;
    }

    void check(NodeDefinition node) {
        if (node.children().isEmpty() || !checked.add(node)) {
            return;
        }
        NodeCategory category = NodeCategory.of(node);
        if (category.isSequence() || category.isFallback()) {
            unreachableInTurn(node, category);
        } else if (category == NodeCategory.IF || category == NodeCategory.WHILE) {
            unreachableAfter(node, 1, NodeBehavior.SUCCEEDS);
            unreachableAfter(node, 2, NodeBehavior.FAILS);
        } else if (category == NodeCategory.RECOVERY) {
            unreachableAfter(node, 1, NodeBehavior.FAILS);
        } else if (category == NodeCategory.SWITCH) {
            repeatedCases(node);
        }
        if (category.isReactive()) {
            restarts(node, category.goesOnAfter());
        } else if (category == NodeCategory.WHILE) {
            restarts(node, NodeBehavior.SUCCEEDS | NodeBehavior.FAILS);
        }
        if (category.isFallback()) {
            chain(node);
        }
        for (NodeDefinition child : node.children()) {
            check(child);
        }
    }

    private void unreachableInTurn(NodeDefinition node, NodeCategory category) {
        List<NodeDefinition> children = node.children();
        for (int i = 1; i < children.size(); i++) {
            if (!analysis.behaviors.of(children.get(i - 1)).may(category.goesOnAfter() | NodeBehavior.SKIPS)) {
                unreachable(children.get(i), children.get(i - 1), category.goesOnAfter());
                return;
            }
        }
    }

    private void unreachableAfter(NodeDefinition node, int branch, int needed) {
        List<NodeDefinition> children = node.children();
        if (branch < children.size() && !analysis.behaviors.of(children.get(0)).may(needed)) {
            unreachable(children.get(branch), children.get(0), needed);
        }
    }

    private void unreachable(NodeDefinition branch, NodeDefinition cause, int needed) {
        analysis.warn(
                "unreachable",
                branch,
                "'" + branch.name() + "' never runs, because " + Analysis.mention(cause, branch) + " before it never "
                        + (needed == NodeBehavior.FAILS ? "fails" : "succeeds") + ". Remove it, or change that node.");
    }

    private void repeatedCases(NodeDefinition node) {
        Set<String> seen = new HashSet<>();
        for (int i = 1; i < node.children().size(); i++) {
            Port option = node.ports().get("case_" + i);
            NodeDefinition branch = node.children().get(i - 1);
            if (option != null && !seen.add(option.text())) {
                analysis.warn(
                        "unreachable",
                        branch,
                        "'" + branch.name() + "' never runs, because case_" + i + " of "
                                + Analysis.mention(node, branch)
                                + " repeats an earlier case. Give it a value of its own.");
            }
        }
    }

    private void restarts(NodeDefinition node, int goOn) {
        NodeDefinition earlier = null;
        for (NodeDefinition child : node.children()) {
            NodeBehavior behavior = analysis.behaviors.of(child);
            if (earlier != null && behavior.waits().isAtLeast(Wait.SOMETIMES)) {
                analysis.warn(
                        "restart-loop",
                        node,
                        "The " + node.model().id() + " starts " + Analysis.mention(earlier, node)
                                + " again on the tick after "
                                + Analysis.mention(child, node)
                                + " starts, which halts that one, for ever. Use a control with memory, such as a "
                                + (goOn == NodeBehavior.FAILS ? "Fallback" : "Sequence")
                                + ", or put a condition before the first.");
                return;
            }
            if (earlier == null && behavior.waits() == Wait.ON_EVERY_START && behavior.may(goOn)) {
                earlier = child;
            } else if (earlier == null && NodeCategory.of(node) == NodeCategory.WHILE) {
                return;
            }
        }
    }

    /** Finds consecutive branches that compare the same entry, each with a different constant. */
    private void chain(NodeDefinition fallback) {
        String entry = "";
        Set<String> values = new HashSet<>();
        for (NodeDefinition branch : fallback.children()) {
            Script test = openingTest(branch);
            Matcher equality = EQUALITY.matcher(test == null || test.reads().size() != 1 ? "" : test.source());
            boolean compares =
                    test != null && equality.matches() && test.reads().contains(equality.group(1));
            if (!compares || !equality.group(1).equals(entry)) {
                values.clear();
            }
            entry = compares ? equality.group(1) : "";
            if (compares && values.add(equality.group(2)) && values.size() == SHORTEST_CHAIN) {
                analysis.warn(
                        "could-be-switch",
                        fallback,
                        "The branches compare '" + entry + "' with one value after another. A Switch with variable=\"{"
                                + entry
                                + "}\" goes straight to the right one, and does not try the others when that fails.");
                return;
            }
        }
    }

    private static @Nullable Script openingTest(NodeDefinition branch) {
        Port port = null;
        if (NodeCategory.of(branch) == NodeCategory.PRECONDITION) {
            port = branch.ports().get("if");
        } else if (NodeCategory.of(branch).isSequence()
                && branch.children().size() > 1
                && NodeCategory.of(branch.children().get(0)) == NodeCategory.SCRIPT_CONDITION) {
            port = branch.children().get(0).ports().get("code");
        }
        return port == null ? null : port.script();
    }
}
