package dev.sortie.service;

import dev.sortie.mission.Shards;
import dev.sortie.store.MissionStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A single instance owns everything. */
final class AllShards implements Placement {
    private static final Logger LOG = LoggerFactory.getLogger(AllShards.class);
    private static final long RELEASE_SECONDS = 20;

    private final Shards shards;

    AllShards(Shards shards) {
        this.shards = shards;
    }

    @Override
    public void start() {
        each(shards::acquire).join();
    }

    @Override
    public void stop() {
        try {
            each(shards::release).orTimeout(RELEASE_SECONDS, TimeUnit.SECONDS).join();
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
