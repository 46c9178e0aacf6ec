package dev.sortie.tree.analysis;

import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Place;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the warnings about the trees of one project. */
public final class Analysis {
    private static final int MAX_OF_A_CODE = 100;

    final BehaviorInference behaviors = new BehaviorInference();

    private final Set<Diagnostic> warnings = new LinkedHashSet<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final Map<Diagnostic, List<String>> remedies = new HashMap<>();
    private final Branches branches = new Branches(this);

    /**
     * Measures a tree. {@code maxExtraVisits} is how many node visits the engine allows a tick beyond one pass over the
     * tree.
     */
    public static TreeShape shape(NodeDefinition root, int maxExtraVisits) {
        return new TreeShape(
                root.height(),
                root.size(),
                Visits.of(root, (long) root.size() + maxExtraVisits).any());
    }

    /**
     * Checks a tree. The ports of its model are entries that it expects to be given.
     *
     * @param isMain false for one of several possible main trees, which may well be a subtree that is given any entry
     */
    public void check(ExpandedTree tree, NodeModel model, boolean isMain) {
        branches.check(tree.definition(1));
        new SkippedMidway(this).check(tree.definition(1));
        new StaleSafety(tree, this).check();
        new UnguardedCleanups(tree, this).check();
        HaltHandlers.check(tree.definition(1), this);
        EntryUsage entries = new EntryUsage(tree, model);
        entries.reportUnwritten(this, isMain);
        new StaticConditions(tree, entries, this).check();
    }

    public List<Diagnostic> warnings() {
        return List.copyOf(warnings);
    }

    /** For each warning that would go away if an entry were supplied from outside, the keys of those entries. */
    public Map<Diagnostic, List<String>> remedies() {
        return Map.copyOf(remedies);
    }

    void warn(String code, NodeDefinition node, String message) {
        warn(code, node, message, List.of());
    }

    void warn(String code, NodeDefinition node, String message, List<String> settledBy) {
        Diagnostic warning = Diagnostic.at(node.place(), Diagnostic.Severity.WARNING, code, message);
        if (counts.getOrDefault(code, 0) < MAX_OF_A_CODE && warnings.add(warning)) {
            counts.merge(code, 1, Integer::sum);
            if (!settledBy.isEmpty()) {
                remedies.put(warning, settledBy);
            }
        }
    }

    /** How a message about {@code subject} names another node. */
    static String mention(NodeDefinition node, NodeDefinition subject) {
        Place place = node.place();
        return "'" + node.name() + "' ("
                + (place.file().equals(subject.place().file()) ? "line " + place.line() : place) + ")";
    }
}
