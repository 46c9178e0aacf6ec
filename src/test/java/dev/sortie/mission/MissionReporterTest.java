package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionView;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MissionReporterTest {
    private final LoopFixture.ManualCheckpoints checkpoints = new LoopFixture.ManualCheckpoints();
    private final MissionReporter reporter = new LoopFixture().reporter(checkpoints);

    @Test
    void aFinalStateIsShownOnlyOnceItIsStored() {
        reporter.ended(Ending.SUCCEEDED);
        assertThat(reporter.summary().state()).isEqualTo(MissionState.RUNNING);
        assertThat(reporter.summaryToStore().state()).isEqualTo(MissionState.SUCCEEDED);

        reporter.endStored();
        assertThat(reporter.summary().state()).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void aStateIsAnnouncedOnce() {
        reporter.state(MissionState.PAUSED, null, null, Instant.EPOCH);
        reporter.state(MissionState.PAUSED, null, null, Instant.EPOCH);

        assertThat(checkpoints.requested).isEqualTo(1);
    }

    @Test
    void theLatestTwentyCommandsAreKept() {
        IntStream.rangeClosed(1, 25).forEach(number -> reporter.commandGiven("write", "user-" + number));

        assertThat(reporter.commands())
                .hasSize(20)
                .extracting(MissionView.Given::by)
                .startsWith("user-6")
                .endsWith("user-25");
    }
}
