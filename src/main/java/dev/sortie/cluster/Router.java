package dev.sortie.cluster;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sortie.common.Futures;
import dev.sortie.common.Refusal;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.FleetCall;
import dev.sortie.fleet.LocateMission;
import dev.sortie.fleet.MissionCall;
import dev.sortie.fleet.Routing;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.store.Ids;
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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The fleet of all replicas. It carries a call to the owner of a shard, and waits while the shard has none. */
final class Router implements Fleet, Routing {
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 250;

    private static final Set<Refusal.Kind> NOT_NOW =
            Set.of(Refusal.Kind.UNAVAILABLE, Refusal.Kind.MOVING, Refusal.Kind.OVERLOADED);

    /** A replica that takes longer to say whether it has a mission is asked again with the next attempt. */
    private static final long LOCATE_MILLIS = 250;

    private static final int MOVED_MISSIONS_REMEMBERED = 20_000;

    private final Cache<String, Integer> lastSeenIn = Caffeine.newBuilder()
            .maximumSize(MOVED_MISSIONS_REMEMBERED)
            .executor(Runnable::run)
            .build();
    private final Fleet local;
    private final IntPredicate owns;
    private final Directory directory;
    private final Executor coder;
    private final MemoryBudget budget;
    private final Duration ownerTimeout;
    private final Runnable whenForwarded;

    Router(
            Fleet local,
            IntPredicate owns,
            Directory directory,
            Executor coder,
            MemoryBudget budget,
            Duration ownerTimeout,
            Runnable whenForwarded) {
        this.local = local;
        this.owns = owns;
        this.directory = directory;
        this.coder = coder;
        this.budget = budget;
        this.ownerTimeout = ownerTimeout;
        this.whenForwarded = whenForwarded;
    }

    @Override
    public <T> CompletableFuture<T> call(FleetCall<T> call) {
        try {
            return call.route(this);
        } catch (Refusal e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public <T> CompletableFuture<T> here(FleetCall<T> call) {
        return local.call(call);
    }

    @Override
    public boolean isHere(int shard) {
        return owns.test(shard);
    }

    @Override
    public <T> CompletableFuture<T> toOwner(int shard, FleetCall<T> request) {
        return retrying(whenLost -> attempt(peer(shard), request, whenLost));
    }

    @Override
    public <T> CompletableFuture<List<T>> toEveryOwner(Function<Set<Integer>, FleetCall<T>> request) {
        return retrying(whenLost -> {
            Map<Optional<Peer>, Set<Integer>> shares = IntStream.range(0, MissionStore.SHARDS)
                    .boxed()
                    .collect(Collectors.groupingBy(this::peer, Collectors.toSet()));
            List<CompletableFuture<T>> parts = shares.entrySet().stream()
                    .map(share -> attempt(share.getKey(), request.apply(share.getValue()), whenLost))
                    .toList();
            return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
                    .thenApply(unused ->
                            parts.stream().map(CompletableFuture::join).toList());
        });
    }

    /** Most missions never move, so a call first goes to the likely shard without asking, unless it stops a robot. */
    @Override
    public <T> CompletableFuture<T> toMission(MissionCall<T> request) {
        int home = Ids.shardOfMission(request.id());
        AtomicBoolean mayGuess = new AtomicBoolean(!request.stopsRobot());
        return retrying(whenLost -> locate(request.id(), home, mayGuess.getAndSet(false))
                .thenCompose(shard -> attempt(peer(shard), request, whenLost)));
    }

    private CompletableFuture<Integer> locate(String mission, int home, boolean mayGuess) {
        LocateMission question = new LocateMission(mission);
        return here(question).thenCompose(own -> {
            if (!own.isEmpty() || mayGuess) {
                return CompletableFuture.completedFuture(
                        own.isEmpty() ? requireNonNullElse(lastSeenIn.getIfPresent(mission), home) : own.get(0));
            }
            CompletableFuture<Integer> found = new CompletableFuture<>();
            CompletableFuture<?>[] answers = directory.peers().stream()
                    .map(peer ->
                            forward(peer, question, () -> {}).thenAccept(shards -> shards.forEach(found::complete)))
                    .toArray(CompletableFuture<?>[]::new);
            var unused = CompletableFuture.allOf(answers).handle((all, someAreAway) -> found.complete(home));
            return found.completeOnTimeout(home, LOCATE_MILLIS, TimeUnit.MILLISECONDS)
                    .thenApply(shard -> {
                        lastSeenIn.asMap().compute(mission, (same, earlier) -> shard == home ? null : shard);
                        return shard;
                    });
        });
    }

    /** Empty for this replica. Throws while the shard has no owner. */
    private Optional<Peer> peer(int shard) {
        return isHere(shard)
                ? Optional.empty()
                : Optional.of(Optional.ofNullable(directory.owner(shard)).orElseThrow(Refusal::notOwner));
    }

    private <T> CompletableFuture<T> attempt(Optional<Peer> owner, FleetCall<T> request, Runnable whenLost) {
        if (owner.isEmpty()) {
            return here(request);
        }
        Peer peer = owner.get();
        whenForwarded.run();
        // A call that cannot be repeated would be lost on a dead or frozen replica, so that is pinged first.
        return request.repeatable()
                ? forward(peer, request, whenLost)
                : forward(peer, new FleetCall.Ping(), () -> {}).thenCompose(unused -> forward(peer, request, whenLost));
    }

    /** {@code whenLost} runs if no reply comes to a request that is then sent again. */
    private <T> CompletableFuture<T> forward(Peer peer, FleetCall<T> request, Runnable whenLost) {
        Reservation memory = budget.reserve(MemoryBudget.Use.MESSAGES);
        return CompletableFuture.supplyAsync(() -> Messages.write(request, memory), coder)
                .thenCompose(peer::send)
                .thenCompose(reply -> read(request, reply, memory))
                .handleAsync(
                        (reply, failure) -> {
                            memory.close();
                            if (failure == null) {
                                return reply;
                            }
                            Throwable cause = Futures.cause(failure);
                            if (!(cause instanceof Peer.NoReply)) {
                                throw new CompletionException(
                                        cause instanceof NoRoom noRoom ? Refusal.of(noRoom) : cause);
                            }
                            if (request.repeatable()) {
                                whenLost.run();
                                throw Refusal.notOwner();
                            }
                            throw new Refusal(
                                    Refusal.Kind.UNAVAILABLE,
                                    "The owning replica was lost during the request, which may or may not"
                                            + " have taken effect. Look whether it has, and repeat the request if not.");
                        },
                        coder);
    }

    /** A reply that there is no room for does not wait for a thread. */
    private <T> CompletableFuture<T> read(FleetCall<T> request, byte[] reply, Reservation memory) {
        try {
            Messages.arrived(reply, memory);
        } catch (NoRoom e) {
            return CompletableFuture.completedFuture(Messages.shortReply(request, reply, e));
        }
        return CompletableFuture.supplyAsync(() -> Messages.reply(request, reply), coder);
    }

    private <T> CompletableFuture<T> retrying(Function<Runnable, CompletableFuture<T>> attempt) {
        AtomicBoolean inDoubt = new AtomicBoolean();
        return retrying(
                        () -> attempt.apply(() -> inDoubt.set(true)),
                        System.nanoTime() + ownerTimeout.toNanos(),
                        FIRST_PAUSE_MILLIS)
                .exceptionallyCompose(failure ->
                        CompletableFuture.failedFuture(inDoubt.get() ? withUnknownOutcome(failure) : failure));
    }

    /** The next owner may say that nothing was changed, but it cannot speak for the one that was lost. */
    private static Throwable withUnknownOutcome(Throwable failure) {
        return Futures.cause(failure) instanceof Refusal refusal && NOT_NOW.contains(refusal.kind())
                ? new Refusal(
                        Refusal.Kind.UNAVAILABLE,
                        "The owning replica was lost during the request, which may or may not have taken effect. Repeat the request; a submission with the same Idempotency-Key makes no second mission.")
                : failure;
    }

    private <T> CompletableFuture<T> retrying(Supplier<CompletableFuture<T>> attempt, long untilNanos, long pause) {
        return CompletableFuture.completedFuture(attempt)
                .thenCompose(Supplier::get)
                .exceptionallyCompose(failure -> Refusal.isMoving(failure) && System.nanoTime() - untilNanos < 0
                        ? CompletableFuture.runAsync(
                                        () -> {},
                                        CompletableFuture.delayedExecutor(pause, TimeUnit.MILLISECONDS, coder))
                                .thenCompose(unused ->
                                        retrying(attempt, untilNanos, Math.min(2 * pause, LONGEST_PAUSE_MILLIS)))
                        : CompletableFuture.failedFuture(failure));
    }
}
