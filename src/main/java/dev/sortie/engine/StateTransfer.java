package dev.sortie.engine;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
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
    static final String CHILD = "child";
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
     * Throws IllegalArgumentException, with a sentence for the user, if a running node has no counterpart, or its state
     * would mean something else there.
     */
    public static TreeCheckpoint of(TreeState state, NodeMatch match) {
        StateTransfer transfer = new StateTransfer(match, state);
        TreeCheckpoint edited = transfer.transfer();
        new TransferChecks(match, state, edited.restore(match.to(), state.commands, false)).require();
        return edited;
    }

    /** Whether an action that has no result yet is to be started afresh, because the edit has changed what it is told. */
    public static boolean startsAfresh(NodeMatch match, RemoteAction action) {
        int edited = match.counterpart(action.id());
        return edited != 0
                && match.to().node(edited) instanceof RemoteAction counterpart
                && counterpart.isRepeatable()
                && new PortChanges(match).reach(action.id());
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
                && !keepsPlace(id, parent)) {
            throw new IllegalArgumentException("The running node " + from.path(id) + " has another place under "
                    + from.path(parent) + " in the new tree.");
        }
    }

    private boolean keepsPlace(int id, int parent) {
        int place = NodeMatch.children(from, parent).indexOf(id);
        int edited = match.counterpart(parent);
        // The last child of a TryCatch is its handler.
        return place == match.placeOf(id, edited)
                && (!from.definition(parent).model().id().equals("TryCatch")
                        || (place == from.node(parent).children.length - 1)
                                == (place == to.node(edited).children.length - 1));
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
        if (node.type().equals("RoundRobin") && state.status(id) != Status.RUNNING && words.containsKey(CHILD)) {
            renumber(id, edited, words);
            words.computeIfPresent(CHILD, (name, next) -> (long) next % to.node(edited).children.length);
        }
        PortChanges ports = new PortChanges(match);
        if (node.type().equals("CachedCondition") && (match.hasChanged(id) || ports.around(id))) {
            words.remove("result");
        }
        if (from.layout().watchers.get(id) && words.containsKey("version") && ports.watchesAnotherEntry(id)) {
            words.remove("version");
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
                    ? Map.of(CHILD, (long) match.placeOf(id, wrapper), "phase", (long) Finally.WORKING, "begun", 1L)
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
            int place = current < olds.size() ? match.placeOf(olds.get(current), edited) : -1;
            for (int earlier = Math.min(current, olds.size()) - 1; place < 0 && earlier >= 0; earlier--) {
                int found = match.placeOf(olds.get(earlier), edited);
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
