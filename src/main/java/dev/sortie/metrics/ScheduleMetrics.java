package dev.sortie.metrics;

import static java.util.Objects.requireNonNull;

import dev.sortie.schedule.ScheduleRun;
import dev.sortie.schedule.ScheduleSetup;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Component;

/** Counts the schedules that this process owns, and what became of their times. */
@Component
final class ScheduleMetrics implements ScheduleSetup.Observer {
    private final AtomicInteger owned = new AtomicInteger();
    private final Map<ScheduleRun.SkipReason, Counter> skipped = new EnumMap<>(ScheduleRun.SkipReason.class);
    private final Counter fired;
    private final Timer delay;

    ScheduleMetrics(MeterRegistry registry) {
        Gauge.builder("sortie.schedules", owned::get)
                .description("The schedules that this process owns")
                .register(registry);
        fired = Counter.builder("sortie.schedules.fired")
                .description("Times that made a mission")
                .register(registry);
        for (ScheduleRun.SkipReason reason : ScheduleRun.SkipReason.values()) {
            skipped.put(
                    reason,
                    Counter.builder("sortie.schedules.skipped")
                            .description("Times that made no mission")
                            .tag("reason", reason.label())
                            .register(registry));
        }
        delay = Timer.builder("sortie.schedules.delay")
                .description("From a schedule's time until it is stored as fired")
                .serviceLevelObjectives(Duration.ofMillis(100), Duration.ofSeconds(1), Duration.ofSeconds(10))
                .register(registry);
    }

    @Override
    public void owned(int change) {
        owned.addAndGet(change);
    }

    @Override
    public void decided(ScheduleRun run, long lateMillis) {
        if (run.skipped() == null) {
            fired.increment();
            delay.record(lateMillis, TimeUnit.MILLISECONDS);
        } else {
            requireNonNull(skipped.get(run.skipped())).increment(run.times());
        }
    }
}
