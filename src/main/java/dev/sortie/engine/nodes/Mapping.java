package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import java.util.List;

/** The decorators that only turn their child's result into another. */
final class Mapping extends Decorator {
    static final List<NodeType> TYPES = List.of(
            type("Inverter", FAILURE, SUCCESS, SKIPPED, "Turns SUCCESS into FAILURE and FAILURE into SUCCESS."),
            type("ForceSuccess", SUCCESS, SUCCESS, SKIPPED, "Succeeds however its child ends."),
            type("ForceFailure", FAILURE, FAILURE, SKIPPED, "Fails however its child ends."),
            type("KeepRunningUntilFailure", RUNNING, FAILURE, RUNNING, "Starts its child again until that fails."));

    private final int onSuccess;
    private final int onFailure;
    private final int onSkipped;

    private Mapping(NodeContext context, int onSuccess, int onFailure, int onSkipped) {
        super(context);
        this.onSuccess = onSuccess;
        this.onFailure = onFailure;
        this.onSkipped = onSkipped;
    }

    private static NodeType type(String id, int onSuccess, int onFailure, int onSkipped, String description) {
        return NodeType.of(
                Models.decorator(id, description), context -> new Mapping(context, onSuccess, onFailure, onSkipped));
    }

    @Override
    protected int tick(TreeState state) {
        int result = tickChild(state);
        if (result == RUNNING) {
            return RUNNING;
        }
        if (result != FAILURE && onSuccess == RUNNING) {
            state.endRound();
        }
        if (result == SUCCESS) {
            return onSuccess == FAILURE ? fail(state, "its child succeeded") : onSuccess;
        }
        return result == FAILURE ? onFailure : onSkipped;
    }
}
