package dev.sortie.cluster;

import dev.sortie.adapter.grpc.GrpcAdapter;
import dev.sortie.adapter.grpc.GrpcListener;
import dev.sortie.adapter.http.HttpAdapter;
import dev.sortie.archive.Archive;
import dev.sortie.executor.Pools;
import dev.sortie.executor.Time;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.LocalFleet;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.shard.Shards;
import dev.sortie.store.ClusterSecrets;
import dev.sortie.store.ReplicaStore;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.apache.commons.lang3.StringUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Puts the cluster's placement, fleet and route for robots in the place of a single instance's. */
@Configuration(proxyBeanMethods = false)
@Conditional(ClusterConfiguration.HasPort.class)
class ClusterConfiguration {
    /** How long a request waits for its shard to have an owner. A takeover takes less. */
    private static final Duration OWNER_TIMEOUT = Duration.ofSeconds(15);

    static final class HasPort implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return StringUtils.isNotBlank(context.getEnvironment().getProperty("sortie.cluster.port"));
        }
    }

    private final ClusterSettings settings;
    private final ReplicaStore store;
    private final Pools pools;
    private final Credentials credentials;
    private final ClusterMetrics metrics;
    private final ShardTransitions transitions;
    private final Directory directory;
    private final LocalFleet local;

    ClusterConfiguration(
            ClusterSettings settings,
            ReplicaStore store,
            ClusterSecrets secrets,
            Pools pools,
            Shards shards,
            LocalFleet local,
            MeterRegistry registry) {
        this.settings = settings;
        this.store = store;
        this.pools = pools;
        credentials = new Credentials(secrets.get("cluster-tls", Credentials::generate));
        metrics = new ClusterMetrics(registry);
        transitions = new ShardTransitions(shards, metrics);
        directory = new Directory(credentials.grpcClient());
        this.local = local;
    }

    @Bean
    @Primary
    Fleet clusterFleet(MemoryBudget budget) {
        Fleet router = new Router(
                local,
                transitions::has,
                directory,
                pools.renderer(),
                budget,
                OWNER_TIMEOUT,
                metrics.forwarded::increment);
        local.routeThrough(router);
        return router;
    }

    @Bean
    DialIns dialIns(GrpcAdapter adapter) {
        return new DialIns(adapter.route(), transitions, directory);
    }

    @Bean
    PeerServer peerServer(DialIns dialIns, MemoryBudget budget) {
        return new PeerServer(
                new InetSocketAddress(settings.address(), settings.forwardPort()),
                credentials.grpcServer(),
                local,
                dialIns::ownHandlerFor,
                pools.renderer(),
                budget);
    }

    @Bean
    @Primary
    Membership membership(
            PeerServer server,
            ObjectProvider<GrpcListener> listener,
            Archive archive,
            HttpAdapter http,
            GrpcAdapter grpc) {
        WarmUp.run(archive, http, grpc);
        String forwardAddress = settings.host() + ":" + server.port();
        return new Membership(
                new ClusterNode.Parts(
                        settings,
                        credentials,
                        store,
                        Time.system(),
                        pools.reader(),
                        transitions,
                        directory,
                        metrics,
                        forwardAddress),
                () -> listener.ifAvailable(GrpcListener::drain));
    }
}
