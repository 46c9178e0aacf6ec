package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.model.MissionState;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Random trees under random faults. {@code -Dschedules=100000} runs more of them, and {@code -Dseed=N} starts at the
 * seed that a failure printed.
 */
class FaultSimulationTest {
    private static final int SCHEDULES = Integer.getInteger("schedules", 1000);

    @Test
    void noMissionIsLostAndNoActionStartsTwiceOrTooEarly() {
        Map<MissionState, Long> endings = SeededRun.countEndings(SCHEDULES, seed -> new FaultSchedule(seed).run());
        if (SCHEDULES >= 100) {
            assertThat(endings)
                    .as("the schedules reach every ending often")
                    .hasSize(3)
                    .allSatisfy((state, count) -> assertThat(count).isGreaterThan(SCHEDULES / 10));
        }
    }
}
