package dev.sortie.service;

import dev.sortie.history.RecordUpkeep;
import dev.sortie.store.MissionStore;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Runs {@link RecordUpkeep} every few seconds, on a thread of its own. */
@Component
@EnableConfigurationProperties(RecordSettings.class)
final class RecordUpkeepThread implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RecordUpkeepThread.class);
    private static final long PAUSE_SECONDS = 2;

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("sortie-records-"));
    private final RecordUpkeep upkeep;
    private boolean failing;

    RecordUpkeepThread(MissionStore store, RecordSettings settings, MeterRegistry registry) {
        upkeep = new RecordUpkeep(
                store.records(),
                new RecordUpkeep.Caps(
                        settings.maxSize().toBytes(), settings.maxTotalSize().toBytes()));
        Gauge.builder("sortie.records", upkeep, RecordUpkeep::totalBytes)
                .baseUnit("bytes")
                .description("What all missions' records take in the store")
                .register(registry);
        var unused = thread.scheduleWithFixedDelay(this::catchUp, PAUSE_SECONDS, PAUSE_SECONDS, TimeUnit.SECONDS);
    }

    private void catchUp() {
        try {
            boolean more = true;
            while (more && !thread.isShutdown()) {
                more = upkeep.run(System.currentTimeMillis());
            }
            failing = false;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!failing && !thread.isShutdown()) {
                LOG.warn("Records cannot be compacted or removed for now: {}", e.toString());
            }
            failing = true;
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
