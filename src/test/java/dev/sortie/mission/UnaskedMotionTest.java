package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Json;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Wait;
import dev.sortie.robot.RobotSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which a robot could move although nobody wants it to. */
class UnaskedMotionTest {
    private static final String RETRY = "<RetryUntilSuccessful num_attempts='-1'><Drive/></RetryUntilSuccessful>";

    private final World world = World.started();
    private final ModelRobot robot = world.robot();

    private void cutOff() {
        robot.reachable = false;
        robot.dropLinks();
    }

    private String stopWithoutTheStore(Command command) {
        String id = world.submit(RETRY);
        world.submit("<Dock/>");
        world.store.down = true;
        assertThatThrownBy(() -> world.command(id, command)).hasMessageContainingAll("a crash would undo it", "Repeat");
        world.run(100);
        world.instance.kill();
        world.store.down = false;
        return id;
    }

    private void block() {
        robot.stopMillis = () -> ModelRobot.NEVER;
        world.command(world.submit("<Drive/>"), Command.CANCEL);
        world.run(11_000);
    }

    @ParameterizedTest
    @EnumSource(names = {"CANCEL", "PAUSE"})
    void aStopThatWasNeverStoredLeavesTheRecoveredMissionPaused(Command command) {
        String id = stopWithoutTheStore(command);
        world.restart(0);
        world.restart(0);

        assertThat(robot.startedTypes()).containsExactly("Drive");
        assertThat(world.summary(id))
                .extracting(MissionSummary::state, MissionSummary::waitingFor)
                .containsExactly(MissionState.PAUSED, Wait.OPERATOR);
        assertThat(world.summary(id).waitingReason()).contains("Drive::2 turned out to be canceled");

        world.command(id, Command.RESUME);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Drive");
        assertThat(world.summary(id).waitingReason()).isNull();
    }

    @Test
    void theCancelOfAQueuedMissionIsConfirmedOnlyOnceItOutlastsACrash() {
        world.submit("<Drive/>");
        String queued = world.submit("<Dock/>");
        world.store.down = true;
        for (int repeat = 0; repeat < 2; repeat++) {
            assertThatThrownBy(() -> world.command(queued, Command.CANCEL))
                    .hasMessageContainingAll("a crash would undo it", "Repeat");
        }
        world.store.down = false;
        world.run(500);
        world.command(queued, Command.CANCEL);

        world.restart(0);
        robot.succeed();
        world.run(1000);

        assertThat(world.state(queued)).isEqualTo(MissionState.CANCELED);
        assertThat(robot.startedTypes()).containsExactly("Drive");
    }

    @Test
    void aStopThatTheRobotHasForgottenLeavesItPausedToo() {
        String id = stopWithoutTheStore(Command.CANCEL);
        robot.reboot();
        world.restart(0);

        assertThat(robot.startedTypes()).containsExactly("Drive");
        assertThat(world.summary(id).waitingReason()).contains("no longer known to the robot");
    }

    @Test
    void aGatewaysDenialDoesNotEndAnAcceptedAction() {
        String id = world.submit("<Drive/>");
        world.submit("<Dock/>");
        world.faults.gatewayHasNoRoute = () -> true;
        world.command(id, Command.CANCEL);
        world.run(5000);
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELING);

        world.faults.gatewayHasNoRoute = () -> false;
        world.run(1100);
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELED);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");
    }

    @Test
    void aStartThatAGatewayGaveUpOnIsStoppedBeforeTheTreeMovesOn() {
        robot.runsInParallel = mission -> false;
        world.faults.gatewayGivesUp = () -> true;
        world.faults.startDelay = () -> 3000;
        world.submit("<Fallback><Timeout msec='30'><Drive/></Timeout><Dock/></Fallback>");
        world.run(100);
        world.faults.gatewayGivesUp = () -> false;
        world.faults.startDelay = () -> 0;
        world.run(5000);

        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");
        assertThat(robot.running()).hasSize(1);
    }

    @Test
    void aReleasedActionThatStillRunsIsCanceledBeforeAnyStart() {
        world.submit("<Drive/>");
        world.submit("<Dock/>");
        cutOff();
        world.run(64_000);
        world.await(world.fleet().releaseRobot(World.ROBOT, "tester"));
        world.resumeRobot();
        robot.reachable = true;
        world.run(2100);

        assertThat(robot.running()).extracting(run -> run.start.type()).containsExactly("Dock");
    }

    @Test
    void aStartThatTheRobotMayHaveDoneAndForgottenIsNotSentAgain() {
        robot.memoryMillis = 65_000;
        robot.actionMillis = () -> 1000;
        world.faults.startDelay = () -> 50;
        String id = world.submit("<Drive/>");
        world.restart(120_000);
        world.run(10_000);

        assertThat(robot.runs).hasSize(1);
        assertThat(world.summary(id).error().message()).contains("outcome unknown");
    }

    @Test
    void norIsItAfterAFirstReportThatWasRefused() {
        robot.memoryMillis = 65_000;
        robot.actionMillis = () -> 1000;
        world.faults.startDelay = () -> 50;
        String id = world.submit("<Drive/>");
        Map<String, String> tooMuch = Map.of("map", "x".repeat(3 << 20), "scan", "x".repeat(3 << 20));
        robot.telemetry.putAll(tooMuch);
        world.restart(120_000);
        assertThat(world.robotView().linkError()).contains("telemetry");

        robot.telemetry.keySet().removeAll(tooMuch.keySet());
        world.run(10_000);

        assertThat(robot.runs).hasSize(1);
        assertThat(world.summary(id).error().message()).contains("outcome unknown");
    }

    @Test
    void missionsForAnOfflineRobotStayQueued() {
        cutOff();
        world.run(3100);
        List<String> ids =
                Stream.generate(() -> world.submit("<Drive/>")).limit(3).toList();
        world.run(200_000);
        world.restart(0);
        assertThat(ids.stream().map(world::summary))
                .allMatch(mission -> mission.state() == MissionState.QUEUED && mission.waitingFor() == Wait.LINK);

        robot.reachable = true;
        world.run(2100);
        assertThat(ids.stream().map(id -> world.summary(id).waitingFor()))
                .containsExactly(null, Wait.ROBOT, Wait.ROBOT);
    }

    @Test
    void aPreemptedMissionDoesNotGetAnOfflineRobotBack() {
        String low = world.submit("<Drive/>");
        world.submit(World.mission("<Dock/>", World.ROBOT, 1, true, null, null));
        cutOff();
        world.run(100_000);
        world.resumeRobot();
        world.run(100_000);

        assertThat(world.summary(low))
                .extracting(MissionSummary::state, MissionSummary::waitingFor)
                .containsExactly(MissionState.PAUSED, Wait.LINK);
    }

    @Test
    void aRestoredMissionUsesNoIdAgain() {
        String id = world.submit("<Sequence><Drive/><Dock/></Sequence>");
        Runnable restore = world.store.backUp();
        robot.succeed();
        world.run(50);
        robot.succeed();
        world.instance.kill();
        restore.run();
        world.restart(30_000);
        assertThat(world.summary(id).waitingFor())
                .as("the robot knows more than the store")
                .isEqualTo(Wait.HOLD);
        world.resumeRobot();

        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock", "Dock");
    }

    @Test
    void aRobotKeepsItsAddressUntilItIsStoppedOrReleased() {
        world.configured = List.of();
        world.restart(0);
        world.await(world.fleet().putRobot(RobotSpec.of(World.ROBOT, "model", "here")));
        String id = world.submit("<Drive/>");
        RobotSpec moved = RobotSpec.of(World.ROBOT, "model", "there");
        cutOff();
        world.run(64_000);
        assertThat(world.state(id)).isEqualTo(MissionState.FAILED);
        world.restart(0);
        assertThatThrownBy(() -> world.await(world.fleet().putRobot(moved))).hasMessageContaining("present address");

        world.await(world.fleet().releaseRobot(World.ROBOT, "tester"));
        assertThat(world.await(world.fleet().putRobot(moved)).robot().url()).isEqualTo("there");
    }

    @Test
    void aBlockedRobotIsStillBlockedAfterARestart() {
        block();
        String next = world.submit("<Dock/>");
        world.restart(0);

        assertThat(world.robotView().blocked()).isTrue();
        assertThat(world.state(next)).isEqualTo(MissionState.QUEUED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onlyTheFirstQuestionCanBeAnsweredWithoutItsId(boolean counted) {
        String id = world.submitWithoutRobot(
                "<Sequence><AskOperator question='Secured?'/><AskOperator question='Enter?'/></Sequence>");
        world.await(world.fleet().answer(id, null, "yes", "tester"));
        world.run(20);
        if (!counted) {
            // As 0.1.0 stored it.
            world.store.editCheckpoint(id, json -> json.replace(",\"questions\":2", ""));
        }
        world.restart(0);
        assertThatThrownBy(() -> world.await(world.fleet().answer(id, null, "yes", "tester")))
                .hasMessageContainingAll("not the mission's first question", id + "-2");

        world.await(world.fleet().answer(id, id + "-2", "yes", "tester"));
        world.run(20);
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void aReleaseVouchesOnlyForTheStopThatItNames() {
        block();
        List<String> first = world.robotView().unconfirmedCancels();
        robot.succeed();
        world.run(20);
        block();
        assertThatThrownBy(() -> world.await(world.fleet().releaseRobot(World.ROBOT, first)))
                .hasMessageContaining("name it");
        assertThatThrownBy(() -> world.await(world.fleet().releaseRobot(World.ROBOT, "tester")))
                .hasMessageContaining("name it");

        assertThat(world.await(world.fleet()
                                .releaseRobot(World.ROBOT, world.robotView().unconfirmedCancels()))
                        .blocked())
                .isFalse();
    }

    @Test
    void aStartThatBreaksTheLinkFailsWithTheCause() {
        robot.breaksLinkOn = start -> true;
        String id = world.submit("<Drive/>");
        world.run(15_000);

        assertThat(world.summary(id).error().message()).contains("the link broke each time", "RESOURCE_EXHAUSTED");
    }

    @Test
    void aCancelThatIsNeverConfirmedGoesFromCancelingToFailed() {
        block();

        assertThat(world.store.eventsAfter(0, 100).stream()
                        .filter(event -> event.type().equals("mission"))
                        .map(event ->
                                Json.read(event.data(), MissionSummary.class).state())
                        .dropWhile(state -> state != MissionState.CANCELING)
                        .distinct())
                .containsExactly(MissionState.CANCELING, MissionState.FAILED);
    }

    @Test
    void aHoldAfterTheCrashDoesNotExplainAStopThatWasNeverStored() {
        String id = stopWithoutTheStore(Command.CANCEL);
        world.store.markRestored();
        world.restart(0);
        world.run(100);
        world.resumeRobot();
        world.run(1000);

        assertThat(robot.startedTypes()).containsExactly("Drive");
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.OPERATOR);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTimeoutAfterTheCrashStartsNoCleanupWhereAPauseWasNeverStored(boolean isReleased) {
        String id =
                world.submit(World.mission("<Finally><Drive/><Lift/></Finally>", World.ROBOT, 0, false, 3000L, null));
        world.store.down = true;
        assertThatThrownBy(() -> world.command(id, Command.PAUSE)).hasMessageContaining("Repeat");
        world.run(100);
        world.instance.kill();
        world.store.down = false;
        cutOff();
        world.restart(0);
        world.run(4000);
        if (isReleased) {
            world.await(world.fleet().releaseRobot(World.ROBOT, "tester"));
        }
        robot.reachable = true;
        world.run(10_000);

        assertThat(robot.startedTypes()).containsExactly("Drive");
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.OPERATOR);
    }
}
