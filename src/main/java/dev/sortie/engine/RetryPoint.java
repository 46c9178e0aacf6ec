package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.tree.PortModel;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the state of a tree from just before it failed into one that a new mission can go on from. */
public final class RetryPoint {
    /** Nothing is sent, and nothing is refused for not being repeatable: an operator has asked for the repeat. */
    private static final Commands SILENT = new Commands() {
        @Override
        public void start(RemoteAction action, long run, @Nullable Object[] inputs) {}

        @Override
        public void halt(RemoteAction action, long run) {}

        @Override
        public boolean isRepeatable(RemoteAction action) {
            return true;
        }
    };

    private static final Set<String> PARALLELS = Set.of("Parallel", "ParallelAll");

    private RetryPoint() {}

    /**
     * The state for the new mission to begin in.
     *
     * @param before the state before the tick or the halt that the failure came with
     * @param failed the node that it began at, or zero
     * @param last the state in which the mission ended
     */
    public static TreeCheckpoint of(Program program, TreeCheckpoint before, int failed, TreeCheckpoint last) {
        TreeState state = before.restore(program, SILENT, true);
        // What ran in the failing tick before the failure runs again, so it needs the entries that it had then.
        boolean repeatsTick = failed != 0 && state.status(failed) != RUNNING;
        if (state.interruptions != null) {
            repeatsTick &= !restart(state, failed, last.restore(program, SILENT, true));
            forgetCleanups(state);
        }
        for (int id = program.size(); id >= 1; id--) {
            if (program.node(id) instanceof RemoteAction action
                    && (state.status(id) == RUNNING || action instanceof WithResource)) {
                action.startAfresh(state);
            } else if (state.status(id) == RUNNING && program.node(id) instanceof Renewable node) {
                node.renew(state);
            }
        }
        TreeCheckpoint point = TreeCheckpoint.of(state);
        return new TreeCheckpoint(
                point.size(),
                point.time(),
                point.runs(),
                false,
                point.culprit(),
                0,
                point.nodes().stream()
                        .map(node -> new TreeCheckpoint.NodeState(
                                node.id(),
                                node.type(),
                                node.status(),
                                node.last(),
                                node.words(),
                                node.cells(),
                                null,
                                null))
                        .toList(),
                repeatsTick ? point.entries() : withPlaces(program, 1, last, point),
                List.of(),
                null);
    }

    /** The parallel nodes above a node, innermost first. Their other branches go on while a failure is held up. */
    public static List<Integer> parallelsAbove(Program program, int node) {
        return IntStream.iterate(node, id -> id != 0, program::parent)
                .skip(1)
                .filter(id -> PARALLELS.contains(program.definition(id).model().id()))
                .boxed()
                .toList();
    }

    /** The {@code later} state, with the branch of {@code parallel} that leads to {@code failed} as it was {@code before}. */
    public static TreeCheckpoint withBranch(
            Program program, TreeCheckpoint later, int parallel, int failed, TreeCheckpoint before) {
        int branch = IntStream.iterate(failed, program::parent)
                .filter(id -> program.parent(id) == parallel)
                .findFirst()
                .orElseThrow();
        return new TreeCheckpoint(
                later.size(),
                later.time(),
                later.runs(),
                false,
                before.culprit(),
                0,
                Stream.concat(
                                later.nodes().stream().filter(node -> !program.contains(branch, node.id())),
                                before.nodes().stream().filter(node -> program.contains(branch, node.id())))
                        .toList(),
                withPlaces(program, branch, later, before),
                later.telemetry(),
                later.interruptions());
    }

    /**
     * The {@code later} entries, but those that show the place of a node at or below {@code top} as at the {@code point} that
     * it goes on from. A failure or a clean-up may have overwritten them.
     */
    private static List<TreeCheckpoint.Entry> withPlaces(
            Program program, int top, TreeCheckpoint later, TreeCheckpoint point) {
        Stream<EntryName> indexes = IntStream.range(
                        top, top + program.definition(top).size())
                .mapToObj(program::node)
                .flatMap(node ->
                        node instanceof KeepsPlace control ? Stream.ofNullable(control.placeEntry()) : Stream.empty())
                .map(entry -> program.layout().entries.get(entry.slot()));
        Stream<EntryName> items = point.nodes().stream()
                .filter(node -> Status.name(RUNNING).equals(node.status()))
                .map(TreeCheckpoint.NodeState::id)
                .filter(id -> program.contains(top, id) && program.node(id) instanceof Iterates)
                .flatMap(id -> program.definition(id).ports().values().stream()
                        .filter(port -> port.model().direction() == PortModel.Direction.OUTPUT)
                        .flatMap(port -> Stream.ofNullable(port.key()))
                        .map(key -> program.resolve(id, key)));
        Set<EntryName> places = Stream.concat(indexes, items).collect(Collectors.toSet());
        Predicate<TreeCheckpoint.Entry> isPlace = entry ->
                places.contains(new EntryName(requireNonNullElse(entry.subtree(), EntryName.MAIN), entry.key()));
        return Stream.concat(
                        later.entries().stream().filter(isPlace.negate()),
                        point.entries().stream().filter(isPlace))
                .toList();
    }

    /** Returns whether a {@code Restartable} that was running starts over. */
    private static boolean restart(TreeState state, int failed, TreeState last) {
        // One that succeeded in the failing tick has only its result left to give.
        IntPredicate finished = id -> state.status(id) == RUNNING
                && last.counters(id).successes() > state.counters(id).successes();
        Program program = state.program();
        for (int id = failed == 0 ? 0 : program.parent(failed); id != 0; id = program.parent(id)) {
            if (program.node(id) instanceof Restartable around) {
                if (finished.test(id)) {
                    return false;
                }
                around.startOver(state);
                return state.status(id) == RUNNING;
            }
        }
        // A guard or a timeout stopped the tree from outside, as a preemption would have.
        Restartable.restartInnermost(state, finished);
        return false;
    }

    /** Drops the pending clean-ups. The failed mission has run them, or an operator has given them up. */
    private static void forgetCleanups(TreeState state) {
        Program program = state.program();
        while (state.hasCleanups()) {
            for (int id = 1; id <= program.size(); id++) {
                if (program.node(id) instanceof Finally node && node.isPending(state)) {
                    node.forget(state);
                    Halting.halt(node.cleanup, state);
                }
            }
        }
    }
}
