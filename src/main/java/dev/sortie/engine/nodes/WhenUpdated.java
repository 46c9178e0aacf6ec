package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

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
import org.jspecify.annotations.Nullable;

/** SkipUnlessUpdated and WaitValueUpdate: start the child only if an entry was written since the last start. */
final class WhenUpdated extends Decorator {
    static final List<NodeType> TYPES = List.of(
            NodeType.of(
                    Models.decorator(
                                    "SkipUnlessUpdated",
                                    "Runs its child if an entry was written, and is otherwise skipped.",
                                    EntryWatch.PORT,
                                    PortModel.optional(
                                            "reuse_result",
                                            PortType.BOOLEAN,
                                            "false",
                                            "Repeat the last result instead of SKIPPED."))
                            .with(NodeModel.Trait.CACHING),
                    context -> new WhenUpdated(context, context.input("reuse_result"))),
            NodeType.of(
                    Models.decorator(
                                    "WaitValueUpdate",
                                    "Waits until an entry is written, then runs its child.",
                                    EntryWatch.PORT)
                            .with(NodeModel.Trait.CACHING),
                    context -> new WhenUpdated(context, null)));

    private final EntryWatch watch;

    /** Null for the form that waits. */
    private final @Nullable Input reuseResult;

    private final int succeeded;

    private WhenUpdated(NodeContext context, @Nullable Input reuseResult) {
        super(context);
        this.reuseResult = reuseResult;
        watch = new EntryWatch(context);
        succeeded = context.word("succeeded");
    }

    @Override
    protected int tick(TreeState state) {
        if (child.status(state) == RUNNING || watch.takeUpdate(state)) {
            int result = tickChild(state);
            if (Status.isCompleted(result)) {
                state.set(succeeded, result == SUCCESS ? 1 : 0);
            }
            return result;
        }
        if (reuseResult == null) {
            return RUNNING;
        }
        return reuseResult.flag(state) ? Status.of(state.get(succeeded) == 1) : SKIPPED;
    }
}
