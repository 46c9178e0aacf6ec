package dev.sortie.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sortie.engine.Program;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.tree.Sources;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class CheckpointPropertyTest {
    @TestFactory
    Stream<DynamicTest> aRunThatIsRestoredAfterEveryTickGivesTheSameAnswers() {
        return ConformanceCase.all()
                .map(example -> dynamicTest(example.name(), () -> {
                    example.verify(runRestoring(example.sources(), example.scenario(false)));
                    example.verify(runRestoring(example.sources(), example.scenario(true)));
                }));
    }

    /** Runs a scenario twice in step, once through JSON after each tick, and checks that the two never part. */
    static SimulationResult runRestoring(Sources sources, Scenario scenario) {
        Program program =
                ConformanceCase.PROGRAMS.check(sources, scenario.target()).require();
        DryRun straight = new DryRun(program, scenario, null);
        DryRun restored = new DryRun(program, scenario, null);
        while (!restored.isOver()) {
            restored.advance(1);
            String json = ConformanceCase.JSON.writeValueAsString(
                    TreeCheckpoint.of(restored.state().copy()));
            restored.restore(ConformanceCase.JSON.readValue(json, TreeCheckpoint.class));
            assertThat(ConformanceCase.JSON.writeValueAsString(TreeCheckpoint.of(restored.state())))
                    .isEqualTo(json);
            if (!scenario.skipUnchanged()) {
                straight.advance(1);
                assertThat(TreeCheckpoint.of(restored.state())).isEqualTo(TreeCheckpoint.of(straight.state()));
            }
        }
        return restored.result(0, List.of());
    }
}
