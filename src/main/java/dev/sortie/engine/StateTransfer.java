package dev.sortie.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.Values;
import dev.sortie.tree.NodeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Carries a tree's state over to an edited tree: the blackboard, and the place that each running node has got to. */
public final class StateTransfer {
    /** The controls whose children may be added, removed or moved while one of them runs. */
    private static final Set<String> FREE_ORDER = Set.of(
            "Sequence",
            "AsyncSequence",
            "SequenceWithMemory",
            "SequenceStar",
            "Fallback",
            "AsyncFallback",
            "ReactiveSequence",
            "ReactiveFallback",
            "PipelineSequence",
            "Parallel",
            "ParallelAll");

    private static final String RUNNING = Status.name(Status.RUNNING);
    private static final String CHILD = "child";
    private static final String SKIPPED = "skipped";

    private final NodeMatch match;
    private final TreeState state;
    private final Program from;
    private final Program to;
    private final List<TreeCheckpoint.NodeState> nodes = new ArrayList<>();

    private StateTransfer(NodeMatch match, TreeState state) {
        this.match = match;
        this.state = state;
        from = match.from();
        to = match.to();
    }

    /**
     * Throws IllegalArgumentException, with a sentence for the user, if a running node has no counterpart, or would go on
     * in a resource that it was not granted.
     */
    public static TreeCheckpoint of(TreeState state, NodeMatch match) {
        StateTransfer transfer = new StateTransfer(match, state);
        TreeCheckpoint edited = transfer.transfer();
        transfer.requireGrants(edited);
        return edited;
    }

    /** Whether an action that has no result yet is to be started afresh, because the edit has changed what it is told. */
    public static boolean startsAfresh(NodeMatch match, RemoteAction action) {
        Program program = match.from();
        return action.isRepeatable()
                && IntStream.iterate(action.id(), id -> id != 0, program::parent)
                        .filter(id -> id == action.id()
                                || program.definition(id).model().kind() == NodeKind.SUBTREE)
                        .anyMatch(id -> match.counterpart(id) != 0 && match.hasOtherPorts(id));
    }

    private TreeCheckpoint transfer() {
        // Children come first, so that the node that is named is the innermost.
        for (int id = from.size(); id >= 1; id--) {
            if (isUnderWay(id)) {
                requireCounterpart(id);
            }
        }
        TreeCheckpoint old = TreeCheckpoint.of(state);
        old.nodes().stream().filter(node -> match.counterpart(node.id()) != 0).forEach(this::carry);
        Interruptions.Stored interruptions = old.interruptions();
        return new TreeCheckpoint(
                to.size(),
                old.time(),
                old.runs(),
                old.wantsTick(),
                old.culprit() == 0 ? 0 : Math.max(1, match.counterpart(old.culprit())),
                0,
                nodes,
                old.entries().stream()
                        .filter(entry -> entry.subtree() == null || match.counterpart(entry.subtree()) != 0)
                        .map(entry -> entry.subtree() == null
                                ? entry
                                : new TreeCheckpoint.Entry(
                                        match.counterpart(entry.subtree()),
                                        entry.key(),
                                        entry.version(),
                                        entry.value(),
                                        entry.spelling()))
                        .toList(),
                old.telemetry().stream()
                        .filter(entry -> to.telemetrySlot(entry.key()) != null)
                        .toList(),
                interruptions == null || interruptions.lastFailed() == 0
                        ? interruptions
                        : interruptions.failedAt(Math.max(1, match.counterpart(interruptions.lastFailed()))));
    }

    private boolean isUnderWay(int id) {
        return state.status(id) == Status.RUNNING
                || (from.node(id) instanceof Finally node && node.isPending(state))
                || (from.node(id) instanceof WithResource grant && grant.isEnding(state));
    }

    private void requireCounterpart(int id) {
        int parent = from.parent(id);
        if (match.counterpart(id) == 0) {
            throw new IllegalArgumentException("The running node " + from.path(id) + " ("
                    + from.definition(id).place()
                    + ") has no counterpart in the new tree. Keep it under the same parents, with a name of its own.");
        }
        if (parent != 0
                && match.counterpart(parent) != 0
                && !FREE_ORDER.contains(from.definition(parent).model().id())
                && NodeMatch.children(from, parent).indexOf(id) != placeOf(id, match.counterpart(parent))) {
            throw new IllegalArgumentException("The running node " + from.path(id) + " has another place under "
                    + from.path(parent) + " in the new tree.");
        }
    }

    /** An edit to a subtree's ports can change what a WithResource names, and leave that node as it was. */
    private void requireGrants(TreeCheckpoint checkpoint) {
        List<WithResource> holders =
                from.nodes(WithResource.class).filter(node -> node.holds(state)).toList();
        if (holders.isEmpty()) {
            return;
        }
        TreeState edited = checkpoint.restore(to, state.commands, false);
        for (WithResource holder : holders) {
            List<String> missing =
                    new ArrayList<>(((WithResource) to.node(match.counterpart(holder.id))).currentNames(edited));
            missing.removeAll(holder.currentNames(state));
            if (!missing.isEmpty()) {
                throw new IllegalArgumentException("The running node " + from.path(holder.id) + " has no grant for "
                        + Values.describe(missing.get(0)) + ", which it names in the new tree.");
            }
        }
    }

    private void carry(TreeCheckpoint.NodeState node) {
        int id = node.id();
        int edited = match.counterpart(id);
        Map<String, Object> words = new TreeMap<>(requireNonNullElse(node.words(), Map.of()));
        if (from.node(id) instanceof RemoteAction action
                && action.awaitedRun(state) != 0
                && startsAfresh(match, action)) {
            words.remove("run");
        }
        if (from.node(id) instanceof Finally && words.get("culprit") instanceof Number culprit) {
            words.put("culprit", (long) Math.max(match.counterpart(culprit.intValue()), edited));
        }
        if (FREE_ORDER.contains(node.type())
                && !from.definition(id).model().kind().isLeaf()) {
            renumber(id, edited, words);
        }
        nodes.add(new TreeCheckpoint.NodeState(
                edited,
                node.type(),
                node.status(),
                node.last(),
                kept(edited, words),
                kept(edited, node.cells()),
                node.counts(),
                node.message()));
        for (int wrapper = to.parent(edited);
                wrapper != 0 && match.origin(wrapper) == id && node.status() != null;
                wrapper = to.parent(wrapper)) {
            Map<String, Object> entered = RUNNING.equals(node.status())
                    ? Map.of(CHILD, (long) placeOf(id, wrapper), "phase", (long) Finally.WORKING, "begun", 1L)
                    : Map.of();
            nodes.add(new TreeCheckpoint.NodeState(
                    wrapper,
                    to.definition(wrapper).model().id(),
                    node.status(),
                    null,
                    kept(wrapper, entered),
                    null,
                    null,
                    null));
        }
    }

    /** Brings a control's place and tallies in line with its new children. */
    private void renumber(int id, int edited, Map<String, Object> words) {
        List<Integer> olds = NodeMatch.children(from, id);
        int current = words.get(CHILD) instanceof Number index ? index.intValue() : 0;
        if (current > 0 || state.status(id) == Status.RUNNING) {
            // If the child that was next is gone, it goes on after the last earlier one that is still there.
            int place = current < olds.size() ? placeOf(olds.get(current), edited) : -1;
            for (int earlier = Math.min(current, olds.size()) - 1; place < 0 && earlier >= 0; earlier--) {
                int found = placeOf(olds.get(earlier), edited);
                place = found < 0 ? found : found + 1;
            }
            words.put(CHILD, (long) Math.max(0, place));
            if (words.get(SKIPPED) instanceof Number skipped) {
                words.put(SKIPPED, Math.min(skipped.longValue(), skippedBefore(place, edited)));
            }
        }
        Map<Integer, Long> ended = olds.stream()
                .filter(child -> match.counterpart(child) != 0)
                .collect(Collectors.groupingBy(state::status, Collectors.counting()));
        words.put("successes", ended.getOrDefault(Status.SUCCESS, 0L));
        words.put("failures", ended.getOrDefault(Status.FAILURE, 0L));
    }

    /** How many of the old children were skipped, and come before a place in the edited control. */
    private long skippedBefore(int place, int edited) {
        return NodeMatch.children(to, edited).stream()
                .limit(Math.max(0, place))
                .map(match::origin)
                .filter(old -> old != 0 && state.lastResult(old) == Status.SKIPPED)
                .count();
    }

    /** The index of the child of a node of the edited tree that stands for an old node, or -1. */
    private int placeOf(int old, int editedParent) {
        return NodeMatch.children(to, editedParent).stream()
                .map(match::origin)
                .toList()
                .indexOf(old);
    }

    /** Those of the values that the node of the edited tree has room for. */
    private Map<String, Object> kept(int edited, @Nullable Map<String, Object> values) {
        Map<String, Object> kept = new TreeMap<>(requireNonNullElse(values, Map.of()));
        kept.keySet()
                .retainAll(to.info(edited).fields().stream()
                        .map(Layout.Field::name)
                        .toList());
        return kept;
    }
}
