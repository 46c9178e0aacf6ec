package dev.sortie.metrics;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sortie.mission.LocalFleet;
import dev.sortie.mission.RobotView;
import dev.sortie.mission.Services;
import dev.sortie.mission.Shards;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import org.springframework.stereotype.Component;

/** Gauges of this process's robots, shards and store. */
@Component
final class FleetMetrics {
    private static final Duration ONE_SCRAPE = Duration.ofMillis(100);

    private final MeterRegistry registry;
    private final LoadingCache<Boolean, LocalFleet.RobotCounts> counts;

    FleetMetrics(MeterRegistry registry, LocalFleet fleet, Shards shards, Services services) {
        this.registry = registry;
        counts = Caffeine.newBuilder()
                .expireAfterWrite(ONE_SCRAPE)
                .build(unused -> fleet.countRobots().get(2, TimeUnit.SECONDS));
        robots(
                "sortie.robots",
                "Robots by their link",
                LocalFleet.RobotCounts::online,
                "link",
                RobotView.LinkState.ONLINE.name());
        robots(
                "sortie.robots",
                "Robots by their link",
                LocalFleet.RobotCounts::offline,
                "link",
                RobotView.LinkState.OFFLINE.name());
        robots(
                "sortie.robots.blocked",
                "Robots that take no work because a cancel is overdue",
                LocalFleet.RobotCounts::blocked);
        robots(
                "sortie.cancels.unconfirmed",
                "Cancels that a robot has yet to confirm",
                LocalFleet.RobotCounts::unconfirmedCancels);
        Gauge.builder("sortie.store.up", () -> services.journal().isHealthy() ? 1 : 0)
                .description("Whether the store takes commits")
                .register(registry);
        Gauge.builder("sortie.shards", shards::count)
                .description("The shards that this process owns")
                .register(registry);
        Gauge.builder("sortie.mission.memory.share", services.admission()::memoryShare)
                .description("The share of the memory for missions that is taken")
                .register(registry);
    }

    private void robots(String name, String description, ToIntFunction<LocalFleet.RobotCounts> count, String... tags) {
        Gauge.builder(name, () -> count.applyAsInt(counts.get(true)))
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
