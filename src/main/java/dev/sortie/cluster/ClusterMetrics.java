package dev.sortie.cluster;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Supplier;

/** What this replica has seen of the cluster. */
final class ClusterMetrics {
    final Counter takenOver;
    final Counter handedOver;
    final Counter fenced;
    final Counter rejoins;
    final Counter forwarded;

    private final MeterRegistry registry;

    ClusterMetrics(MeterRegistry registry) {
        this.registry = registry;
        takenOver = counter("takeovers", "Shards taken over from a replica that was lost");
        handedOver = counter("handovers", "Shards received at a start, a rebalancing or another replica's shutdown");
        fenced = counter("fenced", "Shards that turned out to have been taken by another replica");
        rejoins = counter("rejoins", "Times that this replica was evicted from the cluster");
        forwarded = counter("forwarded", "Attempts to pass a request on to another replica");
    }

    void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder("sortie.cluster." + name, value).description(description).register(registry);
    }

    private Counter counter(String name, String description) {
        return Counter.builder("sortie.cluster." + name)
                .description(description)
                .register(registry);
    }
}
