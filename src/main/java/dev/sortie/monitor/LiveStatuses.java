package dev.sortie.monitor;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Status;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The statuses of one tree's nodes as the protocol has them, and their transitions while Groot2 records. One thread
 * writes events into it, and another answers from it.
 */
final class LiveStatuses {
    /** The oldest are dropped beyond this, as the library does beyond 1,000. */
    private static final int MAX_TRANSITIONS = 10_000;

    /** An idle node is reported as this plus the status that it had before. */
    private static final int IDLE_FROM = 10;

    private static final int TIMESTAMP_BITS = 48;
    private static final int ROOT = 1;
    private static final int HALTED = Status.named("HALTED");

    /** A node of a mission's event. */
    record Change(int id, int status, int lastResult) {}

    private record Transition(long micros, int node, int status) {}

    final ShownTree tree;
    private final Clock clock;
    private final byte[] codes;
    private final Deque<Transition> transitions = new ArrayDeque<>();
    private @Nullable Instant recordingSince;
    private long lastMicros;

    LiveStatuses(ShownTree tree, Clock clock) {
        this.tree = tree;
        this.clock = clock;
        codes = new byte[tree.nodes.size() + 1];
    }

    /** Takes a tick's net changes. */
    synchronized void tick(List<Change> changes) {
        Map<Integer, Change> byId = new HashMap<>();
        changes.forEach(change -> byId.put(change.id(), change));
        visit(ROOT, byId);
        release(ROOT, byId);
    }

    /** Takes all nodes that have run, after any number of ticks that were not seen. */
    synchronized void jumpTo(List<Change> nodes) {
        byte[] next = new byte[codes.length];
        nodes.stream()
                .filter(node -> node.id() > 0 && node.id() < codes.length)
                .forEach(node -> next[node.id()] = (byte) code(node));
        for (int id = ROOT; id < codes.length; id++) {
            if (status(next[id]) != status(codes[id])) {
                record(id, status(next[id]));
            }
            codes[id] = next[id];
        }
    }

    /** Three bytes for each node: its id and its status. */
    synchronized byte[] statuses() {
        ByteBuffer buffer =
                ByteBuffer.allocate(tree.nodes.size() * (Short.BYTES + 1)).order(ByteOrder.LITTLE_ENDIAN);
        tree.nodes.forEach(id -> buffer.putShort(id.shortValue()).put(codes[id]));
        return buffer.array();
    }

    /** Returns the time that the transitions are counted from. */
    synchronized Instant startRecording() {
        transitions.clear();
        lastMicros = 0;
        recordingSince = clock.instant();
        return recordingSince;
    }

    synchronized void stopRecording() {
        recordingSince = null;
    }

    /** Nine bytes for each transition since the last call: its time, its node and the new status. */
    synchronized byte[] takeTransitions() {
        ByteBuffer buffer =
                ByteBuffer.allocate(transitions.size() * (Long.BYTES + 1)).order(ByteOrder.LITTLE_ENDIAN);
        transitions.forEach(next -> buffer.putLong(next.micros() | ((long) next.node() << TIMESTAMP_BITS))
                .put((byte) next.status()));
        transitions.clear();
        return buffer.array();
    }

    /** Events have no order within a tick, so this follows a traversal's: down while starting, and up while ending. */
    private void visit(int id, Map<Integer, Change> changes) {
        Change change = changes.get(id);
        List<Integer> children = tree.children(id);
        int result = change == null ? IDLE : change.status() != IDLE ? change.status() : change.lastResult();
        boolean ranChildren = change != null && children.stream().anyMatch(changes::containsKey);
        boolean begins = result == RUNNING
                || (result != status(codes[id]) && (result == HALTED || (ranChildren && Status.isCompleted(result))));
        if (begins) {
            move(id, RUNNING);
        }
        children.forEach(child -> visit(child, changes));
        if (result == SUCCESS || result == FAILURE) {
            children.forEach(child -> release(child, changes));
            move(id, result);
        }
    }

    /** Resets the nodes from here down that are idle after the tick, children first. */
    private void release(int id, Map<Integer, Change> changes) {
        tree.children(id).forEach(child -> release(child, changes));
        Change change = changes.get(id);
        if (change != null && status(code(change)) == IDLE) {
            move(id, IDLE);
        }
    }

    private void move(int id, int to) {
        int from = status(codes[id]);
        if (from != to) {
            if (to != IDLE && Status.isCompleted(from)) {
                record(id, IDLE);
            }
            record(id, to);
            codes[id] = (byte) (to == IDLE ? IDLE_FROM + from : to);
        }
    }

    private void record(int id, int status) {
        if (recordingSince != null) {
            // A microsecond apart, so that a reader that sorts by time keeps the order within a tick.
            lastMicros = Math.max(lastMicros + 1, ChronoUnit.MICROS.between(recordingSince, clock.instant()));
            transitions.add(new Transition(lastMicros, id, status));
            if (transitions.size() > MAX_TRANSITIONS) {
                transitions.remove();
            }
        }
    }

    /** BehaviorTree.CPP never sets a node to SKIPPED, and resets the root once that has ended. */
    private static int code(Change node) {
        if (node.status() != IDLE) {
            return node.id() == ROOT && node.status() != RUNNING ? IDLE_FROM + node.status() : node.status();
        }
        int last = node.lastResult() == HALTED ? RUNNING : node.lastResult();
        return last == IDLE || last == Status.SKIPPED ? IDLE : IDLE_FROM + last;
    }

    private static int status(int code) {
        return code > IDLE_FROM ? IDLE : code;
    }
}
