package dev.sortie.engine;

import java.util.List;
import java.util.function.BiConsumer;

/**
 * A tree's {@link WithResource} nodes. It tells them what the robot does inside them, and ends their grants. The checks
 * for an empty list spare the ticks of other trees a stream.
 */
record Grants(List<WithResource> nodes) {
    boolean anyHeld(TreeState state) {
        return !nodes.isEmpty() && nodes.stream().anyMatch(node -> node.holds(state));
    }

    boolean anyEnding(TreeState state) {
        return !nodes.isEmpty() && nodes.stream().anyMatch(node -> node.isEnding(state));
    }

    boolean anyHeldAround(TreeState state, int node) {
        return nodes.stream()
                .anyMatch(outer -> outer.holds(state) && state.program().contains(outer.id, node));
    }

    /** Only in a retry is a node under way before the resources around it are granted. */
    boolean anyMissingAround(TreeState state, int node) {
        return !nodes.isEmpty()
                && nodes.stream()
                        .anyMatch(outer ->
                                !outer.hasSucceeded(state) && state.program().contains(outer.id, node));
    }

    /** Calls back with each one that lies above a node. */
    void around(TreeState state, int node, BiConsumer<WithResource, TreeState> event) {
        Program program = state.program();
        for (int id = nodes.isEmpty() ? 0 : program.parent(node); id != 0; id = program.parent(id)) {
            if (program.node(id) instanceof WithResource outer) {
                event.accept(outer, state);
            }
        }
    }

    /** A clean-up says that the robot has left the nearest grant around it, and those that hold nothing but that one. */
    void cleanupSucceeded(TreeState state, int node) {
        Program program = state.program();
        int id = nodes.isEmpty() ? 0 : program.parent(node);
        while (id != 0 && !(program.node(id) instanceof WithResource)) {
            id = program.parent(id);
        }
        for (; id != 0 && program.node(id) instanceof WithResource outer; id = program.parent(id)) {
            outer.cleanupSucceeded(state);
        }
    }

    /**
     * Ends the grants that need not wait any longer. It is called between ticks and halts, never within one, since a
     * later node of the same halt may stop the robot.
     */
    void settle(TreeState state, Cleanups cleanups) {
        for (int i = nodes.size() - 1; i >= 0 && !cleanups.awaitsStops; i--) {
            WithResource node = nodes.get(i);
            if (node.isEnding(state) && !cleanups.anyPendingWithin(state, node.id)) {
                node.end(state);
                state.requestTick();
            }
        }
    }
}
