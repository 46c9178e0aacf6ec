package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TreeDriverTest {
    @Test
    void aTreeThatSucceedsHasNoFailure() {
        TreeDriver driver = driver("<Sleep msec='50'/>");
        assertThat(driver.tick(0)).isEqualTo(Status.RUNNING);
        assertThat(driver.isOver()).isFalse();
        assertThat(driver.failure()).isNull();

        assertThat(driver.tick(50)).isEqualTo(Status.SUCCESS);
        assertThat(driver.isOver()).isTrue();
        assertThat(driver.outcome()).isEqualTo("SUCCESS");
        assertThat(driver.failure()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"<AlwaysFailure/>, FAILURE", "<AlwaysSuccess _skipIf='true'/>, SKIPPED"})
    void aRootThatFailsOrIsSkippedIsAFailureButNoError(String body, Failure.Kind kind) {
        TreeDriver driver = driver(body);
        driver.tick(0);
        assertThat(driver.isOver()).isTrue();
        assertThat(driver.outcome()).isEqualTo(kind.name());
        assertThat(driver.failure().kind()).isEqualTo(kind);
        assertThat(driver.error()).isNull();
    }

    @Test
    void anErrorInANodeHaltsTheTreeAndIsKept() {
        TestRun run = new TestRun("<Parallel><Drive/><Script code='x := missing + 1'/></Parallel>");
        TreeDriver driver = new TreeDriver(run.state, new Ticker());
        assertThat(driver.tick(0)).isEqualTo(Status.FAILURE);
        assertThat(driver.isOver()).isTrue();
        assertThat(driver.outcome()).isEqualTo("ERROR");
        assertThat(driver.error().nodeId()).isEqualTo(3);
        assertThat(driver.failure()).isEqualTo(driver.error());
        assertThat(driver.rootFailure()).isNull();
        assertThat(driver.ticks()).isEqualTo(1);
        assertThat(run.sent()).last().asString().startsWith("halt");
    }

    @Test
    void anAbortEndsTheRunWithItsReason() {
        TreeDriver driver = driver("<Drive/>");
        driver.tick(0);
        driver.abort("Out of time.");
        assertThat(driver.isOver()).isTrue();
        assertThat(driver.failure()).isEqualTo(Failure.of(Failure.Kind.ERROR, "Out of time."));
    }

    @Test
    void aTickIsWantedAtOnceAtADeadlineOrNever() {
        assertThat(ticked("<KeepRunningUntilFailure><Drive/></KeepRunningUntilFailure>")
                        .wantedAt())
                .isEqualTo(TreeState.NEVER);
        assertThat(ticked("<Sleep msec='500'/>").wantedAt()).isEqualTo(510);
        assertThat(ticked("<Repeat num_cycles='3'><AlwaysSuccess/></Repeat>").wantedAt())
                .isZero();
    }

    @Test
    void aWaitingTreeIsQuietUntilItsDeadlineOrAnInput() {
        TreeDriver driver = driver("<ReactiveSequence><Clear/><Sleep msec='500'/></ReactiveSequence>");
        driver.tree().setTelemetry("Clear", true);
        driver.tick(0);
        assertThat(driver.quietUntil()).isZero();

        driver.tick(10);
        driver.tick(20);
        assertThat(driver.quietUntil()).isEqualTo(500);

        driver.tree().setTelemetry("Clear", false);
        assertThat(driver.quietUntil()).isZero();
    }

    @Test
    void theCountsGoOnFromThoseOfACheckpoint() {
        TreeDriver driver = new TreeDriver(new TestRun("<Drive/>").state, new Ticker(), 7, 100);
        driver.tick(0);
        driver.tick(10);
        driver.skip(5);
        assertThat(driver.ticks()).isEqualTo(9);
        assertThat(driver.skippedTicks()).isEqualTo(105);
    }

    private static TreeDriver ticked(String body) {
        TreeDriver driver = driver(body);
        driver.tick(10);
        return driver;
    }

    private static TreeDriver driver(String body) {
        return new TreeDriver(new TestRun(body).state, new Ticker());
    }
}
