package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;

import dev.sortie.engine.Input;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Renewable;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;

/**
 * Runs the first child. After a failure it runs the second and, if that succeeds, the first again in the same tick, up
 * to a number of retries. A recovery that fails or is skipped fails it.
 */
final class RecoveryNode extends Node implements Renewable {
    static final NodeType TYPE = NodeType.of(
            Models.control(
                            "RecoveryNode",
                            "Runs its first child, and after a failure its second and then the first again.",
                            PortModel.optional("number_of_retries", PortType.UNSIGNED, "1", "How often to recover."))
                    .withChildren(2, 2),
            RecoveryNode::new);

    private final Input limit;
    private final int recovering;
    private final int retries;

    private RecoveryNode(NodeContext context) {
        super(context);
        limit = context.input("number_of_retries");
        recovering = context.word("recovering");
        retries = context.word("count");
    }

    @Override
    protected int tick(TreeState state) {
        long allowed = limit.whole(state);
        Node task = children[0];
        Node recovery = children[1];
        while (state.get(retries) <= allowed) {
            if (state.get(recovering) == 0) {
                int result = task.execute(state);
                if (result != FAILURE || state.get(retries) == allowed) {
                    return result == RUNNING ? RUNNING : end(state, result);
                }
                task.reset(state);
                state.set(recovering, 1);
            }
            int result = recovery.execute(state);
            if (result == RUNNING || result == FAILURE) {
                return result == RUNNING ? RUNNING : end(state, FAILURE);
            }
            recovery.reset(state);
            state.set(recovering, 0);
            if (result == SKIPPED) {
                // As in Nav2, the retries so far still count in the next run.
                return FAILURE;
            }
            state.set(retries, state.get(retries) + 1);
            state.revisit(this);
        }
        return end(state, FAILURE);
    }

    @Override
    protected void halt(TreeState state) {
        state.set(recovering, 0);
        state.set(retries, 0);
        resetChildren(state);
    }

    private int end(TreeState state, int result) {
        halt(state);
        return result;
    }

    @Override
    public void renew(TreeState state) {
        state.set(retries, 0);
    }
}
