package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.SKIPPED;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Runs its child to its end once in a mission. Afterwards it is SKIPPED or repeats that result. */
final class RunOnce extends Decorator {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.decorator(
                            "RunOnce",
                            "Runs its child once in a mission.",
                            PortModel.optional(
                                    "then_skip",
                                    PortType.BOOLEAN,
                                    "true",
                                    "Skip afterwards; if false, repeat the result."))
                    .with(NodeModel.Trait.CACHING),
            RunOnce::new));

    private final Input thenSkip;
    private final int kept;

    private RunOnce(NodeContext context) {
        super(context);
        thenSkip = context.input("then_skip");
        kept = context.statusWord("result");
    }

    @Override
    protected int tick(TreeState state) {
        if (state.get(kept) != IDLE) {
            return Boolean.FALSE.equals(thenSkip.valueOrNull(state)) ? (int) state.get(kept) : SKIPPED;
        }
        int result = tickChild(state);
        if (Status.isCompleted(result)) {
            state.set(kept, result);
        }
        return result;
    }
}
