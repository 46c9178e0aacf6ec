package dev.sortie.cluster;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins a {@link ClusterNode} to the cluster, registers it in the {@link ReplicaTable}, sends its heartbeats and detects
 * its eviction. One thread calls {@link #step}.
 */
final class NodeLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(NodeLifecycle.class);

    /** Without a limit, a node would wait forever if the replica that accepted its join then died. */
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(20);

    private static final Duration HEARTBEAT_INTERVAL = Duration.ofMillis(500);

    final ClusterNode node;

    private final ClusterSettings settings;
    private Set<String> contacts = Set.of();
    private Set<String> members = Set.of();
    private long lastJoinAttemptAt = System.nanoTime();
    private long lastHeartbeatAt = lastJoinAttemptAt;
    private boolean bootstrapped;
    private volatile boolean registered;

    NodeLifecycle(ClusterNode node, ClusterSettings settings) {
        this.node = node;
        this.settings = settings;
    }

    boolean isReady() {
        return registered && node.hasLocatedAll() && !node.isDowned();
    }

    /** Takes the next step. Returns why the node is out of the cluster, or null. Throws while the store is unavailable. */
    @Nullable
    String step() {
        if (node.isDowned()) {
            return "it was downed";
        }
        if (registered) {
            return heartbeat();
        }
        if (node.isUp()) {
            registered = node.table.register(node.members());
            return registered ? null : "it joined replicas that are no longer the cluster";
        }
        if (!bootstrapped && !node.hasJoined()) {
            join();
            lastJoinAttemptAt = System.nanoTime();
        }
        return isPast(lastJoinAttemptAt, JOIN_TIMEOUT) ? "its join was not completed" : null;
    }

    /** Forms a new cluster only if the table lists no live replica, even one that cannot be reached from here. */
    private void join() {
        List<String> alive = node.table.others();
        if (alive.isEmpty()) {
            bootstrapped = node.table.bootstrap();
            if (bootstrapped) {
                LOG.info("No other replica is running, so {} forms a new cluster", node.address());
                node.joinSelf();
            }
            return;
        }
        Set<String> known = Stream.concat(settings.resolveSeeds(), alive.stream())
                .filter(contact -> !contact.equals(node.address()))
                .collect(Collectors.toCollection(TreeSet::new));
        if (!known.equals(contacts)) {
            contacts = known;
            LOG.info("{} asks to join the cluster at {}", node.address(), known);
            node.join(known);
        }
    }

    private @Nullable String heartbeat() {
        if (!isPast(lastHeartbeatAt, HEARTBEAT_INTERVAL)) {
            return null;
        }
        lastHeartbeatAt = System.nanoTime();
        if (!node.table.heartbeat()) {
            return "the others have evicted it";
        }
        Set<String> present = node.members();
        if (!present.equals(members)) {
            Set<String> gone = new HashSet<>(members);
            gone.removeAll(present);
            var unused = node.table.evict(gone);
            members = present;
            LOG.info("The cluster's replicas are {}", present);
        }
        Set<String> cutOff = node.table.cutOff();
        if (!cutOff.isEmpty()) {
            LOG.warn("Replicas {} have stopped writing to the database, and are evicted from the cluster", cutOff);
            var unused = node.table.evict(cutOff).thenAccept(evicted -> node.down(evicted ? cutOff : Set.of()));
        }
        return null;
    }

    private static boolean isPast(long sinceNanos, Duration time) {
        return System.nanoTime() - sinceNanos >= time.toNanos();
    }
}
