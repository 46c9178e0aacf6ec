package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TreeDriverTest {
    private final TreeDriver driver = new TreeDriver(new Ticker());

    @Test
    void aTreeThatSucceedsHasNoFailure() {
        TreeState tree = tree("<Sleep msec='50'/>");
        assertThat(driver.tick(tree, 0)).isEqualTo(Status.RUNNING);
        assertThat(tree.isOver()).isFalse();
        assertThat(tree.failure()).isNull();

        assertThat(driver.tick(tree, 50)).isEqualTo(Status.SUCCESS);
        assertThat(tree.isOver()).isTrue();
        assertThat(tree.outcome()).isEqualTo("SUCCESS");
        assertThat(tree.failure()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"<AlwaysFailure/>, FAILURE", "<AlwaysSuccess _skipIf='true'/>, SKIPPED"})
    void aRootThatFailsOrIsSkippedIsAFailureButNoError(String body, Failure.Kind kind) {
        TreeState tree = tree(body);
        driver.tick(tree, 0);
        assertThat(tree.isOver()).isTrue();
        assertThat(tree.outcome()).isEqualTo(kind.name());
        assertThat(tree.failure().kind()).isEqualTo(kind);
        assertThat(tree.error()).isNull();
    }

    @Test
    void anErrorInANodeHaltsTheTreeAndIsKept() {
        TestRun run = new TestRun("<Parallel><Drive/><Script code='x := missing + 1'/></Parallel>");
        TreeState tree = run.state;
        assertThat(driver.tick(tree, 0)).isEqualTo(Status.FAILURE);
        assertThat(tree.isOver()).isTrue();
        assertThat(tree.outcome()).isEqualTo("ERROR");
        assertThat(tree.error().nodeId()).isEqualTo(3);
        assertThat(tree.failure()).isEqualTo(tree.error());
        assertThat(tree.rootFailure()).isNull();
        assertThat(tree.ticks()).isEqualTo(1);
        assertThat(run.sent()).last().asString().startsWith("halt");
    }

    @Test
    void anAbortEndsTheRunWithItsReason() {
        TreeState tree = tree("<Drive/>");
        driver.tick(tree, 0);
        tree.abort("Out of time.");
        assertThat(tree.isOver()).isTrue();
        assertThat(tree.failure()).isEqualTo(Failure.of(Failure.Kind.ERROR, "Out of time."));
    }

    @Test
    void aTickIsWantedAtOnceAtADeadlineOrNever() {
        assertThat(TreeDriver.wantedAt(ticked("<KeepRunningUntilFailure><Drive/></KeepRunningUntilFailure>")))
                .isEqualTo(TreeState.NEVER);
        assertThat(TreeDriver.wantedAt(ticked("<Sleep msec='500'/>"))).isEqualTo(510);
        assertThat(TreeDriver.wantedAt(ticked("<Repeat num_cycles='3'><AlwaysSuccess/></Repeat>")))
                .isZero();
    }

    @Test
    void aWaitingTreeIsQuietUntilItsDeadlineOrAnInput() {
        TreeState tree = tree("<ReactiveSequence><Clear/><Sleep msec='500'/></ReactiveSequence>");
        tree.setTelemetry("Clear", true);
        driver.tick(tree, 0);
        assertThat(TreeDriver.quietUntil(tree)).isZero();

        driver.tick(tree, 10);
        driver.tick(tree, 20);
        assertThat(TreeDriver.quietUntil(tree)).isEqualTo(500);

        tree.setTelemetry("Clear", false);
        assertThat(TreeDriver.quietUntil(tree)).isZero();
    }

    @Test
    void theCountsGoOnFromThoseOfACheckpoint() {
        TreeState tree = tree("<Drive/>");
        tree.countFrom(7, 100);
        driver.tick(tree, 0);
        driver.tick(tree, 10);
        TreeDriver.skip(tree, 5);
        assertThat(tree.ticks()).isEqualTo(9);
        assertThat(tree.skippedTicks()).isEqualTo(105);
    }

    private TreeState ticked(String body) {
        TreeState tree = tree(body);
        driver.tick(tree, 10);
        return tree;
    }

    private static TreeState tree(String body) {
        return new TestRun(body).state;
    }
}
