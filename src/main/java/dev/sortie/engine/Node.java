package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * A compiled node. It is immutable and shared by all missions of its tree: whatever it must remember goes into the
 * words and cells that it asks its {@link NodeContext} for.
 */
public abstract class Node extends Step {
    private static final Node[] NO_CHILDREN = {};
    private static final int[] NO_IDS = {};

    protected final Node[] children;

    final int id;
    private final int parent;
    private final int[] childIds;
    private final Step step;

    /** The telemetry slots of the leading children that are robot conditions. */
    private final int[] leadingConditions;

    protected Node(NodeContext context) {
        id = context.id;
        parent = context.parent;
        step = context.definition().attributes().guards().isEmpty() ? this : new Guards(context, this);
        children = context.children.isEmpty() ? NO_CHILDREN : context.children.toArray(NO_CHILDREN);
        childIds = children.length == 0 ? NO_IDS : new int[children.length];
        Arrays.setAll(childIds, i -> children[i].id);
        leadingConditions = children.length == 0 || !(children[0] instanceof TelemetryCondition)
                ? NO_IDS
                : Stream.of(children)
                        .takeWhile(child -> child instanceof TelemetryCondition && !child.hasGuards())
                        .mapToInt(child -> ((TelemetryCondition) child).slot)
                        .toArray();
    }

    /** Does one step, and returns RUNNING, SUCCESS, FAILURE or SKIPPED. It must not block. */
    @Override
    protected abstract int tick(TreeState state);

    /** Stops what runs and forgets the run. Also called when a node that returned SKIPPED is reset. */
    protected void halt(TreeState state) {
        resetChildren(state);
    }

    /** The node's number: 1 for the root, then depth first, as BehaviorTree.CPP counts. */
    public final int id() {
        return id;
    }

    /** Ticks the node with its guards. This is what a parent calls. */
    public final int execute(TreeState state) {
        int result;
        try {
            result = step.tick(state);
        } catch (Throwable e) {
            throw interrupted(state, e);
        }
        if (!hasGuards()) {
            state.statuses[id] = (byte) result;
        }
        count(state, result);
        return result;
    }

    /** Notes a visit that a parent carried out in place of {@link #execute}. Only for a node without guards. */
    protected final void record(TreeState state, int result) {
        state.statuses[id] = (byte) result;
        count(state, result);
    }

    protected final boolean hasGuards() {
        return step != this;
    }

    /**
     * Evaluates the leading children that are robot conditions for as long as they give {@code result}, and returns how
     * many did. Most visits are to such conditions, and this loop is twice as fast as calling each child.
     */
    protected final int passConditions(TreeState state, int result) {
        return passConditions(state, result, result);
    }

    /** The same, and leaves them idle. */
    protected final int passAndResetConditions(TreeState state, int result) {
        return passConditions(state, result, result << Status.BITS);
    }

    private int passConditions(TreeState state, int result, int status) {
        int[] slots = leadingConditions;
        double wanted = result == SUCCESS ? 1 : 0;
        int passed = 0;
        while (passed < slots.length && state.board.number(slots[passed]) == wanted) {
            // They are leaves, so their ids follow this node's.
            int child = id + ++passed;
            state.statuses[child] = (byte) status;
            state.increment(child * Counters.STRIDE + result);
        }
        if (passed > 0 && result == FAILURE) {
            state.blame(id + passed, id);
        }
        return passed;
    }

    private void count(TreeState state, int result) {
        state.increment(id * Counters.STRIDE + result);
        if (result == FAILURE) {
            state.blame(id, parent);
        }
    }

    /** The status that the node's last visit left, or IDLE after a reset. */
    public final int status(TreeState state) {
        return state.statuses[id] & Status.MASK;
    }

    /** Whether the next tick starts a run. A node that was skipped is idle too. */
    public final boolean isIdle(TreeState state) {
        return (state.statuses[id] & (RUNNING | SUCCESS | FAILURE)) == 0;
    }

    /** Makes the node idle, halting it first if it runs. */
    public final void reset(TreeState state) {
        int status = status(state);
        if (Status.isCompleted(status)) {
            state.statuses[id] = (byte) (status << Status.BITS);
        } else if (status != IDLE) {
            stop(state, status);
        }
    }

    protected final void resetChildren(TreeState state) {
        resetChildren(state, 0, -1);
    }

    protected final void resetChildrenFrom(TreeState state, int first) {
        resetChildren(state, first, -1);
    }

    protected final void resetChildrenBut(TreeState state, int spared) {
        resetChildren(state, 0, spared);
    }

    private void resetChildren(TreeState state, int first, int spared) {
        byte[] statuses = state.statuses;
        int[] ids = childIds;
        for (int i = first; i < ids.length; i++) {
            int status = statuses[ids[i]] & Status.MASK;
            if (status != IDLE && i != spared) {
                if (Status.isCompleted(status)) {
                    statuses[ids[i]] = (byte) (status << Status.BITS);
                } else {
                    children[i].stop(state, status);
                }
            }
        }
    }

    /** Fails with a reason, which the tree view shows and which the mission's error quotes if this ends it. */
    protected final int fail(TreeState state, String reason) {
        state.explainFailure(id, reason);
        return FAILURE;
    }

    final void stop(TreeState state, int status) {
        try {
            halt(state);
            state.statuses[id] = (byte) ((status == RUNNING ? Status.HALTED : SKIPPED) << Status.BITS);
            if (status == RUNNING) {
                state.increment(id * Counters.STRIDE + Counters.HALTS);
                if (step instanceof Guards guards) {
                    guards.afterHalt(state.board);
                }
            }
        } catch (Throwable e) {
            throw TickError.at(id, e);
        }
    }

    /**
     * Notes that an error cut this visit short. The node is marked as running, so that the halt that follows reaches
     * its children.
     */
    final TickError interrupted(TreeState state, Throwable cause) {
        if (children.length > 0 && cause instanceof TickError) {
            state.statuses[id] = RUNNING;
        }
        return TickError.at(id, cause);
    }
}
