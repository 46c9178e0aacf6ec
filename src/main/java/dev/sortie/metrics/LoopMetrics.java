package dev.sortie.metrics;

import dev.sortie.executor.Histogram;
import dev.sortie.executor.Loop;
import dev.sortie.executor.TickStats;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The tick loops' figures, added up when they are scraped. Micrometer's own histograms take a sample with atomic
 * operations that cost as much as a tick, so the two of ticks go into its Prometheus registry as a collector.
 */
public final class LoopMetrics implements MeterBinder, MultiCollector {
    private final List<Loop> loops;

    public LoopMetrics(List<Loop> loops) {
        this.loops = loops;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        counter(
                registry,
                "sortie.ticks",
                "Trees traversed",
                stats -> stats.duration().count());
        counter(
                registry,
                "sortie.ticks.skipped",
                "Periods slept through because nothing could have changed",
                TickStats::skipped);
        counter(registry, "sortie.tick.overruns", "Periods dropped because a tick was late", TickStats::overruns);
        for (int index = 0; index < loops.size(); index++) {
            Gauge.builder("sortie.loop.utilization", loops.get(index), Loop::utilization)
                    .description("The share of its time that a tick loop works")
                    .tag("loop", String.valueOf(index))
                    .register(registry);
        }
    }

    @Override
    public MetricSnapshots collect() {
        return MetricSnapshots.of(
                histogram("sortie_tick_duration_seconds", "How long a tick takes", TickStats::duration),
                histogram("sortie_tick_lateness_seconds", "From a tick's due time to its start", TickStats::lateness));
    }

    private void counter(MeterRegistry registry, String name, String description, ToLongFunction<TickStats> count) {
        FunctionCounter.builder(name, loops, all ->
                        (double) all.stream().map(Loop::stats).mapToLong(count).sum())
                .description(description)
                .register(registry);
    }

    private HistogramSnapshot histogram(String name, String help, Function<TickStats, Histogram> which) {
        List<Histogram> parts = loops.stream().map(Loop::stats).map(which).toList();
        ClassicHistogramBuckets.Builder buckets = ClassicHistogramBuckets.builder();
        IntStream.range(0, Histogram.BUCKETS)
                .forEach(bucket -> buckets.bucket(
                        Histogram.edge(bucket),
                        parts.stream().mapToLong(part -> part.count(bucket)).sum()));
        return HistogramSnapshot.builder()
                .name(name)
                .help(help)
                .dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(buckets.build())
                        .sum(parts.stream().mapToDouble(Histogram::sumSeconds).sum())
                        .build())
                .build();
    }
}
