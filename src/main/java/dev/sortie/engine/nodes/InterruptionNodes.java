package dev.sortie.engine.nodes;

import dev.sortie.engine.Finally;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Restartable;
import dev.sortie.engine.Uninterruptible;
import dev.sortie.tree.NodeModel;
import java.util.List;
import java.util.function.Function;

/** The types of the nodes that say how a tree is interrupted. The first three are part of the engine itself. */
final class InterruptionNodes {
    static final List<NodeType> TYPES = List.of(
            type(
                    Models.control(
                                    "Finally",
                                    "Runs its first child, and then its second to clean up, however the first stops.")
                            .withChildren(2, 2),
                    Finally::new),
            type(
                    Models.decorator(
                            "Uninterruptible", "Makes a preemption or a plain cancel wait until its child ends."),
                    Uninterruptible::new),
            type(Models.decorator("Restartable", "Starts its child over after a preemption."), Restartable::new),
            type(
                    Models.decorator(
                            "RestartOnChange",
                            "Starts its child over when an entry takes another value.",
                            EntryWatch.PORT),
                    RestartOnChange::new));

    private InterruptionNodes() {}

    private static NodeType type(NodeModel model, Function<NodeContext, Node> factory) {
        return NodeType.of(model.with(NodeModel.Trait.YIELDS_NAME), factory);
    }
}
