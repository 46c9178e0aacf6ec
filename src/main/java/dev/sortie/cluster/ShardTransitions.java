package dev.sortie.cluster;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.shard.Shards;
import dev.sortie.store.MissionStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs each shard's acquisitions and releases one at a time, whichever actor or actor system asks for them. */
final class ShardTransitions {
    private static final long BETWEEN_HANDOVERS_NANOS = TimeUnit.MILLISECONDS.toNanos(120);

    private final Shards shards;
    private final Map<Integer, CompletableFuture<?>> lastSteps = new HashMap<>();
    private final Map<Integer, Runnable> listeners = new ConcurrentHashMap<>();
    private long nextHandoverAt = System.nanoTime();

    ShardTransitions(Shards shards, ClusterMetrics metrics) {
        this.shards = shards;
        shards.whenLost(shard -> {
            metrics.fenced.increment();
            requireNonNull(listeners.get(shard)).run();
        });
    }

    boolean has(int shard) {
        return shards.owns(shard);
    }

    CompletableFuture<?> acquire(int shard, Runnable whenFenced) {
        listeners.put(shard, whenFenced);
        return next(shard, shards::acquire);
    }

    /**
     * Reserves the next time for a handover, and returns the delay until then. Handovers are spaced out because Pekko
     * places shards one by one: if many were released at once, the last one's robots would wait for all the others.
     */
    synchronized Duration scheduleHandover() {
        long now = System.nanoTime();
        long wait = Math.max(0, nextHandoverAt - now);
        nextHandoverAt = now + wait + BETWEEN_HANDOVERS_NANOS;
        return Duration.ofNanos(wait);
    }

    /** Never fails: if the last checkpoint cannot be stored, the next owner resumes from the previous one. */
    @CanIgnoreReturnValue
    CompletableFuture<?> release(int shard) {
        return next(shard, shards::release).exceptionally(failure -> null);
    }

    CompletableFuture<?> releaseAll() {
        return CompletableFuture.allOf(
                IntStream.range(0, MissionStore.SHARDS).mapToObj(this::release).toArray(CompletableFuture<?>[]::new));
    }

    private synchronized CompletableFuture<?> next(int shard, IntFunction<CompletableFuture<?>> step) {
        CompletableFuture<?> done = lastSteps
                .getOrDefault(shard, CompletableFuture.completedFuture(null))
                .exceptionally(failure -> null)
                .thenCompose(unused -> step.apply(shard));
        lastSteps.put(shard, done);
        return done;
    }
}
