package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.model.MissionState;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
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
        Map<MissionState, Long> endings = LongStream.range(FIRST_SEED, FIRST_SEED + SCHEDULES)
                .parallel()
                .mapToObj(FaultSimulationTest::run)
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(state -> state, Collectors.counting()));
        if (SCHEDULES >= 100) {
            assertThat(endings)
                    .as("the schedules reach every ending often")
                    .hasSize(3)
                    .allSatisfy((state, count) -> assertThat(count).isGreaterThan(SCHEDULES / 10));
        }
    }

    private static List<MissionState> run(long seed) {
        try {
            return new FaultSchedule(seed).run();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Failed with -Dseed=" + seed + " -Dschedules=1: " + e.getMessage(), e);
        }
    }
}
