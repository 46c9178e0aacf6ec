package dev.sortie.service;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.robot.IdleTree;
import dev.sortie.robot.RobotSpec;
import dev.sortie.shard.HoldPolicy;
import dev.sortie.store.MissionStore;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.validation.annotation.Validated;

/**
 * Settings of missions and robots.
 *
 * @param simulatedRobots how many of {@code sim-1}, {@code sim-2} and so on there are
 * @param robots robots by their ids
 * @param linkTimeout how long a mission waits for its robot's link before it fails
 * @param cancelTimeout how long a robot may take to confirm a cancel
 * @param afterFailure whether a failed mission holds its robot's queue back
 * @param resumeWithin after a longer outage, robots with unfinished missions are held
 * @param maxMissions the most unfinished missions in one process
 * @param loops the number of tick loops; 0 is one for each core
 * @param constants named constants for scripts and ports
 * @param pluginsDir the folder of plug-in jars
 * @param libraryDirs folders whose tree files are put into the library at start
 */
@Validated
@ConfigurationProperties("sortie")
record SortieSettings(
        @DefaultValue("3") @Min(0) @Max(100_000) int simulatedRobots,
        @DefaultValue Map<String, Robot> robots,

        @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS) @DurationMin(seconds = 1)
        Duration linkTimeout,

        @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS) @DurationMin(seconds = 1)
        Duration cancelTimeout,

        @DefaultValue("hold") AfterFailure afterFailure,

        @DefaultValue("10m") @DurationUnit(ChronoUnit.SECONDS) @DurationMin(seconds = 0)
        Duration resumeWithin,

        @DefaultValue("250000") @Min(1) int maxMissions,
        @DefaultValue("0") @Min(0) @Max(MissionStore.SHARDS) int loops,
        @DefaultValue Map<String, String> constants,
        @DefaultValue("./plugins") String pluginsDir,
        @DefaultValue List<String> libraryDirs) {

    enum AfterFailure {
        HOLD,
        CONTINUE
    }

    /** {@code id} serves where the key cannot spell it, as in an environment variable. */
    record Robot(
            @Nullable String id,
            @DefaultValue("") String adapter,
            @Nullable String url,
            @Nullable String token,
            RobotSpec.@Nullable Tls tls,
            @DefaultValue Map<String, String> options,
            @Nullable AfterFailure afterFailure,
            @DefaultValue Map<String, String> labels,
            @Nullable IdleTree idle) {
        @Override
        public String toString() {
            return "Robot";
        }
    }

    List<RobotSpec> configuredRobots() {
        Map<String, RobotSpec> all = new TreeMap<>();
        IntStream.rangeClosed(1, simulatedRobots)
                .forEach(number -> all.put("sim-" + number, RobotSpec.of("sim-" + number, "sim", null)));
        robots.forEach((key, robot) -> {
            String id = requireNonNullElse(robot.id(), key);
            all.put(
                    id,
                    new RobotSpec(
                            id,
                            robot.adapter(),
                            StringUtils.trimToNull(robot.url()),
                            StringUtils.trimToNull(robot.token()),
                            robot.tls(),
                            robot.options(),
                            robot.afterFailure() == null
                                    ? null
                                    : robot.afterFailure().name().toLowerCase(Locale.ROOT),
                            robot.labels(),
                            robot.idle()));
        });
        return List.copyOf(all.values());
    }

    HoldPolicy holdPolicy() {
        return new HoldPolicy(afterFailure == AfterFailure.HOLD, resumeWithin.toMillis());
    }

    int loopCount() {
        return loops > 0 ? loops : Math.min(Runtime.getRuntime().availableProcessors(), MissionStore.SHARDS);
    }
}
