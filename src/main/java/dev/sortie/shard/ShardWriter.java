package dev.sortie.shard;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.common.Refusal;
import dev.sortie.executor.Loop;
import dev.sortie.store.Change;
import dev.sortie.store.Journal;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Commits the changes of a shard that belong to no mission, under the shard's lease. */
final class ShardWriter {
    private static final long ALIVE_MILLIS = 1000;

    private final Loop loop;
    private final Journal journal;
    private final Lease lease;
    private final Runnable whenFenced;
    private boolean closed;

    ShardWriter(Loop loop, Journal journal, Lease lease, Runnable whenFenced) {
        this.loop = loop;
        this.journal = journal;
        this.lease = lease;
        this.whenFenced = whenFenced;
    }

    void requireHealthy() {
        journal.requireHealthy();
    }

    /**
     * Commits changes, however long that takes, and then runs {@code then} on the loop if the shard is still owned. The
     * result fails at the first delay. With no changes, a commit shows that no other process has acquired the shard.
     */
    @CanIgnoreReturnValue
    CompletableFuture<@Nullable Void> commit(List<Change> changes, Runnable then) {
        return submit(() -> changes, then);
    }

    @CanIgnoreReturnValue
    CompletableFuture<@Nullable Void> commit(List<Change> changes) {
        return commitLatest(() -> changes);
    }

    /** Completes once all that was submitted so far is on disk. It fails at once while the store is down. */
    CompletableFuture<@Nullable Void> whenStored() {
        return journal.isHealthy() ? commit(List.of()) : CompletableFuture.failedFuture(Refusal.notYetStored());
    }

    /** {@code changes} is asked on the journal's thread for each attempt. */
    @CanIgnoreReturnValue
    CompletableFuture<@Nullable Void> commitLatest(Supplier<List<Change>> changes) {
        return submit(changes, () -> {});
    }

    private CompletableFuture<@Nullable Void> submit(Supplier<List<Change>> changes, Runnable then) {
        CompletableFuture<@Nullable Void> result = new CompletableFuture<>();
        journal.submit(new Journal.Write() {
            @Override
            public Lease lease() {
                return lease;
            }

            @Override
            public List<Change> changes() {
                return changes.get();
            }

            @Override
            public void delayed() {
                result.completeExceptionally(Refusal.notYetStored());
            }

            @Override
            public void done(MissionStore.Outcome outcome) {
                loop.execute(() -> {
                    if (outcome == MissionStore.Outcome.FENCED) {
                        whenFenced.run();
                        result.completeExceptionally(Refusal.notOwner());
                        return;
                    }
                    if (!closed) {
                        then.run();
                    }
                    result.complete(null);
                });
            }
        });
        return result;
    }

    /**
     * Commits every second from now on. Recovery takes the time of the last commit for the moment of a crash. All
     * shards do it on the full second, so that they share one transaction.
     */
    void keepAlive() {
        loop.after(ALIVE_MILLIS - loop.now() % ALIVE_MILLIS, () -> {
            if (!closed) {
                commit(List.of(), this::keepAlive);
            }
        });
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
    }
}
