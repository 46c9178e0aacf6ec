package dev.sortie.engine.nodes;

import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import java.util.List;

/** Succeeds if an entry was written since this node last asked. */
final class WasEntryUpdated extends Node {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.action("WasEntryUpdated", "Succeeds if an entry was written since it last asked.", EntryWatch.PORT),
            WasEntryUpdated::new));

    private final EntryWatch watch;

    private WasEntryUpdated(NodeContext context) {
        super(context);
        watch = new EntryWatch(context);
    }

    @Override
    protected int tick(TreeState state) {
        return Status.of(watch.takeUpdate(state));
    }
}
