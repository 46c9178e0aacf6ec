package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RetryPointTest {
    /** Goes on as the retry of a mission that fails at this node in its next tick. */
    private static void retry(TestRun run, int failed) {
        TreeCheckpoint before = TreeCheckpoint.of(run.state);
        run.state = RetryPoint.of(run.program, before, failed, before).restore(run.program, run.commands, true);
        run.sent();
    }

    private static TestRun granted(String child) {
        TestRun run = new TestRun("<WithResource name='{lift}'>" + child + "</WithResource>").write("{'lift': 'a'}");
        run.tick();
        run.finish(1, true, "{}", "");
        run.tick();
        return run;
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"'a', a", "'b', a;b", "null, a"})
    void aRetryInsideAResourceAsksForItWhateverItsEntryNowNames(String value, String names) {
        TestRun run = granted("<Drive/>").write("{'lift': " + value + "}");
        retry(run, 2);
        run.tick();

        assertThat(run.sent()).singleElement().asString().contains("start WithResource", "name=" + names + ",");
    }

    @ParameterizedTest
    @EnumSource(names = {"CANCEL", "PREEMPT"})
    void anUninterruptibleProtectsNothingUntilItsResourceIsGrantedAgain(Interruption kind) {
        TestRun run = granted("<Uninterruptible><Drive/></Uninterruptible>");
        retry(run, 3);
        run.tick();

        run.state.interrupt(kind);

        assertThat(kind == Interruption.CANCEL ? run.state.isOver() : run.state.hasGivenWay())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"'heavy', start Lift", "3, start Drive"})
    void anActionThatSucceededRunsAgainOnlyIfItsOutputWasUnfit(String load, String next) {
        TestRun run = new TestRun("<Sequence><Lift load='{load}'/><Drive/></Sequence>");
        run.tick();
        run.finish(2, true, "{'load': " + load + "}", "");
        retry(run, 2);
        run.tick();

        assertThat(run.sent()).containsExactly(next);
    }
}
