package dev.sortie.simulation;

import static dev.sortie.engine.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Program;
import dev.sortie.tree.Sources;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RandomTreesTest {
    private static final int TREES = Integer.getInteger("trees", 1500);

    private final Simulator simulator = new Simulator(ConformanceCase.PROGRAMS, Simulator.BUDGET);

    @Test
    void skippingChangesNoCommandResultOrEntry() {
        long skipped = 0;
        long ticks = 0;
        for (long seed = 0; seed < TREES; seed++) {
            String xml = anyTree(seed);
            SimulationResult every = simulator.run(Sources.of(xml), RandomScenarios.of(seed, 120, 200, false, true));
            SimulationResult sparing = simulator.run(Sources.of(xml), RandomScenarios.of(seed, 120, 200, true, true));
            assertThat(every.error()).as("seed %d: %s", seed, xml).isNull();
            assertThat(answer(sparing)).as("seed %d: %s", seed, xml).isEqualTo(answer(every));
            assertThat(every.skippedTicks()).isZero();
            skipped += sparing.skippedTicks();
            ticks += sparing.ticks();
        }
        assertThat(skipped).as("skipped ticks").isGreaterThan(ticks / 4);
    }

    @Test
    void restoringAfterEveryTickChangesNothing() {
        for (long seed = 0; seed < TREES / 5; seed++) {
            Sources sources = Sources.of(anyTree(seed));
            Scenario scenario = RandomScenarios.of(seed, 60, 60, seed % 2 == 0, true);
            assertThat(answer(CheckpointPropertyTest.runRestoring(sources, scenario)))
                    .as("seed %d", seed)
                    .isEqualTo(answer(simulator.run(sources, scenario)));
        }
    }

    @Test
    void aTreeThatEndsLeavesNoActionRunning() {
        for (long seed = 0; seed < TREES; seed++) {
            String xml =
                    RandomTrees.xml(new SplittableRandom(seed), RandomScenarios.ACTIONS, RandomScenarios.CONDITIONS);
            Scenario scenario = RandomScenarios.of(seed, 60, 20_000, true, false);
            Program program = ConformanceCase.PROGRAMS
                    .check(Sources.of(xml), scenario.target())
                    .require();
            DryRun run = new DryRun(program, scenario, null);
            run.advance(Integer.MAX_VALUE);
            assertThat(run.result(0, List.of()).status())
                    .as("seed %d: %s", seed, xml)
                    .isIn("SUCCESS", "FAILURE");
            assertThat(IntStream.rangeClosed(1, program.size())
                            .filter(id -> run.state().status(id) == RUNNING))
                    .as("seed %d: %s", seed, xml)
                    .isEmpty();
        }
    }

    private static String anyTree(long seed) {
        return RandomTrees.xml(
                new SplittableRandom(seed),
                RandomScenarios.ACTIONS,
                RandomScenarios.CONDITIONS,
                EnumSet.allOf(RandomTrees.Feature.class));
    }

    private static List<Object> answer(SimulationResult result) {
        return Arrays.asList(
                result.status(),
                result.ticks(),
                result.commands(),
                result.blackboard(),
                result.error(),
                result.failure());
    }
}
