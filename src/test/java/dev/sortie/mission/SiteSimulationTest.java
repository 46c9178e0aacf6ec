package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pools, resources and rendezvous under random faults. It takes the same options as {@link FaultSimulationTest}. */
class SiteSimulationTest {
    private static final int SCHEDULES = Integer.getInteger("schedules", 300);

    @Test
    void noResourceIsOverfilledAndNoMissionIsLostStarvedOrOnTwoRobots() {
        Map<String, Long> endings = SeededRun.countEndings(SCHEDULES, seed -> new SiteSchedule(seed).run());

        if (SCHEDULES >= 300) {
            assertThat(endings).containsKeys("SUCCEEDED", "CANCELED", "FAILURE", "ROBOT", "DEADLOCK");
            assertThat(endings.get("SUCCEEDED")).isGreaterThan(SCHEDULES);
        }
    }
}
