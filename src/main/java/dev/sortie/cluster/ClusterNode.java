package dev.sortie.cluster;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.sortie.executor.Time;
import dev.sortie.store.MissionStore;
import dev.sortie.store.ReplicaRows;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.AddressFromURIString;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.PoisonPill;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.UniqueAddress;
import org.apache.pekko.cluster.sharding.ClusterSharding;
import org.apache.pekko.cluster.sharding.ClusterShardingSettings;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.remote.RemoteTransportException;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.NestedExceptionUtils;

/** This replica's actor system. One can join a cluster only once, so each rejoin makes a new node. */
final class ClusterNode implements MemberNetwork {
    private static final String SYSTEM = "sortie";
    private static final String SHARDS = "shards";
    private static final long STREAMS_END_SECONDS = 2;

    /** A handover waits for any replica that is unreachable to be evicted. */
    private static final Duration LONGEST_HANDOVER = Duration.ofSeconds(15);

    private static final Duration LONGEST_RECOVERY = Duration.ofSeconds(3);

    /** What successive nodes share. {@code reader} is for calls that wait for the store. */
    record Parts(
            ClusterSettings settings,
            Credentials credentials,
            ReplicaRows store,
            Time time,
            Executor reader,
            ShardTransitions transitions,
            Directory directory,
            ClusterMetrics metrics,
            String forwardAddress) {}

    /** Each of Pekko's shards has one entity, which stands for the shard of the same number. */
    private static final class ByNumber implements ShardRegion.MessageExtractor {
        @Override
        public String entityId(Object number) {
            return number.toString();
        }

        @Override
        public Object entityMessage(Object number) {
            return number;
        }

        @Override
        public String shardId(Object number) {
            return number.toString();
        }
    }

    final ReplicaTable table;

    private final ActorSystem system;
    private final Cluster cluster;
    private final ActorRef region;
    private final ActorRef locator;
    private volatile boolean located;

    ClusterNode(Parts parts) {
        system = startSystem(parts);
        cluster = Cluster.get(system);
        table = new ReplicaTable(
                parts.store(), parts.time(), idOf(cluster.selfUniqueAddress()), addressOf(cluster.selfUniqueAddress()));
        ClusterSharding sharding = ClusterSharding.get(system);
        ClusterShardingSettings defaults = ClusterShardingSettings.create(system);
        region = sharding.start(
                SHARDS,
                Props.create(
                        ShardEntity.class,
                        () -> new ShardEntity(
                                parts.transitions(),
                                () -> CompletableFuture.supplyAsync(table::isRegistered, parts.reader()),
                                parts.forwardAddress())),
                defaults,
                new ByNumber(),
                sharding.defaultShardAllocationStrategy(defaults),
                ShardEntity.Step.HAND_OVER);
        locator = system.actorOf(
                Props.create(
                        Locator.class,
                        () -> new Locator(region, parts.directory(), parts.metrics(), () -> located = true)),
                "locator");
    }

    static RuntimeException cannotListen(InetSocketAddress address, String setting, Throwable cause) {
        return new FailureAnalyzedException(
                "Sortie cannot listen for other replicas on " + address.getHostString() + ":" + address.getPort() + ": "
                        + NestedExceptionUtils.getMostSpecificCause(cause).getMessage(),
                "Give sortie.cluster." + setting + " a free port, and sortie.cluster.address one of this machine's.",
                cause);
    }

    @Override
    public void ping(String address, Runnable whenAnswered) {
        var unused = system.actorSelection(uri(address) + "/user")
                .resolveOne(JoinBackoff.ANSWER_TIMEOUT)
                .thenRun(whenAnswered);
    }

    @Override
    public void join(Collection<String> contacts) {
        cluster.joinSeedNodes(contacts.stream()
                .map(contact -> AddressFromURIString.parse(uri(contact)))
                .toList());
    }

    @Override
    public void joinSelf() {
        cluster.join(cluster.selfAddress());
    }

    @Override
    public boolean hasJoined() {
        return !cluster.selfMember().status().equals(MemberStatus.removed());
    }

    @Override
    public boolean isUp() {
        return cluster.selfMember().status().equals(MemberStatus.up());
    }

    @Override
    public boolean isDowned() {
        return cluster.isTerminated() || cluster.selfMember().status().equals(MemberStatus.down());
    }

    /** Whether it has learned where every shard is. It stays so while shards move. */
    boolean hasLocatedAll() {
        return located;
    }

    @Override
    public Set<String> members() {
        return ids(member -> true);
    }

    @Override
    public Set<String> unreachable() {
        return ids(member -> !cluster.failureDetector().isAvailable(member.address()));
    }

    @Override
    public void down(Set<String> ids) {
        for (Member member : cluster.state().getMembers()) {
            if (ids.contains(idOf(member.uniqueAddress()))) {
                cluster.down(member.address());
            }
        }
    }

    /** Hands the shards over, leaves the cluster and ends. */
    CompletableFuture<?> leave() {
        // If no other replica is left, the locator's unanswered lookups would keep the region from stopping.
        system.stop(locator);
        // The region stops first, because during the coordinated shutdown the other replicas would no longer be told
        // that an entity has stopped.
        return Patterns.gracefulStop(region, LONGEST_HANDOVER, ShardRegion.gracefulShutdownInstance())
                .thenCompose(unused -> awaitNextOwners())
                .thenCompose(
                        unused -> CoordinatedShutdown.get(system).runAll(CoordinatedShutdown.clusterLeavingReason()))
                .toCompletableFuture();
    }

    /** Ends without waiting for any other replica. */
    CompletableFuture<?> terminate() {
        system.terminate();
        // The transport waits for all its streams before it frees the port, and now and then one does not end.
        CompletableFuture.delayedExecutor(STREAMS_END_SECONDS, TimeUnit.SECONDS)
                .execute(() -> system.actorSelection("/system/Materializers/*")
                        .tell(PoisonPill.getInstance(), ActorRef.noSender()));
        return system.getWhenTerminated().toCompletableFuture();
    }

    /**
     * Waits until every shard has a new owner. Pekko's shard coordinator may run on this replica, and if it left now,
     * the shards would stay unowned until the coordinator had moved too.
     */
    private CompletableFuture<?> awaitNextOwners() {
        ActorRef proxy = ClusterSharding.get(system).startProxy(SHARDS, Optional.empty(), new ByNumber());
        return CompletableFuture.allOf(IntStream.range(0, MissionStore.SHARDS)
                        .mapToObj(shard ->
                                Patterns.ask(proxy, shard, LONGEST_RECOVERY).toCompletableFuture())
                        .toArray(CompletableFuture<?>[]::new))
                .handle((unused, nobodyIsLeft) -> {
                    system.stop(proxy);
                    return proxy;
                });
    }

    private ActorSystem startSystem(Parts parts) {
        ClusterSettings settings = parts.settings();
        int port = requireNonNull(settings.port());
        Config addresses = ConfigFactory.parseMap(Map.of(
                "canonical.hostname",
                settings.host(),
                "canonical.port",
                port,
                "bind.hostname",
                settings.address().getHostAddress(),
                "bind.port",
                port));
        ClassLoader loader = ClusterNode.class.getClassLoader();
        Config config = ConfigFactory.load(
                loader,
                addresses
                        .atPath("pekko.remote.artery")
                        .withFallback(ConfigFactory.parseResources(loader, "cluster.conf")));
        try {
            return ActorSystem.create(
                    SYSTEM,
                    ActorSystemSetup.create(
                            BootstrapSetup.create(config).withClassloader(loader),
                            SSLEngineProviderSetup.create(unused -> parts.credentials())));
        } catch (RemoteTransportException e) {
            throw cannotListen(new InetSocketAddress(settings.address(), port), "port", e);
        }
    }

    private Set<String> ids(Predicate<Member> wanted) {
        return StreamSupport.stream(cluster.state().getMembers().spliterator(), false)
                .filter(wanted)
                .map(member -> idOf(member.uniqueAddress()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String idOf(UniqueAddress member) {
        return addressOf(member) + "#" + Long.toHexString(member.longUid());
    }

    private static String addressOf(UniqueAddress member) {
        return member.address().getHost().orElseThrow() + ":"
                + member.address().getPort().orElseThrow();
    }

    private static String uri(String address) {
        return "pekko://" + SYSTEM + "@" + address;
    }
}
