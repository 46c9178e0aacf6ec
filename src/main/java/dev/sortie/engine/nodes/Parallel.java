package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.LimitsFailures;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Renewable;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;
import java.util.stream.Stream;

/**
 * Ticks every child that has not ended. After each child it ends if a threshold is met or success is out of reach, and
 * halts the rest. With a negative success_count, skipped children count as successes.
 */
final class Parallel extends Node implements Renewable, LimitsFailures {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.control(
                    "Parallel",
                    "Runs its children side by side until enough have succeeded or failed.",
                    PortModel.optional("success_count", PortType.INTEGER, "-1", "Successes needed; -1 is all."),
                    PortModel.optional("failure_count", PortType.INTEGER, "1", "Failures that end it; -1 is all.")),
            Parallel::new,
            Threshold::problem));

    private final Threshold successesNeeded;
    private final Threshold failuresAllowed;
    private final int successes;
    private final int failures;

    private Parallel(NodeContext context) {
        super(context);
        successesNeeded = new Threshold(context, "success_count");
        failuresAllowed = new Threshold(context, "failure_count");
        successes = context.word("successes");
        failures = context.word("failures");
    }

    @Override
    protected int tick(TreeState state) {
        Node[] nodes = children;
        long needed = successesNeeded.count(state);
        long failAt = failuresAllowed.count(state);
        boolean skipsCount = successesNeeded.isRelative(state);
        long succeeded = state.get(successes);
        long failed = state.get(failures);
        int skipped = 0;
        for (Node child : nodes) {
            if (!Status.isCompleted(child.status(state))) {
                int result = child.execute(state);
                if (result == SUCCESS) {
                    state.set(successes, ++succeeded);
                } else if (result == FAILURE) {
                    state.set(failures, ++failed);
                } else if (result == SKIPPED) {
                    skipped++;
                }
            }
            boolean success = succeeded + (skipsCount ? skipped : 0) >= needed;
            if (success || nodes.length - failed < needed || failed == failAt) {
                halt(state);
                return Status.of(success);
            }
        }
        return skipped == nodes.length ? SKIPPED : RUNNING;
    }

    @Override
    protected void halt(TreeState state) {
        state.set(successes, 0);
        state.set(failures, 0);
        resetChildren(state);
    }

    @Override
    public void renew(TreeState state) {
        state.set(failures, 0);
        Stream.of(children).filter(child -> child.status(state) == FAILURE).forEach(child -> child.reset(state));
    }

    @Override
    public boolean hasReachedLimit(TreeState state) {
        return state.get(failures) > 0 && state.get(failures) >= failuresAllowed.count(state);
    }
}
