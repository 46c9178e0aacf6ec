package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;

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

/** Ticks every child until all have ended or are skipped, then fails if at least max_failures of them did. */
final class ParallelAll extends Node implements Renewable {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.control(
                    "ParallelAll",
                    "Runs all its children side by side to their end.",
                    PortModel.optional(
                            "max_failures", PortType.INTEGER, "1", "Failures that make it fail; -1 is all.")),
            ParallelAll::new,
            Threshold::problem));

    private final Threshold maxFailures;

    private ParallelAll(NodeContext context) {
        super(context);
        maxFailures = new Threshold(context, "max_failures");
    }

    @Override
    protected int tick(TreeState state) {
        long failAt = maxFailures.count(state);
        boolean running = false;
        int skipped = 0;
        int failed = 0;
        for (Node child : children) {
            int status = child.status(state);
            int result = Status.isCompleted(status) ? status : child.execute(state);
            running |= result == RUNNING;
            skipped += result == SKIPPED ? 1 : 0;
            failed += result == FAILURE ? 1 : 0;
        }
        if (running || skipped == children.length) {
            return running ? RUNNING : SKIPPED;
        }
        resetChildren(state);
        return Status.of(failed < failAt);
    }

    @Override
    public void renew(TreeState state) {
        Stream.of(children).filter(child -> child.status(state) == FAILURE).forEach(child -> child.reset(state));
    }
}
