package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Key;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Removes an entry. As in BehaviorTree.CPP, a subtree cannot remove one that belongs to a tree above it. */
final class UnsetBlackboard extends Node {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.action(
                    "UnsetBlackboard",
                    "Removes an entry of its own tree.",
                    PortModel.required("key", PortType.TEXT, "The entry's key, without braces.")),
            UnsetBlackboard::new));

    private final Key target;

    private UnsetBlackboard(NodeContext context) {
        super(context);
        target = context.key("key", true);
    }

    @Override
    protected int tick(TreeState state) {
        int slot = target.slot(state);
        if (slot != Key.NO_SLOT && state.board().isSet(slot)) {
            state.board().set(slot, null);
        }
        return SUCCESS;
    }
}
