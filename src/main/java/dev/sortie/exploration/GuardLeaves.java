package dev.sortie.exploration;

import dev.sortie.engine.Program;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.Strings;

/**
 * Finds the undeclared leaves that can only be meant as conditions: those that a reactive control must get past on every
 * tick. An action there would start over each time and halt all that follows it, so that no later step was ever explored.
 */
final class GuardLeaves {
    private static final Set<String> SEQUENCES = Set.of("Sequence", "ReactiveSequence");
    private static final Set<String> FALLBACKS = Set.of("Fallback", "ReactiveFallback");

    private GuardLeaves() {}

    /** Their types, except for those that a rule or {@code outputs} speaks of as actions. */
    static Set<String> of(Program program, Exploration exploration) {
        Set<String> types = new TreeSet<>();
        for (int id = 1; id <= program.size(); id++) {
            NodeDefinition node = program.definition(id);
            String control = node.model().id();
            List<NodeDefinition> children = node.children();
            if (children.size() > 1 && control.equals("WhileDoElse")) {
                collect(children.get(0), true, types);
                collect(children.get(0), false, types);
            } else if (children.size() > 1 && Strings.CS.equalsAny(control, "ReactiveSequence", "ReactiveFallback")) {
                children.subList(0, children.size() - 1)
                        .forEach(child -> collect(child, SEQUENCES.contains(control), types));
            }
        }
        Set<String> named = RuleSet.actionsNamed(exploration, program);
        named.addAll(exploration.outputs().keySet());
        program.actions()
                .filter(action -> named.contains(action.type())
                        || named.contains(program.definition(action.id()).name()))
                .forEach(action -> types.remove(action.type()));
        return types;
    }

    /** Adds the leaves that are ticked whenever a node comes to succeed, or else to fail. */
    private static void collect(NodeDefinition node, boolean success, Set<String> types) {
        String type = node.model().id();
        List<NodeDefinition> children = node.children();
        if (children.isEmpty()) {
            if (node.model().has(NodeModel.Trait.UNDECLARED)) {
                types.add(type);
            }
        } else if (SEQUENCES.contains(type) || FALLBACKS.contains(type)) {
            boolean passesAll = success == SEQUENCES.contains(type);
            children.subList(0, passesAll ? children.size() : 1).forEach(child -> collect(child, success, types));
        } else if (type.equals("Inverter") || node.model().kind() == NodeKind.SUBTREE) {
            collect(children.get(0), success != type.equals("Inverter"), types);
        }
    }
}
