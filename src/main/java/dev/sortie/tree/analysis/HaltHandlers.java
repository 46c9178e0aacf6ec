package dev.sortie.tree.analysis;

import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Port;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds actions that a {@code TryCatch} starts when it is halted. It halts them in the same tick, before they are sent. */
public final class HaltHandlers {
    public static final String CODE = "action-on-halt";

    private HaltHandlers() {}

    static void check(NodeDefinition root, Analysis analysis) {
        check(root, analysis, new HashMap<>());
    }

    /** Returns the first action from here down that is carried out elsewhere. A shared subtree is looked at once. */
    private static Optional<NodeDefinition> check(
            NodeDefinition node, Analysis analysis, Map<NodeDefinition, Optional<NodeDefinition>> subtrees) {
        Optional<NodeDefinition> first = isRemote(node) ? Optional.of(node) : Optional.empty();
        Optional<NodeDefinition> inLast = Optional.empty();
        for (NodeDefinition child : node.children()) {
            Optional<NodeDefinition> known = subtrees.get(child);
            inLast = known != null ? known : check(child, analysis, subtrees);
            if (node.model().kind() == NodeKind.SUBTREE) {
                subtrees.put(child, inLast);
            }
            first = first.isPresent() ? first : inLast;
        }
        if (catchesOnHalt(node)) {
            inLast.ifPresent(action -> analysis.warn(
                    CODE,
                    node,
                    "With catch_on_halt, a halt gives the last child one tick and stops it again, so "
                            + Analysis.mention(action, node) + " would never be carried out. No mission takes this"
                            + " tree. Use Finally, whose clean-up runs to its end."));
        }
        return first;
    }

    private static boolean catchesOnHalt(NodeDefinition node) {
        Port port = node.ports().get("catch_on_halt");
        return node.model().kind() == NodeKind.CONTROL
                && node.model().id().equals("TryCatch")
                && port != null
                && !Boolean.FALSE.equals(port.literal());
    }

    private static boolean isRemote(NodeDefinition node) {
        return node.isRobotAction()
                || NodeCategory.of(node) == NodeCategory.ASK
                || NodeCategory.of(node) == NodeCategory.CALL
                || (node.model().id().equals("Rendezvous") && node.model().has(NodeModel.Trait.YIELDS_NAME));
    }
}
