package dev.sortie.cluster;

import dev.sortie.executor.Time;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins a member to the cluster, registers it in the {@link ReplicaTable}, sends its heartbeats, downs the members that
 * the table has evicted, and detects its own eviction. One thread calls {@link #step}.
 */
final class NodeLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(NodeLifecycle.class);

    /** Without a limit, a node would wait forever if the replica that accepted its join then died. */
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(20);

    private static final Duration HEARTBEAT_INTERVAL = Duration.ofMillis(500);
    private static final Duration BEFORE_FIRST_WARNING = Duration.ofSeconds(10);
    private static final Duration BETWEEN_WARNINGS = Duration.ofMinutes(1);

    private final MemberNetwork network;
    private final ReplicaTable table;
    private final JoinBackoff joinBackoff;
    private final Supplier<Stream<String>> seeds;
    private final Time time;
    private Set<String> contacts = Set.of();
    private Set<String> members = Set.of();

    /** The members that have been in the table. One that never was is still joining. */
    private final Set<String> listed = new HashSet<>();

    private long lastJoinAttemptAt;
    private long nextHeartbeatAt;
    private long nextWarningAt;
    private boolean bootstrapped;
    private volatile boolean registered;

    NodeLifecycle(
            MemberNetwork network,
            ReplicaTable table,
            JoinBackoff joinBackoff,
            Supplier<Stream<String>> seeds,
            Time time) {
        this.network = network;
        this.table = table;
        this.joinBackoff = joinBackoff;
        this.seeds = seeds;
        this.time = time;
        lastJoinAttemptAt = time.nanos();
        nextWarningAt = lastJoinAttemptAt + BEFORE_FIRST_WARNING.toNanos();
    }

    boolean isMember() {
        return registered && !network.isDowned();
    }

    /**
     * Takes the next step. Returns why the node is out of the cluster, or null. Throws while the store is unavailable.
     */
    @Nullable
    String step() {
        String reason = advance();
        if (reason != null) {
            joinBackoff.evicted();
        }
        return reason;
    }

    private @Nullable String advance() {
        if (network.isDowned()) {
            return "it was downed";
        }
        if (registered) {
            return heartbeat();
        }
        if (network.isUp()) {
            registered = table.register(network.members());
            return registered ? null : "it joined replicas that are no longer the cluster";
        }
        if (!bootstrapped && !network.hasJoined()) {
            join();
            lastJoinAttemptAt = time.nanos();
        }
        return time.nanos() - lastJoinAttemptAt >= JOIN_TIMEOUT.toNanos() ? "its join was not completed" : null;
    }

    /** Forms a new cluster only if the table lists no live replica, even one that cannot be reached from here. */
    private void join() {
        List<String> alive = table.others();
        if (alive.isEmpty()) {
            bootstrapped = table.bootstrap();
            if (bootstrapped) {
                LOG.info("No other replica is running, so {} forms a new cluster", table.address());
                network.joinSelf();
            }
            return;
        }
        List<String> silent = joinBackoff.probe(network, alive);
        if (!silent.isEmpty() && time.nanos() >= nextWarningAt) {
            nextWarningAt = time.nanos() + BETWEEN_WARNINGS.toNanos();
            LOG.warn("{} stays out of the cluster until the replicas at {} answer it", table.address(), silent);
        }
        if (!silent.isEmpty() || !joinBackoff.isOver()) {
            return;
        }
        Set<String> known = Stream.concat(seeds.get(), alive.stream())
                .filter(contact -> !contact.equals(table.address()))
                .collect(Collectors.toCollection(TreeSet::new));
        if (!known.equals(contacts)) {
            contacts = known;
            LOG.info("{} asks to join the cluster at {}", table.address(), known);
            network.join(known);
        }
    }

    private @Nullable String heartbeat() {
        if (time.nanos() < nextHeartbeatAt) {
            return null;
        }
        nextHeartbeatAt = time.nanos() + HEARTBEAT_INTERVAL.toNanos();
        Set<String> present = network.members();
        Set<String> unreachable = network.unreachable();
        Set<String> inTable = table.heartbeat(unreachable);
        if (!inTable.contains(table.id())) {
            return "it was evicted";
        }
        if (!present.equals(members)) {
            members = present;
            LOG.info("The cluster's replicas are {}", present);
        }
        listed.addAll(inTable);
        listed.retainAll(present);
        // An unreachable member keeps all shards from moving, even if it never got as far as the table.
        network.down(present.stream()
                .filter(member ->
                        !inTable.contains(member) && (listed.contains(member) || unreachable.contains(member)))
                .collect(Collectors.toSet()));
        return null;
    }
}
