package dev.sortie.service;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.hibernate.validator.constraints.time.DurationMax;
import org.hibernate.validator.constraints.time.DurationMin;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.validation.annotation.Validated;

/** @param lateWithin how long after its time a schedule's mission may still be submitted */
@Validated
@ConfigurationProperties("sortie.schedules")
record ScheduleSettings(
        @DefaultValue("1m") @DurationUnit(ChronoUnit.SECONDS) @DurationMin(seconds = 1) @DurationMax(hours = 1)
        Duration lateWithin) {}
