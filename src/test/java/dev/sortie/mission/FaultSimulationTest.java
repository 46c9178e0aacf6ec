package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Random trees under random faults. {@code -Dschedules=100000} runs more of them, and {@code -Dseed=N} starts at the
 * seed that a failure printed.
 */
class FaultSimulationTest {
    private static final int SCHEDULES = Integer.getInteger("schedules", 1000);
    private static final long FIRST_SEED = Long.getLong("seed", 1);

    @Test
    void noMissionIsLostAndNoActionStartsTwiceOrTooEarly() {
        Map<MissionState, Integer> endings = new EnumMap<>(MissionState.class);
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
            try {
                new FaultSchedule(seed).run().forEach(state -> endings.merge(state, 1, Integer::sum));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Failed with -Dseed=" + seed + " -Dschedules=1: " + e.getMessage(), e);
            }
        }
        if (SCHEDULES >= 100) {
            assertThat(endings)
                    .as("the schedules reach every ending often")
                    .hasSize(3)
                    .allSatisfy((state, count) -> assertThat(count).isGreaterThan(SCHEDULES / 10));
        }
    }
}
