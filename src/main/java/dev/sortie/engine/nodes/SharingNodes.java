package dev.sortie.engine.nodes;

import dev.sortie.engine.NodeType;
import dev.sortie.engine.WithResource;
import dev.sortie.script.Values;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The types of the nodes by which missions take turns and meet. */
final class SharingNodes {
    private static final String KEEP = "keep";

    static final List<NodeType> TYPES = List.of(
            NodeType.of(
                    Models.decorator(
                                    "WithResource",
                                    "Waits until it is granted resources, and then runs its child.",
                                    PortModel.required(
                                            WithResource.NAME,
                                            PortType.ANY,
                                            "The resources: a;b takes both or neither."),
                                    PortModel.optional(
                                            WithResource.ON_ABORT,
                                            PortType.TEXT,
                                            KEEP,
                                            "Whether to keep or release the grant if the child does not succeed."))
                            .with(NodeModel.Trait.YIELDS_NAME),
                    WithResource::new,
                    SharingNodes::problem),
            NodeType.of(
                    Models.action(
                                    "Rendezvous",
                                    "Succeeds in every party once all have arrived.",
                                    PortModel.required(Rendezvous.NAME, PortType.TEXT, "The same in all parties."),
                                    PortModel.optional(
                                            Rendezvous.PARTIES, PortType.UNSIGNED, "2", "How many must arrive."),
                                    PortModel.optional(
                                            "timeout_ms", PortType.UNSIGNED, "0", "How long to wait; 0 is for ever."))
                            .with(NodeModel.Trait.YIELDS_NAME),
                    Rendezvous::new,
                    SharingNodes::problemAtRendezvous));

    private SharingNodes() {}

    /** Missions whose names were meant to differ would all meet under the one literal. */
    private static @Nullable String problemAtRendezvous(NodeDefinition node) {
        Port name = node.ports().get(Rendezvous.NAME);
        Port parties = node.ports().get(Rendezvous.PARTIES);
        if (name != null && name.key() == null && name.text().contains("{")) {
            return "The name " + Values.describe(name.text())
                    + " is not filled in. Join its parts in a Script, and name that entry alone.";
        }
        return parties != null && Values.number(parties.literal()) == 0
                ? "A rendezvous needs at least one party."
                : null;
    }

    private static @Nullable String problem(NodeDefinition node) {
        Port choice = node.ports().get(WithResource.ON_ABORT);
        return choice == null || KEEP.equals(choice.literal()) || WithResource.RELEASE.equals(choice.literal())
                ? null
                : "on_abort is " + Values.describe(choice.text()) + ", not keep or release.";
    }
}
