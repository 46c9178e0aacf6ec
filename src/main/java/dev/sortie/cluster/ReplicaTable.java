package dev.sortie.cluster;

import dev.sortie.store.ReplicaStore;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.pekko.cluster.UniqueAddress;
import org.springframework.dao.DataAccessException;

/** One actor system's place on the roll in PostgreSQL. */
final class ReplicaTable {
    /** A cluster that has not answered the roll for this long is taken to be gone, and a new one may be founded. */
    private static final Duration GONE = Duration.ofSeconds(5);

    /** A member that has not answered for this long, while this one could, has lost the database. */
    private static final Duration CUT_OFF = Duration.ofSeconds(6);

    private static final long RETRY_MILLIS = 250;

    private final ReplicaStore store;
    private final Executor executor;
    private final String id;
    private final String address;
    private long answeredAt = System.nanoTime();
    private long answeringSince = answeredAt;
    private volatile boolean closed;

    /** Methods that return a future run on {@code executor}. The others block, and are for one thread. */
    ReplicaTable(ReplicaStore store, Executor executor, UniqueAddress self) {
        this.store = store;
        this.executor = executor;
        id = idOf(self);
        address = addressOf(self);
    }

    static String idOf(UniqueAddress member) {
        return addressOf(member) + "#" + Long.toHexString(member.longUid());
    }

    static String addressOf(UniqueAddress member) {
        return member.address().getHost().orElseThrow() + ":"
                + member.address().getPort().orElseThrow();
    }

    /** The addresses of the replicas that are alive. An earlier process at this one's address is not. */
    List<String> others() {
        return store.all().stream()
                .filter(replica -> replica.silence().compareTo(GONE) <= 0
                        && !replica.address().equals(address))
                .map(ReplicaStore.Replica::address)
                .toList();
    }

    boolean found() {
        return store.found(id, address, GONE);
    }

    boolean enrol(Set<String> members) {
        return store.enrol(id, address, members);
    }

    /** Returns false if this replica has been struck off. */
    boolean answer() {
        boolean isOn = store.answer(id);
        long now = System.nanoTime();
        answeringSince = now - answeredAt > CUT_OFF.toNanos() / 2 ? now : answeringSince;
        answeredAt = now;
        return isOn;
    }

    /** The replicas that no longer reach the database, as opposed to a database that is away for all. */
    Set<String> cutOff() {
        return System.nanoTime() - answeringSince < CUT_OFF.toNanos()
                ? Set.of()
                : store.all().stream()
                        .filter(replica -> replica.silence().compareTo(CUT_OFF) > 0)
                        .map(ReplicaStore.Replica::id)
                        .filter(other -> !other.equals(id))
                        .collect(Collectors.toSet());
    }

    CompletableFuture<Boolean> isOn() {
        return CompletableFuture.supplyAsync(
                () -> store.all().stream().map(ReplicaStore.Replica::id).anyMatch(id::equals), executor);
    }

    /**
     * Strikes replicas off, or gives false if this one was struck off first. While the database is away it waits: nothing
     * could be taken over anyway, and the robots here keep their links.
     */
    CompletableFuture<Boolean> strike(Set<String> ids) {
        return strike(ids, executor);
    }

    /** Strikes this replica off, if the database answers. */
    void close() {
        closed = true;
        try {
            store.strike(id, Set.of(id));
        } catch (DataAccessException storeIsAway) {
            // The row falls silent, which comes to the same.
        }
    }

    private CompletableFuture<Boolean> strike(Set<String> ids, Executor when) {
        return CompletableFuture.supplyAsync(() -> !closed && store.strike(id, ids), when)
                .exceptionallyCompose(failure ->
                        strike(ids, CompletableFuture.delayedExecutor(RETRY_MILLIS, TimeUnit.MILLISECONDS, executor)));
    }
}
