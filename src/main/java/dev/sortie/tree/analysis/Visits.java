package dev.sortie.tree.analysis;

import dev.sortie.script.Values;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The most node visits that one tick can spend on a node.
 *
 * @param fresh when the tick starts the node
 * @param any also when it was running, and so may end and start again
 */
record Visits(long fresh, long any) {
    private static final Visits LEAF = new Visits(1, 1);

    static Visits of(NodeDefinition node, long limit) {
        if (node.children().isEmpty()) {
            return LEAF;
        }
        List<Visits> children = new ArrayList<>(node.children().size());
        for (NodeDefinition child : node.children()) {
            children.add(of(child, limit));
        }
        long fresh = below(node, children, Visits::fresh, limit);
        long any = below(node, children, Visits::any, limit);
        NodeCategory category = NodeCategory.of(node);
        boolean restarts =
                category == NodeCategory.REPEAT || category == NodeCategory.RETRY || category == NodeCategory.FOR_EACH;
        return new Visits(
                Math.min(limit, 1 + fresh), Math.min(limit, 1 + any + (restarts && mayRestart(node) ? fresh : 0)));
    }

    private static boolean mayRestart(NodeDefinition loop) {
        NodeDefinition child = loop.children().get(0);
        boolean mayRun = child.model().kind() != NodeKind.CONDITION;
        return mayRun && loop.ports().values().stream().noneMatch(count -> Values.number(count.literal()) == 1);
    }

    private static long below(NodeDefinition node, List<Visits> children, ToLongFunction<Visits> visits, long limit) {

        return switch (NodeCategory.of(node)) {
            case SWITCH -> children.stream().mapToLong(visits).max().orElse(0);
            case IF, WHILE ->
                visits.applyAsLong(children.get(0))
                        + children.stream().skip(1).mapToLong(visits).max().orElse(0);
            case RECOVERY -> {
                double given = Values.number(node.literal("number_of_retries"));
                long retries = Double.isNaN(given) ? limit : Math.min((long) given, limit);
                Visits task = children.get(0);
                Visits recovery = children.get(1);
                long resumed =
                        Math.max(visits.applyAsLong(task) - task.fresh, visits.applyAsLong(recovery) - recovery.fresh);
                yield resumed + task.fresh + retries * (task.fresh + recovery.fresh);
            }
            default -> {
                long sum = 0;
                for (Visits child : children) {
                    sum += visits.applyAsLong(child);
                }
                yield sum;
            }
        };
    }
}
