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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits writes in groups, in the order of their submission, and repeats a commit until the store takes it. A write that
 * the store rejects is found, and set aside so that it holds up no other.
 */
public final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final int MAX_WRITES = 500;
    private static final long MAX_BYTES = 8L << 20;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** Its methods are called on the journal's thread. */
    public interface Write {
        Lease lease();

        /** Asked again for each attempt. */
        List<Change> changes();

        void done(MissionStore.Outcome outcome);

        /** An attempt failed, and may or may not have reached the disk. Another follows. */
        default void delayed() {}

        /** The store will never take these changes. Returns true if there are simpler ones to try in their place. */
        default boolean simplify() {
            return false;
        }

        /** Whether it may wait a few milliseconds for other writes. */
        default boolean mayWait() {
            return false;
        }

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
    private final CommitPace pace;
    private final Listener listener;
    private final Queue<Write> submitted = new ConcurrentLinkedQueue<>();
    private final Deque<Write> backlog = new ArrayDeque<>();
    private final Deque<Write> setAside = new ArrayDeque<>();
    private final AtomicBoolean working = new AtomicBoolean();
    /** So many writes at the head of the backlog are committed one by one, as one of them was rejected. */
    private int suspects;

    private long retryAt;

    private volatile boolean healthy = true;
    private volatile Runnable afterCommit = () -> {};

    /** {@code afterPause} runs a task like {@code writer}, but a little later. */
    public Journal(
            MissionStore store, Time time, Executor writer, Executor afterPause, CommitPace pace, Listener listener) {
        this.pace = pace;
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
        if (!write.mayWait()) {
            pace.hurry();
        }
        wake();
    }

    /** Has the writes that {@linkplain Write#mayWait may wait} committed now, as something waits behind one of them. */
    public void hurry() {
        pace.hurry();
    }

    private void wake() {
        if (working.compareAndSet(false, true)) {
            writer.execute(this::commitNext);
        }
    }

    private void commitNext() {
        if (backlog.isEmpty()) {
            pace.await(submitted::size);
        }
        gather();
        List<Write> batch = nextBatch();
        List<MissionStore.Outcome> outcomes;
        long began = time.nanos();
        try {
            outcomes = batch.isEmpty()
                    ? List.of()
                    : store.commit(batch.stream().map(Journal::group).toList(), time.wallMillis());
        } catch (MissionStore.Rejected e) {
            rejected(batch, e);
            return;
        } catch (RuntimeException | OutOfMemoryError e) {
            failed(e);
            return;
        }
        suspects = Math.max(0, suspects - batch.size());
        listener.committed(batch.size(), time.nanos() - began);
        if (!healthy && batch.size() == backlog.size()) {
            healthy = true;
            LOG.info("The store takes commits again");
        }
        outcomes.forEach(outcome -> backlog.remove().done(outcome));
        afterCommit.run();
        scheduleNext();
    }

    private static MissionStore.Group group(Write write) {
        try {
            return new MissionStore.Group(write.lease(), write.changes());
        } catch (RuntimeException e) {
            throw new MissionStore.Rejected(e);
        }
    }

    private void rejected(List<Write> batch, MissionStore.Rejected cause) {
        Write first = batch.get(0);
        if (batch.size() > 1) {
            suspects = batch.size();
        } else if (first.simplify()) {
            LOG.error("The store rejects a write, which is tried without what users or robots put into it", cause);
        } else {
            // Someone may yet mend the store. Until then only this write's owner waits.
            backlog.remove();
            suspects = Math.max(0, suspects - 1);
            if (setAside.isEmpty()) {
                LOG.error("The store rejects a write. It is tried again from time to time", cause);
                retryAt = time.nanos() + RETRY_NANOS;
            }
            setAside.add(first);
            listener.commitFailed();
            first.delayed();
        }
        scheduleNext();
    }

    private void scheduleNext() {
        boolean more = !backlog.isEmpty();
        working.set(false);
        if (more || !submitted.isEmpty()) {
            wake();
        }
    }

    private void gather() {
        if (!setAside.isEmpty() && suspects == 0 && time.nanos() - retryAt >= 0) {
            suspects = setAside.size();
            setAside.descendingIterator().forEachRemaining(backlog::addFirst);
            setAside.clear();
        }
        for (Write write; (write = submitted.poll()) != null; ) {
            backlog.add(write);
        }
    }

    private List<Write> nextBatch() {
        List<Write> batch = new ArrayList<>();
        long bytes = 0;
        for (Iterator<Write> writes = backlog.iterator();
                writes.hasNext() && batch.size() < (suspects > 0 ? 1 : MAX_WRITES) && bytes < MAX_BYTES; ) {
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
