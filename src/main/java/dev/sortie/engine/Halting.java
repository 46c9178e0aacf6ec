package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;

/** Stops a whole tree, however many of its nodes fail to halt. Each failure becomes its node's message. */
final class Halting {
    private Halting() {}

    static void haltAll(TreeState state) {
        Program program = state.program();
        halt(program.root, state);
        // After an error some still run. A halt may start a handler below it and then fail, hence the second pass.
        haltEach(state, program);
        haltEach(state, program);
    }

    private static void haltEach(TreeState state, Program program) {
        // Children come before their parents in this order.
        for (int id = program.size(); id >= 1; id--) {
            if (state.status(id) == RUNNING) {
                halt(program.node(id), state);
                state.statuses[id] = Status.HALTED << Status.BITS;
            }
        }
    }

    private static void halt(Node node, TreeState state) {
        try {
            node.reset(state);
        } catch (TickError e) {
            state.setMessage(e.node(), String.valueOf(e.getMessage()));
            state.statuses[e.node()] = Status.HALTED << Status.BITS;
        }
    }
}
