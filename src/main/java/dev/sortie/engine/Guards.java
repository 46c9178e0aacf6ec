package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.script.Blackboard;
import dev.sortie.script.Expression;
import dev.sortie.tree.Guard;
import org.jspecify.annotations.Nullable;

/** A node's pre- and post-conditions. */
final class Guards extends Step {
    private final Node node;
    private final @Nullable Expression failureIf;
    private final @Nullable Expression successIf;
    private final @Nullable Expression skipIf;
    private final @Nullable Expression whileTrue;
    private final @Nullable Expression onSuccess;
    private final @Nullable Expression onFailure;
    private final @Nullable Expression post;
    private final @Nullable Expression onHalted;

    Guards(NodeContext context, Node node) {
        this.node = node;
        failureIf = context.guard(Guard.FAILURE_IF);
        successIf = context.guard(Guard.SUCCESS_IF);
        skipIf = context.guard(Guard.SKIP_IF);
        whileTrue = context.guard(Guard.WHILE);
        onSuccess = context.guard(Guard.ON_SUCCESS);
        onFailure = context.guard(Guard.ON_FAILURE);
        post = context.guard(Guard.POST);
        onHalted = context.guard(Guard.ON_HALTED);
    }

    /** Ticks the node unless a pre-condition answers for it, and sets its status. */
    @Override
    protected int tick(TreeState state) {
        int result = IDLE;
        if (node.isIdle(state)) {
            result = beforeStart(state.board);
        } else if (node.status(state) == RUNNING && !mayGoOn(state.board)) {
            node.stop(state, RUNNING);
            return SKIPPED;
        }
        if (result == SKIPPED) {
            if (node.status(state) == IDLE) {
                state.statuses[node.id] = SKIPPED << Status.BITS;
            }
            return SKIPPED;
        }
        if (result == IDLE) {
            result = node.tick(state);
        } else if (result == FAILURE) {
            state.explainFailure(node.id, "its _failureIf holds");
        }
        state.statuses[node.id] = (byte) result;
        afterTick(state.board, result);
        return result;
    }

    /** The result that takes the place of the node's own, or IDLE if the node may start. */
    private int beforeStart(Blackboard board) {
        if (failureIf != null && failureIf.test(board)) {
            return FAILURE;
        }
        if (successIf != null && successIf.test(board)) {
            return SUCCESS;
        }
        return (skipIf != null && skipIf.test(board)) || !mayGoOn(board) ? SKIPPED : IDLE;
    }

    private boolean mayGoOn(Blackboard board) {
        return whileTrue == null || whileTrue.test(board);
    }

    private void afterTick(Blackboard board, int result) {
        if (Status.isCompleted(result)) {
            run(result == SUCCESS ? onSuccess : onFailure, board);
            run(post, board);
        }
    }

    void afterHalt(Blackboard board) {
        run(onHalted, board);
    }

    private static void run(@Nullable Expression script, Blackboard board) {
        if (script != null) {
            script.run(board);
        }
    }
}
