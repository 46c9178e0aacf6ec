package dev.sortie.engine;

import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Port;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which node of an edited tree stands for which node of the tree before. Children are paired level by level: first those
 * that are unchanged, then those of one type and name between the same neighbours, then those that have gained a parent
 * such as a Timeout. Where two nodes could be meant, none is.
 */
public final class NodeMatch {
    /** The types that a node can be put under without losing its place. */
    private static final Set<String> WRAPPERS = Set.of(
            "Timeout",
            "RetryUntilSuccessful",
            "Repeat",
            "ForceSuccess",
            "ForceFailure",
            "Inverter",
            "Precondition",
            "Restartable",
            "Uninterruptible",
            "Finally",
            "Sequence",
            "Fallback",
            "ReactiveSequence",
            "ReactiveFallback");

    private static final int MAX_WRAPPERS = 4;
    private static final long HASH_FACTOR = 0x9E3779B97F4A7C15L;

    private record Label(NodeKind kind, String type, String name) {
        static Label of(NodeDefinition node) {
            return new Label(node.model().kind(), node.model().id(), node.name());
        }
    }

    /** {@code after} is the nearest earlier sibling that is paired, by its id in the tree before. */
    private record Key(int after, Object likeness) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Side(Program program, long[] subtreeHashes) {
        static Side of(Program program) {
            long[] hashes = new long[program.size() + 1];
            for (int id = program.size(); id >= 1; id--) {
                NodeDefinition node = program.definition(id);
                long hash = (node.model().id() + node.name()).hashCode() * HASH_FACTOR
                        + settings(node).hashCode();
                for (int child : children(program, id)) {
                    hash = Long.rotateLeft(hash * HASH_FACTOR, 23) + hashes[child];
                }
                hashes[id] = hash;
            }
            return new Side(program, hashes);
        }
    }

    private final Program from;
    private final Program to;
    private final int[] counterparts;
    private final BitSet changed = new BitSet();

    /** For a node of the edited tree, the node before that it or one below it stands for, if its parent is paired. */
    private final int[] origins;

    public NodeMatch(Program from, Program to) {
        this.from = from;
        this.to = to;
        counterparts = new int[from.size() + 1];
        origins = new int[to.size() + 1];
        Side before = Side.of(from);
        Side after = Side.of(to);
        pair(List.of(1), List.of(1), before, after);
        // Parents come before their children in this order.
        for (int id = 1; id <= from.size(); id++) {
            if (counterparts[id] != 0) {
                changed.set(id, before.subtreeHashes[id] != after.subtreeHashes[counterparts[id]]);
                pair(children(from, id), children(to, counterparts[id]), before, after);
            }
        }
    }

    public Program from() {
        return from;
    }

    public Program to() {
        return to;
    }

    /** The id in the edited tree, or zero. */
    public int counterpart(int id) {
        return counterparts[id];
    }

    /** Whether a paired node, or anything below it, was edited. */
    boolean hasChanged(int id) {
        return changed.get(id);
    }

    /** The index of the child of a node of the edited tree that stands for an old node, or -1. */
    int placeOf(int old, int editedParent) {
        return children(to, editedParent).stream().map(this::origin).toList().indexOf(old);
    }

    int origin(int id) {
        return origins[id];
    }

    static List<Integer> children(Program program, int id) {
        return Stream.of(program.node(id).children).map(Node::id).toList();
    }

    private void pair(List<Integer> olds, List<Integer> news, Side before, Side after) {
        int shorter = Math.min(olds.size(), news.size());
        int head = 0;
        for (; head < shorter && before.subtreeHashes[olds.get(head)] == after.subtreeHashes[news.get(head)]; head++) {
            link(olds.get(head), news.get(head), news.get(head));
        }
        for (int back = 1; head + back <= shorter; back++) {
            int old = olds.get(olds.size() - back);
            int edited = news.get(news.size() - back);
            if (before.subtreeHashes[old] != after.subtreeHashes[edited]) {
                break;
            }
            link(old, edited, edited);
        }
        if (head == olds.size()) {
            return;
        }
        pairAlike(olds, news, false, 0, (program, id) -> (program == from ? before : after).subtreeHashes[id]);
        for (int wrappers : new int[] {0, MAX_WRAPPERS}) {
            pairAlike(
                    olds,
                    news,
                    true,
                    wrappers,
                    (program, id) -> List.of(Label.of(program.definition(id)), ports(program.definition(id))));
        }
        for (int wrappers : new int[] {0, MAX_WRAPPERS}) {
            pairAlike(olds, news, true, wrappers, (program, id) -> Label.of(program.definition(id)));
        }
    }

    /** Pairs, in their order, the nodes that look alike, if both sides have equally many of them. */
    private void pairAlike(
            List<Integer> olds,
            List<Integer> news,
            boolean inPlace,
            int wrappers,
            BiFunction<Program, Integer, Object> likeness) {
        Map<Key, List<Integer>> oldGroups = new LinkedHashMap<>();
        int after = 0;
        for (int old : olds) {
            if (counterparts[old] == 0) {
                oldGroups
                        .computeIfAbsent(new Key(after, likeness.apply(from, old)), unused -> new ArrayList<>())
                        .add(old);
            } else if (inPlace) {
                after = old;
            }
        }
        Map<Key, List<int[]>> newGroups = new HashMap<>();
        after = 0;
        for (int top : news) {
            if (origins[top] == 0) {
                for (int id : unwrapped(top, wrappers).toList()) {
                    newGroups
                            .computeIfAbsent(new Key(after, likeness.apply(to, id)), unused -> new ArrayList<>())
                            .add(new int[] {top, id});
                }
            } else if (inPlace) {
                after = origins[top];
            }
        }
        oldGroups.forEach((key, group) -> {
            List<int[]> found = newGroups.getOrDefault(key, List.of());
            for (int i = 0; found.size() == group.size() && i < group.size(); i++) {
                if (origins[found.get(i)[0]] == 0) {
                    link(group.get(i), found.get(i)[0], found.get(i)[1]);
                }
            }
        });
    }

    private Stream<Integer> unwrapped(int id, int wrappers) {
        NodeModel model = to.definition(id).model();
        if (wrappers == 0 || !WRAPPERS.contains(model.id()) || model.kind() == NodeKind.SUBTREE) {
            return Stream.of(id);
        }
        List<Integer> below = children(to, id);
        return Stream.concat(
                Stream.of(id),
                below.stream()
                        .limit(to.node(id) instanceof Finally ? 1 : below.size())
                        .flatMap(child -> unwrapped(child, wrappers - 1)));
    }

    private void link(int old, int top, int edited) {
        counterparts[old] = edited;
        for (int id = edited; id != top; id = to.parent(id)) {
            origins[id] = old;
        }
        origins[top] = old;
    }

    static Map<String, String> ports(NodeDefinition node) {
        return node.ports().values().stream().collect(Collectors.toMap(Port::name, Port::text));
    }

    private static String settings(NodeDefinition node) {
        return new TreeMap<>(ports(node)) + " " + node.attributes().guardTexts();
    }
}
