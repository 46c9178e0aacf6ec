package dev.sortie.store;

import dev.sortie.common.Refusal;
import dev.sortie.executor.Time;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits writes in groups, in the order of their submission, and repeats a commit until the store takes it. */
public final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final int MAX_WRITES = 500;
    private static final long MAX_BYTES = 8L << 20;

    /** Its methods are called on the journal's thread. */
    public interface Write {
        Lease lease();

        /** Asked again for each attempt. */
        List<Change> changes();

        void done(MissionStore.Outcome outcome);

        /** An attempt failed, and may or may not have reached the disk. Another follows. */
        default void delayed() {}

        /** About how large the changes are. */
        default long bytes() {
            return 0;
        }
    }

    /** Hears of each commit, on the journal's thread. */
    public interface Listener {
        Listener NONE = new Listener() {};

        default void committed(int writes, long nanos) {}

        default void commitFailed() {}
    }

    private final MissionStore store;
    private final Time time;
    private final Executor writer;
    private final Executor afterPause;
    private final Listener listener;
    private final Queue<Write> submitted = new ConcurrentLinkedQueue<>();
    private final Deque<Write> backlog = new ArrayDeque<>();
    private final AtomicBoolean working = new AtomicBoolean();
    private volatile boolean healthy = true;
    private volatile Runnable afterCommit = () -> {};

    /** {@code afterPause} runs a task like {@code writer}, but a little later. */
    public Journal(MissionStore store, Time time, Executor writer, Executor afterPause, Listener listener) {
        this.store = store;
        this.time = time;
        this.writer = writer;
        this.afterPause = afterPause;
        this.listener = listener;
    }

    /** False from a failed commit until everything that waited has been committed. */
    public boolean isHealthy() {
        return healthy;
    }

    public void afterCommit(Runnable task) {
        afterCommit = task;
    }

    public void requireHealthy() {
        if (!healthy) {
            throw Refusal.storeDown();
        }
    }

    /** Never blocks. Each mission, robot and shard has only a write or two waiting, which bounds the queue. */
    public void submit(Write write) {
        submitted.add(write);
        wake();
    }

    private void wake() {
        if (working.compareAndSet(false, true)) {
            writer.execute(this::commitNext);
        }
    }

    private void commitNext() {
        gather();
        List<Write> batch = nextBatch();
        List<MissionStore.Outcome> outcomes;
        long began = time.nanos();
        try {
            outcomes = batch.isEmpty()
                    ? List.of()
                    : store.commit(
                            batch.stream()
                                    .map(write -> new MissionStore.Group(write.lease(), write.changes()))
                                    .toList(),
                            time.wallMillis());
        } catch (RuntimeException | OutOfMemoryError e) {
            failed(e);
            return;
        }
        listener.committed(batch.size(), time.nanos() - began);
        if (!healthy && batch.size() == backlog.size()) {
            healthy = true;
            LOG.info("The store takes commits again");
        }
        outcomes.forEach(outcome -> backlog.remove().done(outcome));
        afterCommit.run();
        boolean more = !backlog.isEmpty();
        working.set(false);
        if (more || !submitted.isEmpty()) {
            wake();
        }
    }

    private void gather() {
        for (Write write; (write = submitted.poll()) != null; ) {
            backlog.add(write);
        }
    }

    private List<Write> nextBatch() {
        List<Write> batch = new ArrayList<>();
        long bytes = 0;
        for (Iterator<Write> writes = backlog.iterator();
                writes.hasNext() && batch.size() < MAX_WRITES && bytes < MAX_BYTES; ) {
            Write write = writes.next();
            batch.add(write);
            bytes += write.bytes();
        }
        return batch;
    }

    private void failed(Throwable cause) {
        if (healthy) {
            LOG.error("The store takes no commits. New work is refused until it does", cause);
        }
        healthy = false;
        listener.commitFailed();
        gather();
        backlog.forEach(Write::delayed);
        afterPause.execute(this::commitNext);
    }
}
