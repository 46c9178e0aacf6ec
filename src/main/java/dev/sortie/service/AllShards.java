package dev.sortie.service;

import dev.sortie.shard.Shards;
import dev.sortie.store.MissionStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The placement of a single instance, which owns all shards. */
final class AllShards implements Placement {
    private static final Logger LOG = LoggerFactory.getLogger(AllShards.class);
    private static final long RELEASE_SECONDS = 20;

    private static final Executor LATER = CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS);

    private final Shards shards;
    private CompletableFuture<?> recovery = CompletableFuture.completedFuture(null);
    private volatile boolean stopped;

    AllShards(Shards shards) {
        this.shards = shards;
    }

    @Override
    public void prepare() {
        shards.whenLost(this::takeBack);
        recovery = each(shards::acquire);
    }

    @Override
    public void start() {
        recovery.join();
    }

    @Override
    public void abandon() {
        if (!stopped) {
            stop();
        }
    }

    /** Another process got in while the database was away. The store refuses this until that process has gone. */
    private void takeBack(int shard) {
        LATER.execute(() -> {
            if (!stopped) {
                var unused = shards.acquire(shard).exceptionally(refused -> {
                    takeBack(shard);
                    return null;
                });
            }
        });
    }

    @Override
    public void stop() {
        stopped = true;
        try {
            recovery.handle((done, failure) -> true)
                    .thenCompose(over -> each(shards::release))
                    .orTimeout(RELEASE_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            LOG.warn("The last checkpoints were not stored. Missions will go on from the ones before");
        }
    }

    @Override
    public boolean isReady() {
        return shards.count() == MissionStore.SHARDS;
    }

    private static CompletableFuture<Void> each(IntFunction<CompletableFuture<?>> step) {
        return CompletableFuture.allOf(
                IntStream.range(0, MissionStore.SHARDS).mapToObj(step).toArray(CompletableFuture<?>[]::new));
    }
}
