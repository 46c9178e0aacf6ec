package dev.sortie.api;

import dev.sortie.archive.Archive;
import dev.sortie.archive.OutcomeTally;
import dev.sortie.common.Refusal;
import dev.sortie.executor.Pools;
import dev.sortie.memory.Workers;
import dev.sortie.model.OutcomeGroup;
import dev.sortie.store.MissionFilter;
import dev.sortie.store.MissionSearch;
import dev.sortie.store.MissionStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Runs searches on a few threads of their own. Those that may go through every mission share a single one, so that they
 * take one core at most and no page by an index waits behind them.
 */
@Component
final class Searches implements AutoCloseable {
    private static final int MAX_WAITING_LOOKUPS = 256;
    private static final int MAX_WAITING_SCANS = 32;

    private final ExecutorService lookups = pool("search", MissionSearch.CONNECTIONS - 1, MAX_WAITING_LOOKUPS);
    private final ExecutorService scans = pool("scan", 1, MAX_WAITING_SCANS);
    private final MissionSearch search;
    private final MissionStore store;
    private final Workers workers;
    private final Pools pools;

    Searches(MissionSearch search, MissionStore store, Workers workers, Pools pools) {
        this.search = search;
        this.store = store;
        this.workers = workers;
        this.pools = pools;
    }

    Mono<Archive.Page> page(MissionFilter filter, @Nullable String cursor, int limit) {
        if (filter.isByStateAndRobot()) {
            return Replies.of(CompletableFuture.supplyAsync(
                    () -> Archive.Page.of(store.summaries(filter.states(), filter.robot(), cursor, limit + 1), limit),
                    pools.reader()));
        }
        return run(
                filter.name() != null ? scans : lookups,
                () -> Archive.Page.of(search.summaries(filter, cursor, limit + 1), limit));
    }

    Mono<List<OutcomeGroup>> statistics(MissionFilter filter, MissionSearch.Grouping grouping) {
        return run(
                scans, () -> search.tally(filter, grouping, new OutcomeTally()).groups());
    }

    /** A search whose client has left is not begun. */
    private <T> Mono<T> run(ExecutorService threads, Supplier<T> task) {
        return Mono.fromFuture(() -> CompletableFuture.supplyAsync(task, workers.patient(threads)));
    }

    private static ExecutorService pool(String name, int size, int waiting) {
        ThreadPoolExecutor pool = BoundedPools.of(name, size, waiting);
        pool.setRejectedExecutionHandler((task, full) -> {
            throw Refusal.overloaded("Too many searches are waiting. Try again later.");
        });
        return pool;
    }

    @Override
    public void close() {
        lookups.shutdownNow();
        scans.shutdownNow();
    }
}
