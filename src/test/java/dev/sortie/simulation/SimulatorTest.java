package dev.sortie.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.tree.Sources;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SimulatorTest {
    private static final String BUSY = "<KeepRunningUntilFailure><Script code='n += 1'/></KeepRunningUntilFailure>";

    @Test
    void aLongWaitTakesAFewTicks() {
        SimulationResult result = run("<Sleep msec='86400000'/>", Simulator.BUDGET);
        assertThat(result.status()).isEqualTo("SUCCESS");
        assertThat(result.ticks()).isEqualTo(8_640_001);
        assertThat(result.ticks() - result.skippedTicks()).isLessThan(5);
    }

    @Test
    void aRunEndsWhenItsBudgetIsUsedUp() {
        SimulationResult result = run(BUSY, Duration.ZERO);
        assertThat(result.status()).isEqualTo("ERROR");
        assertThat(result.error().message()).contains("CPU time");
    }

    @Test
    void aTraceIsBounded() {
        SimulationResult result = run("<KeepRunningUntilFailure><Beep/></KeepRunningUntilFailure>", Simulator.BUDGET);
        assertThat(result.error().message()).contains("set trace to false");
    }

    private static SimulationResult run(String body, Duration budget) {
        Scenario scenario = new Scenario(
                Map.of("n", 0.0),
                10,
                1_000_000_000_000L,
                Map.of(),
                Map.of(),
                List.of(),
                List.of(),
                true,
                true,
                List.of(),
                Scenario.Interventions.NONE);
        return new Simulator(ConformanceCase.PROGRAMS, budget)
                .run(
                        Sources.of("<root BTCPP_format='4'><BehaviorTree ID='Main'>" + body + "</BehaviorTree></root>"),
                        scenario);
    }
}
