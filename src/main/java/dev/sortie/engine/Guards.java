package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.script.Blackboard;
import dev.sortie.script.Expression;
import dev.sortie.tree.Guard;
import org.jspecify.annotations.Nullable;

/** A node's pre- and post-conditions. */
final class Guards {
    private final @Nullable Expression failureIf;
    private final @Nullable Expression successIf;
    private final @Nullable Expression skipIf;
    private final @Nullable Expression whileTrue;
    private final @Nullable Expression onSuccess;
    private final @Nullable Expression onFailure;
    private final @Nullable Expression post;
    private final @Nullable Expression onHalted;

    private Guards(NodeContext context) {
        failureIf = context.guard(Guard.FAILURE_IF);
        successIf = context.guard(Guard.SUCCESS_IF);
        skipIf = context.guard(Guard.SKIP_IF);
        whileTrue = context.guard(Guard.WHILE);
        onSuccess = context.guard(Guard.ON_SUCCESS);
        onFailure = context.guard(Guard.ON_FAILURE);
        post = context.guard(Guard.POST);
        onHalted = context.guard(Guard.ON_HALTED);
    }

    static @Nullable Guards of(NodeContext context) {
        return context.definition().attributes().guards().isEmpty() ? null : new Guards(context);
    }

    /** The result that takes the place of the node's own, or IDLE if the node may start. */
    int beforeStart(Blackboard board) {
        if (failureIf != null && failureIf.test(board)) {
            return FAILURE;
        }
        if (successIf != null && successIf.test(board)) {
            return SUCCESS;
        }
        return (skipIf != null && skipIf.test(board)) || !mayGoOn(board) ? SKIPPED : IDLE;
    }

    boolean mayGoOn(Blackboard board) {
        return whileTrue == null || whileTrue.test(board);
    }

    void afterTick(Blackboard board, int result) {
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
