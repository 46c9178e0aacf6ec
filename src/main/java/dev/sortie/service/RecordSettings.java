package dev.sortie.service;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DataSizeUnit;
import org.springframework.util.Assert;
import org.springframework.util.unit.DataSize;
import org.springframework.util.unit.DataUnit;

/**
 * How much of the store the missions' records may take. Past either cap the oldest parts are removed.
 *
 * @param maxSize of one record
 * @param maxTotalSize of all records together
 */
@ConfigurationProperties("sortie.records")
record RecordSettings(
        @DefaultValue("1GB") @DataSizeUnit(DataUnit.MEGABYTES)
        DataSize maxSize,

        @DefaultValue("4GB") @DataSizeUnit(DataUnit.MEGABYTES)
        DataSize maxTotalSize) {
    RecordSettings {
        Assert.isTrue(maxSize.toMegabytes() >= 1, "sortie.records.max-size must be at least 1MB");
        Assert.isTrue(maxTotalSize.toMegabytes() >= 1, "sortie.records.max-total-size must be at least 1MB");
    }
}
