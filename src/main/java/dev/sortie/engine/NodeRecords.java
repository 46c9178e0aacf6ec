package dev.sortie.engine;

import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.SKIPPED;
import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a mission knows of each node: its status, counts and message, and which node a failure began at. This is a base
 * class of {@link TreeState} rather than a field of it, to save a pointer dereference on every visit.
 */
public abstract sealed class NodeRecords permits RunRecords {
    final byte[] statuses;
    final char[] counts;

    /** The node that the latest failure began at, and the ancestor that the failure has propagated to. */
    int culprit;

    int blamedParent;

    /** Whether a count overflowed since this was last cleared. */
    boolean overflowed;

    private @Nullable CountOverflows overflows;
    private @Nullable String @Nullable [] messages;

    NodeRecords(int nodes) {
        statuses = new byte[nodes + 1];
        counts = new char[statuses.length * Counters.STRIDE];
    }

    NodeRecords(NodeRecords original) {
        statuses = original.statuses.clone();
        counts = original.counts.clone();
        culprit = original.culprit;
        blamedParent = original.blamedParent;
        overflows = original.overflows == null ? null : new CountOverflows(original.overflows);
        messages = original.messages == null ? null : original.messages.clone();
    }

    /** A node's status as users see it: one that was skipped is idle. */
    public int status(int id) {
        int status = statuses[id] & Status.MASK;
        return status == SKIPPED ? IDLE : status;
    }

    /** How an idle node's last run ended, or IDLE if it has had none or is not idle. */
    public int lastResult(int id) {
        return statuses[id] == SKIPPED ? SKIPPED : statuses[id] >> Status.BITS;
    }

    /** A copy of all statuses, to give to {@link #forEachChange}. */
    public byte[] statusesSeen() {
        return statuses.clone();
    }

    public boolean differsFrom(byte[] seen) {
        return !Arrays.equals(seen, statuses);
    }

    /** Calls back with each node that differs from {@code seen}, and brings that up to date. */
    public void forEachChange(byte[] seen, IntConsumer changed) {
        int id = 0;
        for (int step; (step = Arrays.mismatch(seen, id, seen.length, statuses, id, seen.length)) >= 0; id++) {
            id += step;
            seen[id] = statuses[id];
            changed.accept(id);
        }
    }

    public Counters counters(int id) {
        return Counters.of(place -> count(id * Counters.STRIDE + place));
    }

    /** The node that the tree's latest failure began at, or zero. */
    public int culprit() {
        return culprit;
    }

    /** The last thing that the robot or the node itself said about a node, or nothing. */
    public String message(int id) {
        return messages == null ? "" : requireNonNullElse(messages[id], "");
    }

    public void setMessage(int id, String message) {
        if (!message.equals(message(id))) {
            messages = messages == null ? new String[statuses.length] : messages;
            messages[id] = message;
        }
    }

    void blame(int id, int parent) {
        if (blamedParent != id) {
            culprit = id;
        }
        blamedParent = parent;
    }

    void explainFailure(int id, String reason) {
        blamedParent = 0;
        setMessage(id, reason);
    }

    long count(int index) {
        return counts[index] + (overflows == null ? 0 : overflows.get(index) << Character.SIZE);
    }

    void increment(int index) {
        if (++counts[index] == 0) {
            carry(index, 1);
        }
    }

    void addCount(int index, long amount) {
        long sum = counts[index] + amount;
        counts[index] = (char) sum;
        if (sum > Character.MAX_VALUE) {
            carry(index, sum >>> Character.SIZE);
        }
    }

    private void carry(int index, long amount) {
        if (overflows == null) {
            overflows = new CountOverflows();
        }
        overflows.add(index, amount);
        overflowed = true;
    }
}
