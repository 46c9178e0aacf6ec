package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Failure;
import dev.sortie.engine.TestRun;
import dev.sortie.engine.Ticker;
import dev.sortie.engine.TreeDriver;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.mission.checkpoint.HistoryRecorder;
import dev.sortie.model.MissionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TreeRunnerTest implements TreeRunner.Listener, MemoryAccount {
    private final LoopFixture fixture = new LoopFixture();
    private final List<Ending> endings = new ArrayList<>();
    private TestRun tree;
    private TreeRunner runner;

    private void start(String nodes) {
        tree = new TestRun(nodes);
        HistoryRecorder recorder = fixture.recorder(new LoopFixture.ManualCheckpoints());
        runner = new TreeRunner(fixture.loop, 10, new TreeDriver(new Ticker()), tree.state, 0, 0, recorder, this, this);
        runner.start();
        fixture.run(100);
    }

    @Test
    void theTreesClockStandsStillWhileItIsStopped() {
        start("<Sleep msec='500'/>");
        runner.stop();
        fixture.run(10_000);
        assertThat(runner.time()).isEqualTo(100);

        runner.start();
        fixture.run(390);
        assertThat(endings).isEmpty();
        fixture.run(20);
        assertThat(endings).containsExactly(Ending.SUCCEEDED);
    }

    @Test
    void aTreeIsNotUpToDateUntilItHasSeenAnInput() {
        start("<ReactiveSequence><Inverter><WasEntryUpdated entry='{x}'/></Inverter><Drive/></ReactiveSequence>");
        assertThat(runner.isUpToDate()).isTrue();

        runner.write(Map.of("x", 1L));
        assertThat(runner.isUpToDate()).isFalse();
        fixture.run(1);
        assertThat(tree.sent()).containsExactly("start Drive", "halt Drive");
        assertThat(endings).extracting(Ending::state).containsExactly(MissionState.FAILED);
    }

    @Test
    void haltingStopsTheTicksAndTheActions() {
        start("<Drive/>");
        runner.halt(true);

        assertThat(runner.isActive()).isFalse();
        assertThat(tree.sent()).containsExactly("start Drive", "halt Drive");
        assertThat(endings).isEmpty();
    }

    @Override
    public boolean mayTick() {
        return true;
    }

    @Override
    public void tickFailed(Failure cause) {
        throw new AssertionError(cause.message());
    }

    @Override
    public void ticked() {}

    @Override
    public void changed(boolean firstTick) {}

    @Override
    public void treeEnded(Ending outcome) {
        endings.add(outcome);
        runner.stop();
    }

    @Override
    public void requireRoomToWrite(long bytes) {}

    @Override
    public boolean resize(long bytes) {
        return true;
    }

    @Override
    public void release() {}
}
