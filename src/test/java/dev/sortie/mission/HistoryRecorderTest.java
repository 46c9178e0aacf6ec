package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.mission.checkpoint.HistoryRecorder;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HistoryRecorderTest {
    private final LoopFixture.ManualCheckpoints checkpoints = new LoopFixture.ManualCheckpoints();
    private final HistoryRecorder recorder = new LoopFixture().recorder(checkpoints);

    @Test
    void evenlySpacedTicksAreOneRun() {
        LongStream.of(10, 20, 30, 35).forEach(recorder::tick);

        assertThat(((HistoryEntry.Ticks) recorder.take().entries().get(0)).steps())
                .containsExactly(10, 3, 5, 1);
        assertThat(recorder.take()).isNull();
        assertThat(recorder.position().parts()).isEqualTo(1);
    }

    @Test
    void anEntryKeepsItsPlaceBetweenTheTicks() {
        recorder.tick(10);
        recorder.add(new HistoryEntry.Stop(0, 12));
        recorder.tick(20);

        assertThat(recorder.take().entries())
                .hasExactlyElementsOfTypes(HistoryEntry.Ticks.class, HistoryEntry.Stop.class, HistoryEntry.Ticks.class);
    }

    @Test
    void muchUnsavedHistoryMakesACheckpointDue() {
        recorder.add(new HistoryEntry.Stop(0, 0), 1000);
        assertThat(checkpoints.requested).isZero();

        recorder.add(new HistoryEntry.Stop(0, 0), 10_000);
        assertThat(checkpoints.requested).isEqualTo(1);
    }
}
