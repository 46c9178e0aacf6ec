package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Keeps its child's first SUCCESS for the rest of the mission, and with keep="ANY" a FAILURE too. */
final class CachedCondition extends Decorator {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.decorator(
                            "CachedCondition",
                            "Keeps its child's first success for the rest of the mission.",
                            PortModel.optional(
                                    "keep", PortType.TEXT, "SUCCESS", "SUCCESS, or ANY to keep a failure too."))
                    .with(NodeModel.Trait.CACHING),
            CachedCondition::new,
            node -> node.literal("keep") instanceof String keep && (keep.equals("SUCCESS") || keep.equals("ANY"))
                    ? null
                    : "The port 'keep' must be SUCCESS or ANY."));

    private final boolean keepsFailure;
    private final int kept;

    private CachedCondition(NodeContext context) {
        super(context);
        keepsFailure = "ANY".equals(context.definition().literal("keep"));
        kept = context.statusWord("result");
    }

    @Override
    protected int tick(TreeState state) {
        if (state.get(kept) != IDLE) {
            return (int) state.get(kept);
        }
        int result = tickChild(state);
        if (result == SUCCESS || (result == FAILURE && keepsFailure)) {
            state.set(kept, result);
        }
        return result;
    }
}
