package dev.sortie.cluster;

import dev.sortie.common.Refusal;
import dev.sortie.store.MissionStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Carries a request to the owner of a shard, and waits while the shard has none. */
final class Router {
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 250;

    private final Request.Owner self;
    private final Directory directory;
    private final Executor coder;
    private final Duration patience;
    private final Runnable whenForwarded;

    Router(Request.Owner self, Directory directory, Executor coder, Duration patience, Runnable whenForwarded) {
        this.self = self;
        this.directory = directory;
        this.coder = coder;
        this.patience = patience;
        this.whenForwarded = whenForwarded;
    }

    static boolean isMoving(Throwable failure) {
        return Messages.cause(failure) instanceof Refusal refusal && refusal.kind() == Refusal.Kind.MOVING;
    }

    boolean isHere(int shard) {
        return self.owns().test(shard);
    }

    <T> CompletableFuture<T> ask(int shard, Request<T> request) {
        return persist(() -> attempt(peer(shard), request));
    }

    /** Asks each replica about the shards that it owns. */
    <T> CompletableFuture<List<T>> askAll(Function<Set<Integer>, Request<T>> request) {
        return persist(() -> {
            Map<Optional<Peer>, Set<Integer>> shares = IntStream.range(0, MissionStore.SHARDS)
                    .boxed()
                    .collect(Collectors.groupingBy(this::peer, Collectors.toSet()));
            List<CompletableFuture<T>> parts = shares.entrySet().stream()
                    .map(share -> attempt(share.getKey(), request.apply(share.getValue())))
                    .toList();
            return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
                    .thenApply(unused ->
                            parts.stream().map(CompletableFuture::join).toList());
        });
    }

    /** Empty for this replica. Throws while the shard has no owner. */
    private Optional<Peer> peer(int shard) {
        return isHere(shard)
                ? Optional.empty()
                : Optional.of(Optional.ofNullable(directory.owner(shard)).orElseThrow(Refusal::notOwner));
    }

    private <T> CompletableFuture<T> attempt(Optional<Peer> owner, Request<T> request) {
        if (owner.isEmpty()) {
            return request.on(self);
        }
        Peer peer = owner.get();
        whenForwarded.run();
        // What cannot be repeated is entrusted only to a replica that has just answered, not to one that is dead or
        // frozen.
        return request.repeatable()
                ? forward(peer, request)
                : forward(peer, new Request.Ping()).thenCompose(unused -> forward(peer, request));
    }

    private <T> CompletableFuture<T> forward(Peer peer, Request<T> request) {
        return CompletableFuture.supplyAsync(() -> Messages.write(request), coder)
                .thenCompose(peer::send)
                .handleAsync(
                        (reply, failure) -> {
                            if (failure == null) {
                                return Messages.reply(request, reply);
                            }
                            if (!(Messages.cause(failure) instanceof Peer.Silent)) {
                                throw new CompletionException(Messages.cause(failure));
                            }
                            throw request.repeatable()
                                    ? Refusal.notOwner()
                                    : new Refusal(
                                            Refusal.Kind.UNAVAILABLE,
                                            "The owning replica was lost during the request, which may or may not"
                                                    + " have taken effect. Look before you repeat it.");
                        },
                        coder);
    }

    private <T> CompletableFuture<T> persist(Supplier<CompletableFuture<T>> attempt) {
        return persist(attempt, System.nanoTime() + patience.toNanos(), FIRST_PAUSE_MILLIS);
    }

    private <T> CompletableFuture<T> persist(Supplier<CompletableFuture<T>> attempt, long untilNanos, long pause) {
        return CompletableFuture.completedFuture(attempt)
                .thenCompose(Supplier::get)
                .exceptionallyCompose(failure -> isMoving(failure) && System.nanoTime() - untilNanos < 0
                        ? CompletableFuture.runAsync(
                                        () -> {},
                                        CompletableFuture.delayedExecutor(pause, TimeUnit.MILLISECONDS, coder))
                                .thenCompose(unused ->
                                        persist(attempt, untilNanos, Math.min(2 * pause, LONGEST_PAUSE_MILLIS)))
                        : CompletableFuture.failedFuture(failure));
    }
}
