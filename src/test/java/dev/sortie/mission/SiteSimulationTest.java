package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Pools, resources and rendezvous under random faults. It takes the same options as {@link FaultSimulationTest}. */
class SiteSimulationTest {
    private static final int SCHEDULES = Integer.getInteger("schedules", 300);
    private static final long FIRST_SEED = Long.getLong("seed", 1);

    @Test
    void noResourceIsOverfilledAndNoMissionIsLostStarvedOrOnTwoRobots() {
        Map<String, Long> endings = LongStream.range(FIRST_SEED, FIRST_SEED + SCHEDULES)
                .parallel()
                .mapToObj(SiteSimulationTest::run)
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(ending -> ending, Collectors.counting()));

        if (SCHEDULES >= 300) {
            assertThat(endings).containsKeys("SUCCEEDED", "CANCELED", "FAILURE", "ROBOT", "DEADLOCK");
            assertThat(endings.get("SUCCEEDED")).isGreaterThan(SCHEDULES);
        }
    }

    private static List<String> run(long seed) {
        try {
            return new SiteSchedule(seed).run();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Failed with -Dseed=" + seed + " -Dschedules=1: " + e.getMessage(), e);
        }
    }
}
