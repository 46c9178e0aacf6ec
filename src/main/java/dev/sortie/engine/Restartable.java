package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Marks a part of the tree that a preemption halts, and that starts over when the mission has its robot again. */
public final class Restartable extends Decorator {
    public Restartable(NodeContext context) {
        super(context);
    }

    @Override
    protected int tick(TreeState state) {
        return tickChild(state);
    }

    void startOver(TreeState state) {
        Halting.halt(child, state);
        forgetPlaces(state);
    }

    /**
     * Halts the children of the innermost ones that run. Returns whether that covers the whole tree, so that no other
     * branch would go on driving the robot from wherever it is left.
     */
    @CanIgnoreReturnValue
    static boolean restartInnermost(TreeState state, IntPredicate spared) {
        Program program = state.program();
        // The nodes at or above a restarted one, and at or above a running action that may not be repeated.
        BitSet above = new BitSet();
        BitSet unrepeatable = new BitSet();
        // Children come before their parents in this order.
        for (int id = program.size(); id >= 1; id--) {
            Node node = program.node(id);
            if (state.status(id) != RUNNING || state.interruptions().cleanups.isInDetachedCleanup(state, id)) {
                continue;
            }
            if (node instanceof Restartable restartable
                    && !above.get(id)
                    && !unrepeatable.get(id)
                    && !spared.test(id)) {
                restartable.startOver(state);
                above.set(id);
            }
            if (node instanceof RemoteAction action
                    && action.currentRun(state) != 0
                    && !state.commands.isRepeatable(action)) {
                unrepeatable.set(id);
            }
            above.set(program.parent(id), above.get(program.parent(id)) || above.get(id));
            unrepeatable.set(program.parent(id), unrepeatable.get(program.parent(id)) || unrepeatable.get(id));
        }
        int id = 1;
        while (id <= program.size()) {
            boolean otherBranch = state.status(id) == RUNNING && !above.get(id);
            int end = id + (otherBranch ? program.definition(id).size() : 1);
            if (otherBranch && IntStream.range(id, end).anyMatch(below -> movesRobot(program.node(below)))) {
                return false;
            }
            id = end;
        }
        return above.get(1);
    }

    private static boolean movesRobot(Node node) {
        return node instanceof RemoteAction action && action.target() == ActionTarget.ROBOT;
    }
}
