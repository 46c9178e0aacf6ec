package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Failure;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.Ending;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.Wait;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class MissionLifecycleTest {
    private static final Failure FAULT = Failure.of(Failure.Kind.ROBOT, "The robot is gone.");

    private static MissionLifecycle running() {
        return new MissionLifecycle(Instant.EPOCH, false, false, null, Checkpoint.Flags.NONE);
    }

    @Test
    void aPauseOutlastsAPreemption() {
        MissionLifecycle mission = running();
        mission.pause();
        mission.apply(MissionStage.Event.YIELD);
        mission.apply(MissionStage.Event.HAND_OVER);
        mission.apply(MissionStage.Event.REGAIN_ROBOT);

        assertThat(mission.state()).isEqualTo(MissionState.PAUSED);
    }

    @Test
    void aRepeatedCommandChangesNothing() {
        MissionLifecycle mission = running();
        assertThat(mission.isChangedBy(Command.RESUME)).isFalse();
        mission.pause();
        assertThat(mission.isChangedBy(Command.PAUSE)).isFalse();
        mission.end(Ending.CANCELED);
        assertThat(mission.isChangedBy(Command.CANCEL)).isFalse();
        assertThat(mission.state()).isEqualTo(MissionState.CANCELING);
    }

    @Test
    void aQueuedMissionCanOnlyBeCanceled() {
        MissionLifecycle mission = new MissionLifecycle(null, false, false, null, Checkpoint.Flags.NONE);

        assertThat(mission.isChangedBy(Command.CANCEL)).isTrue();
        assertThatThrownBy(() -> mission.isChangedBy(Command.PAUSE)).hasMessageContaining("QUEUED");
    }

    @Test
    void aMissionThatIsEndingTakesNoCommandOrInput() {
        MissionLifecycle mission = running();
        mission.end(Ending.SUCCEEDED);
        mission.apply(MissionStage.Event.CLEANUPS_OVER);

        assertThat(mission.state()).isEqualTo(MissionState.RUNNING);
        assertThatThrownBy(() -> mission.isChangedBy(Command.CANCEL)).hasMessageContaining("ending as SUCCEEDED");
        assertThatThrownBy(mission::requireOpenForInput).isInstanceOf(Refusal.class);
    }

    @Test
    void aRobotsFaultIsAddedToAnEarlierFailure() {
        MissionLifecycle mission = running();
        mission.end(Ending.failed(Failure.Kind.TIMEOUT, "Too slow."));
        mission.fail(FAULT);

        assertThat(mission.ending().error().kind()).isEqualTo(Failure.Kind.TIMEOUT);
        assertThat(mission.ending().error().message()).isEqualTo("Too slow. The robot is gone.");
    }

    @Test
    void aCancelWaitsForTheLinkFirstAndThenForTheRobot() {
        MissionLifecycle mission = running();
        mission.end(Ending.CANCELED);

        assertThat(mission.waitingFor(new MissionLifecycle.Surroundings(true, false, true, false, null, null)))
                .isEqualTo(Wait.LINK);
        assertThat(mission.waitingFor(new MissionLifecycle.Surroundings(false, false, true, false, null, null)))
                .isEqualTo(Wait.CANCEL);
    }

    @Test
    void aMoveThatIsNotInTheTableThrows() {
        assertThatThrownBy(() -> running().apply(MissionStage.Event.START))
                .hasMessage("START is not possible in RUNNING");
    }
}
