package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;

/**
 * Works out from a state's counts and statuses what its nodes went through, so that ticks pay nothing for being
 * observed. The order is that of a traversal. Counts cannot tell how the repeated runs of one tick were interleaved, so
 * those are given together.
 */
public final class Transitions {
    private static final int[] RESULTS = {RUNNING, FAILURE, SUCCESS, SKIPPED};

    /** Hears of a node's change. One that goes from RUNNING to IDLE was halted; after SKIPPED it is idle. */
    public interface Listener {
        void moved(int id, int from, int to, long times);
    }

    private final TreeState state;
    private final Program program;
    private final Listener listener;
    private final char[] lowCounts;
    private final long[] counts;
    private final byte[] statuses;
    private final byte[] reported;
    private final BitSet touched = new BitSet();
    private int erred;

    /** Begins with all nodes idle. */
    public Transitions(TreeState state, Listener listener) {
        this.state = state;
        this.listener = listener;
        program = state.program();
        lowCounts = new char[state.counts.length];
        counts = new long[state.counts.length];
        statuses = new byte[state.statuses.length];
        reported = new byte[state.statuses.length];
    }

    /** Reports the tick or halt since the last call. {@code failedNode} is the node that it had an error in, or zero. */
    public void report(int failedNode) {
        erred = failedNode;
        findTouched();
        touch(failedNode);
        visit(1);
        release(1);
    }

    /** Reports only where the nodes stand now, and forgets how they got there. */
    public void catchUp() {
        findTouched();
        release(1);
    }

    private void findTouched() {
        state.forEachChange(statuses, this::touch);
        int end = lowCounts.length;
        for (int at = 0, step; (step = Arrays.mismatch(lowCounts, at, end, state.counts, at, end)) >= 0; at++) {
            at += step;
            lowCounts[at] = state.counts[at];
            touch(at / Counters.STRIDE);
        }
        // A count that overflowed may look unchanged.
        for (int at = 0; state.overflowed && at < end; at++) {
            if (counts[at] != state.count(at)) {
                touch(at / Counters.STRIDE);
            }
        }
    }

    private void touch(int id) {
        for (int node = id; node != 0 && !touched.get(node); node = program.parent(node)) {
            touched.set(node);
        }
    }

    private void visit(int id) {
        if (!touched.get(id)) {
            return;
        }
        Node[] children = program.node(id).children;
        boolean halted = added(id, Counters.HALTS) > 0;
        if (halted && children.length == 0 && reported[id] == RUNNING && state.status(id) != IDLE) {
            move(id, IDLE, 1);
        }
        if (reported[id] != RUNNING
                && (halted || (isVisited(id) && Stream.of(children).anyMatch(child -> isVisited(child.id))))) {
            move(id, RUNNING, 1);
        }
        for (Node child : children) {
            visit(child.id);
        }
        // The children of a node that is halted later in this tick are reported with that halt.
        if (isVisited(id) && state.lastResult(id) != Status.HALTED) {
            Stream.of(children).forEach(child -> release(child.id));
        }
        int last = state.status(id) != IDLE ? state.status(id) : state.lastResult(id);
        last = last == Status.HALTED ? RUNNING : last;
        for (int result : RESULTS) {
            if (result != last) {
                conclude(id, result);
            }
        }
        if (last != IDLE) {
            conclude(id, last);
        }
    }

    private void conclude(int id, int result) {
        long times = added(id, result) + (id == erred && result == FAILURE ? 1 : 0);
        if (times > 0 && reported[id] != result) {
            move(id, result, result == RUNNING ? 1 : times);
        }
    }

    /** Reports the resets and halts from here down, children first. */
    private void release(int id) {
        if (!touched.get(id)) {
            return;
        }
        touched.clear(id);
        for (Node child : program.node(id).children) {
            release(child.id);
        }
        if (reported[id] != state.status(id)) {
            move(id, state.status(id), 1);
        }
        for (int at = id * Counters.STRIDE; at < (id + 1) * Counters.STRIDE; at++) {
            counts[at] = state.count(at);
        }
    }

    private void move(int id, int to, long times) {
        if (to != IDLE && Status.isCompleted(reported[id])) {
            move(id, IDLE, 1);
        }
        listener.moved(id, reported[id], to, times);
        reported[id] = (byte) (to == SKIPPED ? IDLE : to);
    }

    private boolean isVisited(int id) {
        return added(id, RUNNING) + added(id, SUCCESS) + added(id, FAILURE) + added(id, SKIPPED) > 0;
    }

    private long added(int id, int place) {
        int at = id * Counters.STRIDE + place;
        return state.count(at) - counts[at];
    }
}
