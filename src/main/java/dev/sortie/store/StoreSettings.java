package dev.sortie.store;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.Assert;

/**
 * Where the embedded store lies, and how long any store keeps what has ended.
 *
 * @param dataDir the folder of the SQLite store; unused with PostgreSQL
 */
@ConfigurationProperties("sortie")
record StoreSettings(
        @DefaultValue("./data") String dataDir,
        @DefaultValue Keep retention) {
    StoreSettings {
        Assert.hasText(dataDir, "sortie.data-dir must name a folder");
    }

    /**
     * @param missions from a mission's end until it is removed with its history and idempotency key
     * @param events how far back the fleet's event stream can resume
     */
    record Keep(
            @DefaultValue("30d") @DurationUnit(ChronoUnit.DAYS)
            Duration missions,

            @DefaultValue("24h") @DurationUnit(ChronoUnit.HOURS)
            Duration events) {
        private static final Duration SHORTEST = Duration.ofMinutes(1);

        Keep {
            Assert.isTrue(missions.compareTo(SHORTEST) >= 0, "sortie.retention.missions must be at least 1m");
            Assert.isTrue(events.compareTo(SHORTEST) >= 0, "sortie.retention.events must be at least 1m");
        }
    }
}
