package dev.sortie.metrics;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sortie.fleet.LocalFleet;
import dev.sortie.model.Hold;
import dev.sortie.model.RobotView;
import dev.sortie.robot.session.ActionLedger;
import dev.sortie.robot.session.RobotSession;
import dev.sortie.shard.Admission;
import dev.sortie.shard.RobotQueue;
import dev.sortie.shard.Shards;
import dev.sortie.store.Journal;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import org.springframework.stereotype.Component;

/** Gauges of this process's robots, shards and store. */
@Component
final class FleetMetrics {
    private static final Duration ONE_SCRAPE = Duration.ofMillis(100);

    private record RobotCounts(
            int online, int offline, int blocked, int unconfirmedCancels, Map<Hold.Kind, Integer> held) {
        static RobotCounts of(RobotQueue queue) {
            RobotSession robot = queue.session();
            Hold hold = queue.hold();
            int online = robot.isOnline() ? 1 : 0;
            ActionLedger actions = robot.actions();
            return new RobotCounts(
                    online,
                    1 - online,
                    actions.isBlocked() ? 1 : 0,
                    actions.unconfirmedCancels().size(),
                    hold == null ? Map.of() : Map.of(hold.kind(), 1));
        }

        RobotCounts plus(RobotCounts other) {
            Map<Hold.Kind, Integer> sum = new EnumMap<>(Hold.Kind.class);
            sum.putAll(held);
            other.held.forEach((kind, count) -> sum.merge(kind, count, Integer::sum));
            return new RobotCounts(
                    online + other.online,
                    offline + other.offline,
                    blocked + other.blocked,
                    unconfirmedCancels + other.unconfirmedCancels,
                    sum);
        }
    }

    private final MeterRegistry registry;
    private final LoadingCache<Boolean, RobotCounts> counts;

    FleetMetrics(MeterRegistry registry, LocalFleet fleet, Shards shards, Journal journal, Admission admission) {
        this.registry = registry;
        counts = Caffeine.newBuilder()
                .expireAfterWrite(ONE_SCRAPE)
                .build(unused -> fleet.fromEachRobot(RobotCounts::of)
                        .get(2, TimeUnit.SECONDS)
                        .reduce(new RobotCounts(0, 0, 0, 0, Map.of()), RobotCounts::plus));
        robots("sortie.robots", "Robots by their link", RobotCounts::online, "link", RobotView.LinkState.ONLINE.name());
        robots(
                "sortie.robots",
                "Robots by their link",
                RobotCounts::offline,
                "link",
                RobotView.LinkState.OFFLINE.name());
        robots("sortie.robots.blocked", "Robots that take no work because a cancel is overdue", RobotCounts::blocked);
        robots(
                "sortie.cancels.unconfirmed",
                "Cancels that a robot has yet to confirm",
                RobotCounts::unconfirmedCancels);
        for (Hold.Kind kind : Hold.Kind.values()) {
            robots(
                    "sortie.robots.held",
                    "Robots by their strongest hold",
                    robots -> robots.held().getOrDefault(kind, 0),
                    "kind",
                    kind.label());
        }
        Gauge.builder("sortie.store.up", () -> journal.isHealthy() ? 1 : 0)
                .description("Whether the store takes commits")
                .register(registry);
        Gauge.builder("sortie.shards", shards::count)
                .description("The shards that this process owns")
                .register(registry);
        Gauge.builder("sortie.mission.memory.share", admission::memoryShare)
                .description("The share of the memory for missions that is taken")
                .register(registry);
    }

    private void robots(String name, String description, ToIntFunction<RobotCounts> count, String... tags) {
        Gauge.builder(name, () -> count.applyAsInt(counts.get(true)))
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
