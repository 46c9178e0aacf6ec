package dev.sortie.metrics;

import dev.sortie.claim.Claims;
import dev.sortie.common.Refusal;
import dev.sortie.dispatch.PoolDispatcher;
import dev.sortie.resource.ResourceCounts;
import dev.sortie.resource.Resources;
import dev.sortie.shard.Shard;
import dev.sortie.shard.Shards;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.springframework.stereotype.Component;

/** Pools, resources and rendezvous. Only the process that owns them reports them, so sums over replicas are right. */
@Component
final class SharingMetrics implements MultiCollector {
    /** The first by name get series of their own. */
    private static final int RESOURCES_NAMED = 200;

    private static final long TIMEOUT_SECONDS = 2;

    private record Places(ResourceCounts counts, int parties, long met) {}

    private final Shards shards;

    SharingMetrics(Shards shards, PrometheusRegistry prometheus) {
        this.shards = shards;
        prometheus.register(this);
    }

    @Override
    public MetricSnapshots collect() {
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        read(PoolDispatcher.SHARD, shard -> shard.pool().waiting())
                .ifPresent(waiting ->
                        all.metricSnapshot(gauge("sortie_pool_waiting", "Missions that wait in a pool", waiting)));
        read(
                        Claims.SHARD,
                        shard -> new Places(
                                shard.places().resources().counts(),
                                shard.places().rendezvous().waitingParties(),
                                shard.places().rendezvous().met()))
                .ifPresent(places -> snapshots(places).forEach(all::metricSnapshot));
        return all.build();
    }

    private static List<MetricSnapshot> snapshots(Places places) {
        ResourceCounts counts = places.counts();
        return List.of(
                byResource(
                        "sortie_resource_capacity", "How many may hold a resource", counts, Resources.State::capacity),
                byResource("sortie_resource_holders", "How many hold a resource", counts, Resources.State::holders),
                byResource(
                        "sortie_resource_kept",
                        "Robots that keep a resource until it is released",
                        counts,
                        Resources.State::kept),
                byResource(
                        "sortie_resource_waiting",
                        "Missions that wait for a resource",
                        counts,
                        Resources.State::waiting),
                counter("sortie_resource_grants", "Grants of resources", counts.grants()),
                counter(
                        "sortie_resource_wait_seconds",
                        "How long the granted claims had waited",
                        counts.waitedMillis() / 1000.0),
                counter("sortie_resource_deadlocks", "Cycles of waits that failed a mission", counts.deadlocks()),
                gauge("sortie_rendezvous_waiting", "Parties that wait at a rendezvous", places.parties()),
                counter("sortie_rendezvous_met", "Rendezvous at which all parties arrived", places.met()));
    }

    private <T> Optional<T> read(int number, Function<Shard, T> read) {
        try {
            Shard shard = shards.get(number);
            return Optional.of(shard.ask(() -> CompletableFuture.completedFuture(read.apply(shard)))
                    .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .join());
        } catch (Refusal | CompletionException notHere) {
            return Optional.empty();
        }
    }

    private static GaugeSnapshot byResource(
            String name, String help, ResourceCounts counts, ToIntFunction<Resources.State> value) {
        Map<String, Integer> sums = new TreeMap<>();
        for (Resources.State resource : counts.resources()) {
            sums.merge(
                    sums.size() < RESOURCES_NAMED ? resource.name() : "(other)",
                    value.applyAsInt(resource),
                    Integer::sum);
        }
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
        sums.forEach((resource, sum) -> gauge.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                .labels(io.prometheus.metrics.model.snapshots.Labels.of("resource", resource))
                .value(sum)
                .build()));
        return gauge.build();
    }

    private static GaugeSnapshot gauge(String name, String help, double value) {
        return GaugeSnapshot.builder()
                .name(name)
                .help(help)
                .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                        .value(value)
                        .build())
                .build();
    }

    private static CounterSnapshot counter(String name, String help, Number value) {
        return CounterSnapshot.builder()
                .name(name)
                .help(help)
                .dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                        .value(value.doubleValue())
                        .build())
                .build();
    }
}
