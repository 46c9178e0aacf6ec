package dev.sortie.cluster;

import dev.sortie.store.MissionStore;
import io.netty.handler.ssl.SslContext;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Where each shard was last seen, and the connections that lead there. It may be stale, so the receiver checks
 * ownership.
 */
final class Directory {
    private final SslContext tls;
    private final Map<Integer, Peer> owners = new ConcurrentHashMap<>();
    private final Set<Integer> here = ConcurrentHashMap.newKeySet();

    Directory(SslContext tls) {
        this.tls = tls;
    }

    /** Null if the shard is on this replica, or is moving. */
    @Nullable
    Peer owner(int shard) {
        return owners.get(shard);
    }

    /** Whether the shard is on this replica, with its recovery done. */
    boolean isHere(int shard) {
        return here.contains(shard);
    }

    Set<Peer> peers() {
        return Set.copyOf(owners.values());
    }

    int unplaced() {
        return MissionStore.SHARDS - owners.size() - here.size();
    }

    synchronized void put(int shard, String address) {
        remove(shard, false);
        owners.put(
                shard,
                owners.values().stream()
                        .filter(peer -> peer.address().equals(address))
                        .findAny()
                        .orElseGet(() -> new Peer(address, tls)));
    }

    synchronized void putHere(int shard) {
        remove(shard, false);
        here.add(shard);
    }

    /** Calls in flight to a lost replica are aborted, so that they can be retried on the next owner. */
    synchronized void remove(int shard, boolean replicaLost) {
        here.remove(shard);
        Peer peer = owners.remove(shard);
        if (peer != null && replicaLost) {
            // Its other shards go too. Otherwise put() would reuse the closed connection once the replica joins again.
            owners.values().removeIf(peer::equals);
            peer.channel().shutdownNow();
        } else if (peer != null && !owners.containsValue(peer)) {
            peer.channel().shutdown();
        }
    }

    /** Keeps the pause between attempts to connect from growing to minutes. */
    void reconnect() {
        peers().forEach(peer -> peer.channel().resetConnectBackoff());
    }
}
