package dev.sortie.metrics;

import static java.util.Objects.requireNonNull;

import dev.sortie.gateway.CallResult;
import dev.sortie.gateway.OutsideService;
import dev.sortie.gateway.ServiceDirectory;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Counts and times this process's calls to outside services. */
@Component
final class ServiceMetrics {
    private static final Duration[] EDGES = MissionMetrics.millis(10, 50, 250, 1000, 5000, 15_000, 60_000);

    ServiceMetrics(MeterRegistry registry, ServiceDirectory services) {
        for (OutsideService service : services.all()) {
            Map<CallResult.Outcome, Timer> timers = new EnumMap<>(CallResult.Outcome.class);
            for (CallResult.Outcome outcome : CallResult.Outcome.values()) {
                timers.put(
                        outcome,
                        Timer.builder("sortie.service.call")
                                .description("From the start of an HttpRequest to its result")
                                .tags("service", service.name(), "outcome", outcome.label())
                                .serviceLevelObjectives(EDGES)
                                .register(registry));
            }
            service.observe(
                    (outcome, millis) -> requireNonNull(timers.get(outcome)).record(millis, TimeUnit.MILLISECONDS));
            gauge(
                    registry,
                    service,
                    "calls.active",
                    "Calls that are being stored or are under way",
                    service.slots()::taken);
            gauge(registry, service, "calls.waiting", "Calls that wait for others to end", service.slots()::waiting);
            gauge(
                    registry,
                    service,
                    "answering",
                    "Whether the last call got an answer",
                    () -> service.isAnswering() ? 1 : 0);
        }
    }

    private static void gauge(
            MeterRegistry registry, OutsideService service, String name, String description, Supplier<Number> value) {
        Gauge.builder("sortie.service." + name, value)
                .description(description)
                .tag("service", service.name())
                .register(registry);
    }
}
