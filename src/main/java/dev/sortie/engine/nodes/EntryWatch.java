package dev.sortie.engine.nodes;

import dev.sortie.engine.NodeContext;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Reference;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;

/** Tells a node whether an entry was written since that node last asked. */
final class EntryWatch {
    static final PortModel PORT = PortModel.required("entry", PortType.ANY, "The entry to watch.");

    private final Reference entry;
    private final int seen;

    EntryWatch(NodeContext context) {
        entry = context.watch(PORT.name());
        seen = context.versionWord("version", entry);
    }

    boolean takeUpdate(TreeState state) {
        int version = entry.version(state.board());
        if (version == state.get(seen) || !entry.isSet(state.board())) {
            return false;
        }
        state.set(seen, version);
        return true;
    }
}
