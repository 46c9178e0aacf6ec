package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Failure;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionView;
import dev.sortie.model.Wait;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.robot.Start;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules for starting and stopping a real machine, one fault at a time. */
class RobotSafetyTest {
    private static final String GUARDED =
            "<ReactiveFallback><ReactiveSequence><Inverter><PathClear/></Inverter><Dock/></ReactiveSequence><Drive/></ReactiveFallback>";

    private final World world = World.started();
    private final ModelRobot robot = world.robot();

    @Test
    void theNewActionWaitsUntilTheOldOneHasStopped() {
        robot.stopMillis = () -> 3000;
        world.submit(GUARDED);
        robot.set("PathClear", false);
        world.run(2900);
        assertThat(robot.startedTypes()).containsExactly("Drive");
        world.run(200);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");
    }

    @Test
    void aStartThatWaitedIsDroppedIfTheTreeNoLongerWantsIt() {
        robot.stopMillis = () -> 3000;
        world.submit(GUARDED);
        robot.set("PathClear", false);
        world.run(1000);
        robot.set("PathClear", true);
        world.run(3000);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Drive");
    }

    @Test
    void aDenialProvesNothingWhileTheStartIsOnItsWay() {
        world.faults.startDelay = () -> 4000;
        String id = world.submit("<Drive/>");
        world.command(id, Command.CANCEL);
        world.run(3500);
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELING);
        world.run(600);
        assertThat(robot.startedTypes()).containsExactly("Drive");
        assertThat(robot.running()).isEmpty();
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELED);
    }

    @Test
    void aLostStartIsRepeatedUnderItsId() {
        world.faults.loses = () -> true;
        String id = world.submit("<Drive/>");
        world.faults.loses = () -> false;
        world.run(5100);
        assertThat(robot.runs).containsOnlyKeys(id + "-1");
    }

    @Test
    void aLostCancelIsRepeated() {
        String id = world.submit("<Drive/>");
        world.faults.loses = () -> true;
        world.command(id, Command.CANCEL);
        world.faults.loses = () -> false;
        world.run(1100);
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELED);
    }

    @Test
    void anOverdueCancelFailsTheMissionAndBlocksTheRobotUntilItReportsTheEnd() {
        robot.stopMillis = () -> ModelRobot.NEVER;
        String first = world.submit("<Drive/>");
        String second = world.submit("<Dock/>");
        world.command(first, Command.CANCEL);
        world.run(10_100);
        assertThat(world.summary(first).error().message())
                .contains("did not confirm the cancel of Drive::1", "within 10 s");
        assertThat(world.await(world.fleet().robot(World.ROBOT)).blocked()).isTrue();
        assertThat(world.state(second)).isEqualTo(MissionState.QUEUED);
        robot.succeed();
        world.run(20);
        assertThat(world.robotView().blocked()).isFalse();
        world.resumeRobot();
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");
    }

    @Test
    void anOperatorCanReleaseABlockedRobot() {
        robot.stopMillis = () -> ModelRobot.NEVER;
        world.command(world.submit("<Drive/>"), Command.CANCEL);
        world.run(11_000);
        String next = world.submit("<Dock/>");
        robot.running().get(0).state = Report.ActionState.CANCELED;

        assertThat(world.await(world.fleet().releaseRobot(World.ROBOT, "tester"))
                        .blocked())
                .isFalse();
        world.run(20);
        assertThat(world.view(next).actions())
                .extracting(MissionView.Activity::state)
                .containsExactly(MissionView.Phase.RUNNING);
    }

    @Test
    void aLostLinkHoldsTheTreeAndItsTimersAndTheResultIsTakenAfterwards() {
        String id = world.submit("<Timeout msec='10000'><Drive/></Timeout>");
        robot.reachable = false;
        robot.dropLinks();
        world.run(30_000);
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.LINK);
        robot.succeed();
        robot.reachable = true;
        world.run(2100);
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void aLinkThatStaysLostFailsTheMissionAndItsActionIsCancelledOnReturn() {
        String id = world.submit("<Drive/>");
        robot.reachable = false;
        robot.dropLinks();
        world.run(64_000);
        assertThat(world.summary(id).error().kind()).isEqualTo(Failure.Kind.ROBOT);
        assertThat(robot.running()).hasSize(1);
        robot.reachable = true;
        world.run(2100);
        assertThat(robot.running()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anActionThatARestartedRobotForgotHasFailed(boolean reportsBootId) {
        robot.reportsBootId = reportsBootId;
        robot.dropLinks();
        world.run(4000);
        String id = world.submit("<Drive/>");
        robot.reboot();
        world.run(4000);
        assertThat(world.summary(id).error().message()).contains("Drive::1", "no longer knows the action");
        assertThat(robot.runs).hasSize(1);
    }

    @Test
    void aRefusalFailsTheActionWithTheRobotsWords() {
        robot.refusal = Answer.refused("the arm is out");
        assertThat(world.summary(world.submit("<Drive/>")).error().message())
                .contains("refused the action: the arm is out");
    }

    @Test
    void aStartThatIsNeverAcceptedFailsInTheEnd() {
        robot.refusal = Answer.retry("HTTP 503");
        String id = world.submit("<Drive/>");
        world.run(61_000);
        assertThat(world.summary(id).error().message()).contains("did not accept the action within 60 s: HTTP 503");
    }

    @Test
    void anActionThatNobodyWantsIsCancelledBeforeAnyOtherStarts() {

        robot.runs.put("stray", new ModelRobot.Run(new Start("stray", "Lift", Map.of(), "earlier", 1, null), 0));
        robot.stopMillis = () -> 500;
        robot.dropLinks();
        world.run(3200);
        world.submit("<Drive/>");
        world.run(1000);
        assertThat(robot.running()).extracting(run -> run.start.type()).containsExactly("Drive");
    }

    @Test
    void missingTelemetryIsAnErrorThatStopsTheRobot() {
        String id = world.submit(
                "<ReactiveSequence><ScriptCondition code='robot.battery > 20'/><Drive/></ReactiveSequence>");
        robot.set("battery", null);
        world.run(20);
        assertThat(world.summary(id).error().message()).contains("reports no telemetry 'battery'");
        assertThat(robot.running()).isEmpty();
    }

    @Test
    void aLeafThatAnUnheardRobotTurnsOutToLackFailsTheMissionBeforeAnythingMoves() {
        robot.reachable = false;
        robot.actions = List.of("Drive", "Docking");
        world.restart(0);
        String id = world.submit("<Sequence><Drive/><Dockin/></Sequence>");
        robot.reachable = true;
        world.run(2100);
        assertThat(world.summary(id).error().message()).contains("does not offer Dockin::3", "Did you mean 'Docking'?");
        assertThat(robot.runs).isEmpty();
    }

    @Test
    void aProcessThatWakesAfterATakeoverStartsNothingAndStopsNothing() {
        String id = world.submit("<Sequence><Drive/><Dock/></Sequence>");
        World.Instance old = world.instance;
        old.frozenUntil = world.now() + 10_000;
        robot.succeed();
        world.boot();
        world.run(15_000);
        assertThat(old.shards.count()).isZero();
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");
        assertThat(robot.running()).hasSize(1);
        assertThat(world.state(id)).isEqualTo(MissionState.RUNNING);
    }
}
