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

/** The table of replicas in PostgreSQL, as one {@link ClusterNode} uses it: its own row, and the eviction of others. */
final class ReplicaTable {
    /** When no replica has sent a heartbeat for this long, the cluster counts as gone and a new one may be formed. */
    private static final Duration GONE = Duration.ofSeconds(5);

    /** A member without a heartbeat for this long, while this one's succeeded, has lost the database. */
    private static final Duration CUT_OFF = Duration.ofSeconds(6);

    private static final long RETRY_MILLIS = 250;

    private final ReplicaStore store;
    private final Executor executor;
    private final String id;
    private final String address;
    private long lastHeartbeatAt = System.nanoTime();
    private long connectedSince = lastHeartbeatAt;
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

    boolean bootstrap() {
        return store.bootstrap(id, address, GONE);
    }

    boolean register(Set<String> members) {
        return store.register(id, address, members);
    }

    /** Returns false if this replica has been evicted. */
    boolean heartbeat() {
        boolean isRegistered = store.heartbeat(id);
        long now = System.nanoTime();
        connectedSince = now - lastHeartbeatAt > CUT_OFF.toNanos() / 2 ? now : connectedSince;
        lastHeartbeatAt = now;
        return isRegistered;
    }

    /** The replicas that no longer reach the database. Empty just after an outage that this replica had too. */
    Set<String> cutOff() {
        return System.nanoTime() - connectedSince < CUT_OFF.toNanos()
                ? Set.of()
                : store.all().stream()
                        .filter(replica -> replica.silence().compareTo(CUT_OFF) > 0)
                        .map(ReplicaStore.Replica::id)
                        .filter(other -> !other.equals(id))
                        .collect(Collectors.toSet());
    }

    CompletableFuture<Boolean> isRegistered() {
        return CompletableFuture.supplyAsync(
                () -> store.all().stream().map(ReplicaStore.Replica::id).anyMatch(id::equals), executor);
    }

    /**
     * Evicts replicas, or gives false if this one was evicted first. It retries while the database is unavailable: no shard
     * could be taken over meanwhile, and this replica's robots stay connected.
     */
    CompletableFuture<Boolean> evict(Set<String> ids) {
        return evict(ids, executor);
    }

    /** Removes this replica's row, if the database is available. */
    void close() {
        closed = true;
        try {
            store.evict(id, Set.of(id));
        } catch (DataAccessException unavailable) {
            // Without heartbeats the row expires, which has the same effect.
        }
    }

    private CompletableFuture<Boolean> evict(Set<String> ids, Executor when) {
        return CompletableFuture.supplyAsync(() -> !closed && store.evict(id, ids), when)
                .exceptionallyCompose(failure ->
                        evict(ids, CompletableFuture.delayedExecutor(RETRY_MILLIS, TimeUnit.MILLISECONDS, executor)));
    }
}
