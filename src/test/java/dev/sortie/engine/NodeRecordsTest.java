package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeRecordsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            <Sequence><ForceSuccess><AlwaysFailure/></ForceSuccess><Clear name='X'/></Sequence> | ""
            <Fallback><Clear/><Clear name='X'/></Fallback>                                      | ""
            <Fallback><Clear/><Inverter name='X'><AlwaysSuccess/></Inverter></Fallback>         | : its child succeeded
            <Precondition name='X' if='false'><Drive/></Precondition>                           | : its condition does not hold
            <Sequence><Sequence name='X' _failureIf='true'><Drive/></Sequence></Sequence>       | : its _failureIf holds
            <TryCatch><Sequence><Clear name='X'/></Sequence><AlwaysSuccess/></TryCatch>         | ""
            """)
    void aFailureIsBlamedOnTheNodeThatItBeganAt(String tree, String reason) {
        TestRun run = new TestRun(tree);
        run.state.setTelemetry("Clear", false);
        assertThat(run.tick()).isEqualTo("FAILURE");
        Failure failure = Failure.ofResult(run.state, FAILURE);
        assertThat(failure.node()).isEqualTo("X");
        assertThat(failure.message()).endsWith(" failed" + reason);
    }

    @Test
    void aFailureQuotesTheRobotAndNamesTheSubtree() {
        TestRun run = new TestRun(
                "<SubTree ID='Dock' name='Home'/><BehaviorTree ID='Dock'><Sequence><Sequence><Drive/></Sequence></Sequence></BehaviorTree>");
        run.tick();
        run.finish(4, false, "{}", "blocked");
        run.tick();
        assertThat(Failure.ofResult(run.state, FAILURE).message())
                .contains("Home/Drive::4")
                .endsWith("failed: blocked");
    }

    @Test
    void everyVisitIsCountedByItsResult() {
        TestRun run = new TestRun(
                "<ReactiveSequence><Clear/><Lift _skipIf='true'/><Sequence><Fallback><Drive/></Fallback></Sequence></ReactiveSequence>");
        run.state.setTelemetry("Clear", true);
        for (int i = 0; i < 140_000; i++) {
            run.tick();
        }
        run.state.setTelemetry("Clear", false);
        run.tick();
        assertThat(run.state.counters(1)).isEqualTo(new Counters(140_001, 0, 1, 0, 0, 0));
        assertThat(run.state.counters(2)).isEqualTo(new Counters(140_001, 140_000, 1, 0, 0, 0));
        assertThat(run.state.counters(3)).isEqualTo(new Counters(140_000, 0, 0, 0, 140_000, 0));
        for (int id = 4; id <= 6; id++) {
            assertThat(run.state.counters(id)).isEqualTo(new Counters(140_000, 0, 0, 1, 0, 0));
            assertThat(Status.name(run.state.lastResult(id))).isEqualTo("HALTED");
        }
    }

    @Test
    void countsOfAnySizeStayApart() {
        TreeState state = new TestRun("<Sequence>" + "<Drive/>".repeat(20) + "</Sequence>").state;
        long[] expected = new long[state.counts.length];
        RandomGenerator random = new SplittableRandom(1);
        for (int i = 0; i < 2000; i++) {
            int index = random.nextInt(expected.length);
            long amount = random.nextLong(1L << random.nextInt(1, 44));
            expected[index] += amount;
            state.addCount(index, amount);
        }
        assertThat(IntStream.range(0, expected.length).mapToLong(state::count).toArray())
                .isEqualTo(expected);
    }

    @Test
    void onlyNodesThatChangedAreReported() {
        TestRun run = new TestRun("<Sequence><Drive/><Lift/><Drive/></Sequence>");
        run.tick();
        byte[] seen = run.state.statusesSeen();
        run.finish(2, true, "{}", "");
        run.tick();
        List<Integer> changed = new ArrayList<>();
        run.state.forEachChange(seen, changed::add);
        run.state.forEachChange(seen, changed::add);
        assertThat(changed).containsExactly(2, 3);
    }
}
