package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.engine.Failure;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.Wait;
import dev.sortie.script.Values;
import dev.sortie.store.Ids;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecoveryTest {
    private final World world = World.started();
    private final ModelRobot robot = world.robot();

    @Test
    void aMissionAttachesToItsActionAgain() {
        String id = world.submit("<Sequence><Script code='n := 7'/><Drive/><Dock/></Sequence>");
        world.restart(5000);
        assertThat(world.view(id).blackboard()).containsEntry("n", 7L);
        robot.succeed();
        world.run(20);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");
    }

    @Test
    void aResultFromTheMeantimeIsTaken() {
        String id = world.submit("<Drive/>");
        world.instance.kill();
        robot.succeed();
        world.restart(5000);
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
        assertThat(robot.runs).hasSize(1);
    }

    @Test
    void aTimerKeepsWhatRemainedOfIt() {
        String id = world.submitWithoutRobot("<Sleep msec='60000'/>");
        world.run(40_000);
        world.restart(3_600_000);
        world.run(19_000);
        assertThat(world.state(id)).isEqualTo(MissionState.RUNNING);
        world.run(2000);
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void theTimersOfManyNewMissionsAreOnDiskWithinSeconds() {
        IntStream.range(0, 1000)
                .mapToObj(unused ->
                        world.fleet().submit(World.mission("<Sleep msec='60000'/>", null, 0, false, null, null)))
                .toList()
                .forEach(world::await);
        world.run(2500);
        assertThat(world.store.missions.values())
                .hasSize(1000)
                .allMatch(row -> row.checkpoint().contains("deadline"));
    }

    @Test
    void pausedPreemptedAndQueuedMissionsStaySo() {
        String preempted = world.submit("<Drive/>");
        String paused = world.submit(World.mission("<Dock/>", World.ROBOT, 1, true, null, null));
        String queued = world.submit("<Lift/>");
        world.command(paused, Command.PAUSE);
        world.restart(1000);
        assertThat(Stream.of(preempted, paused, queued).map(world::state))
                .containsExactly(MissionState.PAUSED, MissionState.PAUSED, MissionState.QUEUED);
        assertThat(robot.running()).isEmpty();
    }

    @Test
    void aBusyMissionIsWrittenOnceASecondAndASleepingOneNotAtAll() {
        world.submitWithoutRobot("<Sleep msec='1000000'/>");
        world.run(3000);
        world.store.updates = 0;
        String busy = world.submitWithoutRobot(
                "<Sequence><Script code='n := 0'/><KeepRunningUntilFailure><Script code='n += 1'/></KeepRunningUntilFailure></Sequence>");
        world.run(10_000);
        assertThat(world.store.updates).isBetween(9, 11);
        world.await(world.instance.shards.release(Ids.shardOfMission(busy)));
        long stored = (Long) Values.forJson(
                Values.of(Checkpoint.read(world.store.missions.get(busy).checkpoint())
                        .tree()
                        .entries()
                        .get(0)
                        .value()));
        assertThat(stored).as("a handover saves the last tick").isGreaterThan(1000);
    }

    @Test
    void whileTheStoreIsDownNothingStartsAndCancelsStillGoOut() {
        String id = world.submit("<Sequence><Drive/><Dock/></Sequence>");
        String other = world.submit(World.mission("<Lift/>", World.ROBOTS.get(1), 0, false, null, null));
        world.store.down = true;
        robot.succeed();
        world.run(5000);
        assertThat(robot.running()).isEmpty();
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.STORE);
        assertThatThrownBy(() -> world.submit("<Lift/>")).hasMessageContaining("nothing was changed");
        assertThatThrownBy(() -> world.command(other, Command.CANCEL)).hasMessageContaining("not on disk");
        world.run(5);
        assertThat(world.robot(World.ROBOTS.get(1)).running()).isEmpty();
        world.store.down = false;
        world.run(500);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");
        assertThat(world.state(other)).isEqualTo(MissionState.CANCELED);
    }

    @Test
    void aSubmissionThatWasRefusedNeverRunsEvenIfItReachedTheDisk() {
        world.store.afterCommit = () -> {
            world.store.afterCommit = () -> {};
            throw new IllegalStateException("The store's answer was lost");
        };
        assertThatThrownBy(() -> world.submit("<Drive/>")).hasMessageContaining("is being withdrawn");
        world.run(500);
        world.restart(0);
        assertThat(world.store.missions).isEmpty();
        assertThat(robot.runs).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"progress\"|\"progress|damaged",
                "\"type\":\"Drive\"|\"type\":\"Other\"|Other",
                "\"node\":1|\"node\":9|names an action",
                "\"progress\"|\"other\"|damaged"
            })
    void aCheckpointThatCannotBeReadFailsItsMissionAloneAndItsRobotStops(String part, String damage, String reason) {
        String broken = world.submit("<Drive/>");
        String sound = world.submit("<Dock/>");
        world.instance.kill();
        world.store.editCheckpoint(broken, json -> json.replace(part, damage));
        world.restart(0);
        assertThat(world.summary(broken).error().kind()).isEqualTo(Failure.Kind.RECOVERY);
        assertThat(world.summary(broken).error().message()).contains(reason);
        assertThat(world.await(world.fleet().events(broken, null)).events()).hasSize(2);
        assertThat(robot.running()).extracting(run -> run.start.missionId()).containsExactly(sound);
    }

    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void aBuiltInRobotIsSentOnlyARepeatableActionAgain(boolean repeatable, boolean crashesInAPause) {
        world.builtInRobots = true;
        world.restart(0);
        String id = world.submit("<Drive repeatable='" + repeatable + "'/>");
        world.run(100);
        if (crashesInAPause) {
            world.faults.loses = () -> true;
            world.command(id, Command.PAUSE);
        }
        world.instance.kill();
        world.faults.loses = () -> false;
        robot.reboot();
        robot.runs.clear();
        world.restart(0);
        if (crashesInAPause) {
            world.command(id, Command.RESUME);
        }
        world.run(1000);

        if (repeatable) {
            assertThat(robot.running()).hasSize(1);
            assertThat(world.state(id)).isEqualTo(MissionState.RUNNING);
        } else {
            assertThat(robot.runs).isEmpty();
            assertThat(world.summary(id).error().message()).contains("cut short");
            RecordCheck.of(world, id);
        }
    }
}
