package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.FAILURE;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.tree.NodeModel;

/** Runs its child once, and then fails on every tick until it is reset. */
final class SingleTrigger extends Decorator {
    static final NodeType TYPE = NodeType.of(
            Models.decorator("SingleTrigger", "Runs its child once, and then fails until it is reset.")
                    .with(NodeModel.Trait.CACHING),
            SingleTrigger::new);

    private SingleTrigger(NodeContext context) {
        super(context);
    }

    @Override
    protected int tick(TreeState state) {
        return Status.isCompleted(status(state)) ? FAILURE : tickChild(state);
    }
}
