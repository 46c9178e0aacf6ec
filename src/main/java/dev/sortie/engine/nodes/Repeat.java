package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Renewable;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Values;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/**
 * Repeat and its mirror image, RetryUntilSuccessful: runs the child again after the one result, up to a count, and ends
 * at the other. Yields after a child that ended in the tick that started it, so that it can be halted.
 */
final class Repeat extends Decorator implements Renewable {
    static final List<NodeType> TYPES = List.of(
            type("Repeat", "num_cycles", SUCCESS, "Runs its child a number of times, unless that fails."),
            type(
                    "RetryUntilSuccessful",
                    "num_attempts",
                    FAILURE,
                    "Runs its child until that succeeds, up to a number of times."));

    private static final int FOR_EVER = -1;

    private final int again;
    private final Input limit;
    private final boolean endless;
    private final int count;

    private Repeat(NodeContext context, String port, int again) {
        super(context);
        this.again = again;
        limit = context.input(port);
        endless = Values.number(limit.literal()) == FOR_EVER;
        count = context.word("count");
    }

    private static NodeType type(String id, String port, int again, String description) {
        return NodeType.of(
                Models.decorator(
                        id, description, PortModel.required(port, PortType.INTEGER, "How often; -1 is for ever.")),
                context -> new Repeat(context, port, again));
    }

    @Override
    protected int tick(TreeState state) {
        long times = limit.whole(state);
        while (times == FOR_EVER || state.get(count) < times) {
            boolean startsNow = child.isIdle(state);
            int result = tickChild(state);
            if (result == RUNNING) {
                return RUNNING;
            }
            if (result == SKIPPED) {
                child.reset(state);
                return SKIPPED;
            }
            if (result != again) {
                state.set(count, 0);
                return result;
            }
            // An endless loop is not counted, so that its state repeats and the mission can sleep.
            state.set(count, endless ? 0 : state.get(count) + 1);
            if (again == FAILURE) {
                times = limit.whole(state);
            }
            if (times != FOR_EVER && state.get(count) >= times) {
                break;
            }
            if (endless) {
                state.endRound();
            }
            if (startsNow) {
                state.requestTick();
                return RUNNING;
            }
            state.revisit(child);
        }
        state.set(count, 0);
        // The child can only be running here if the limit was lowered while it ran.
        child.reset(state);
        return again;
    }

    @Override
    protected void halt(TreeState state) {
        state.set(count, 0);
        resetChildren(state);
    }

    /** A Repeat keeps its count, as the rounds that are done must not be done again. */
    @Override
    public void renew(TreeState state) {
        if (again == FAILURE) {
            state.set(count, 0);
        }
    }
}
