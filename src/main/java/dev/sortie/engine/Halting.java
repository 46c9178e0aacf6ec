package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;

/** Stops a whole tree, however many of its nodes fail to halt. Each failure becomes its node's message. */
final class Halting {
    private Halting() {}

    /** The clean-ups of {@code Finally} nodes are spared, and are then pending. */
    static void haltAll(TreeState state) {
        halt(state.program().root, state);
        haltBelowRoot(state);
    }

    static void haltBelowRoot(TreeState state) {
        // After an error some still run. A halt may start a handler below it and then fail, hence the second pass.
        haltEach(state);
        haltEach(state);
    }

    private static void haltEach(TreeState state) {
        Program program = state.program();
        Cleanups cleanups = state.interruptions == null ? null : state.interruptions.cleanups;
        if (cleanups != null) {
            cleanups.attachedToTheTree(state).forEach(node -> {
                state.statuses[node.id] = RUNNING;
                halt(node, state);
            });
        }
        // Children come before their parents in this order.
        for (int id = program.size(); id >= 1; id--) {
            if (state.status(id) == RUNNING && (cleanups == null || !cleanups.isInDetachedCleanup(state, id))) {
                halt(program.node(id), state);
                state.statuses[id] = Status.HALTED << Status.BITS;
            }
        }
    }

    static void halt(Node node, TreeState state) {
        try {
            node.reset(state);
        } catch (TickError e) {
            state.setMessage(e.node(), String.valueOf(e.getMessage()));
            state.statuses[e.node()] = Status.HALTED << Status.BITS;
        }
    }
}
