package dev.sortie.treetest;

import dev.sortie.engine.Counters;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.Guard;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.Place;
import dev.sortie.tree.Sources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Which nodes the tests have run, and with which outcomes. A subtree's nodes count once, however many trees use it. */
public final class Coverage {
    private final Map<Key, Tally> tallies = new LinkedHashMap<>();

    /**
     * @param text of the file, as files that stand inside tests may share a name
     * @param twin tells apart the nodes of one name on one line
     */
    private record Key(Place place, String text, int twin) {}

    private enum Outcome {
        SUCCEEDED,
        FAILED,
        SKIPPED
    }

    private static final class Tally {
        final Set<Outcome> possible = EnumSet.noneOf(Outcome.class);
        final Set<Outcome> reached = EnumSet.noneOf(Outcome.class);
        boolean ran;

        /** A node below one that never ran needs no line of its own. */
        boolean parentRan;

        boolean hasChildren;
    }

    /** Something that no test reached. */
    public record Gap(Place place, String message) {}

    void add(Sources sources, TreeState tree) {
        Program program = tree.program();
        IdentityHashMap<NodeDefinition, Tally> byDefinition = new IdentityHashMap<>();
        Map<Place, Integer> twins = new HashMap<>();
        for (int id = 1; id <= program.size(); id++) {
            NodeDefinition node = program.definition(id);
            Tally tally = byDefinition.computeIfAbsent(
                    node,
                    unused -> tallies.computeIfAbsent(
                            new Key(
                                    node.place(),
                                    sources.files().getOrDefault(node.place().file(), ""),
                                    twins.merge(node.place(), 1, Integer::sum)),
                            key -> new Tally()));
            Counters counters = tree.counters(id);
            tally.ran |= ran(counters);
            tally.parentRan |= id == 1 || ran(tree.counters(program.parent(id)));
            tally.hasChildren = !node.children().isEmpty();
            // The other nodes' results follow from those of these.
            if (program.node(id) instanceof RemoteAction || node.model().kind() == NodeKind.CONDITION) {
                note(tally, Outcome.SUCCEEDED, counters.successes());
                note(tally, Outcome.FAILED, counters.failures());
            }
            if (node.attributes().guards().containsKey(Guard.SKIP_IF)
                    || node.attributes().guards().containsKey(Guard.WHILE)) {
                note(tally, Outcome.SKIPPED, counters.skipped());
            }
        }
    }

    public List<Gap> gaps() {
        List<Gap> gaps = new ArrayList<>();
        tallies.forEach((key, tally) -> {
            String node = "'" + key.place().node() + "'";
            List<String> missed = tally.possible.stream()
                    .filter(outcome -> !tally.reached.contains(outcome))
                    .map(outcome -> outcome == Outcome.SKIPPED
                            ? "was never skipped"
                            : "never " + outcome.name().toLowerCase(Locale.ROOT))
                    .toList();
            if (!tally.ran && tally.parentRan) {
                gaps.add(new Gap(
                        key.place(), node + " never ran" + (tally.hasChildren ? ", nor anything below it." : ".")));
            } else if (tally.ran && !missed.isEmpty()) {
                gaps.add(new Gap(key.place(), node + " " + String.join(" and ", missed) + "."));
            }
        });
        gaps.sort(Comparator.comparing((Gap gap) -> gap.place().file())
                .thenComparingInt(gap -> gap.place().line()));
        return gaps;
    }

    public boolean isEmpty() {
        return tallies.isEmpty();
    }

    public String summary() {
        Collection<Tally> all = tallies.values();
        return "Reached " + all.stream().filter(tally -> tally.ran).count() + " of " + all.size() + " nodes and "
                + all.stream().mapToInt(tally -> tally.reached.size()).sum() + " of "
                + all.stream().mapToInt(tally -> tally.possible.size()).sum() + " outcomes";
    }

    private static boolean ran(Counters counters) {
        return counters.ticks() > counters.skipped();
    }

    private static void note(Tally tally, Outcome outcome, long times) {
        tally.possible.add(outcome);
        if (times > 0) {
            tally.reached.add(outcome);
        }
    }
}
