package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Failure;
import dev.sortie.model.Command;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.Wait;
import dev.sortie.robot.Report;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clean-ups and preemptions in missions. */
class CleanupTest {
    private static final String LOADED = "<Finally><Drive/><Lift/></Finally>";

    private final World world = World.started();
    private final ModelRobot robot = world.robot();

    private String submit(String nodes, OnPreempt onPreempt) {
        return world.submit(World.mission(nodes, World.ROBOT, 0, false, null, null)
                .with(new MissionOptions(5000, onPreempt, null, false, null), null));
    }

    private String preempt(String nodes) {
        return world.submit(World.mission(nodes, World.ROBOT, 9, true, null, null));
    }

    private void finish() {
        robot.succeed();
        world.run(30);
    }

    @Test
    void aCanceledMissionCleansUpAcrossACrashBeforeTheNextStarts() {
        String id = world.submit(LOADED);
        world.submit("<Dock/>");
        world.command(id, Command.CANCEL);
        world.restart(1000);
        assertThat(world.summary(id))
                .extracting(MissionSummary::state, MissionSummary::waitingFor)
                .containsExactly(MissionState.CANCELING, Wait.CLEANUP);

        finish();
        assertThat(world.summary(id))
                .extracting(MissionSummary::state, MissionSummary::error)
                .containsExactly(MissionState.CANCELED, null);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Lift", "Dock");
        RecordCheck.of(world, id);
    }

    @Test
    void aPauseStartsNoCleanupButStopsOneAndARepeatedCancelLeavesItStopped() {
        String id = world.submit(LOADED);
        world.command(id, Command.PAUSE);
        assertThat(robot.startedTypes()).containsExactly("Drive");
        world.command(id, Command.CANCEL);
        world.command(id, Command.PAUSE);
        world.command(id, Command.CANCEL);
        world.run(400_000);
        assertThat(robot.running()).isEmpty();

        world.command(id, Command.RESUME);
        finish();
        assertThat(robot.startedTypes()).containsExactly("Drive", "Lift", "Lift");
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELED);
    }

    @Test
    void aCleanupThatRunsOutOfTimeIsStoppedAndHoldsTheRobot() {
        String id = submit(LOADED, OnPreempt.ASK);
        world.command(id, Command.CANCEL);
        world.run(5100);

        assertThat(robot.running()).isEmpty();
        assertThat(world.summary(id).error().message()).contains("clean-ups reached their timeout of 5000 ms");
        assertThat(world.robotView().hold().kind()).isEqualTo(Hold.Kind.FAILURE);
    }

    @Test
    void aForcedCancelEndsAPlainOneThatWaits() {
        String id = world.submit("<Uninterruptible>" + LOADED + "</Uninterruptible>");
        world.command(id, Command.CANCEL);
        world.restart(0);
        assertThat(world.summary(id))
                .extracting(MissionSummary::state, MissionSummary::waitingFor)
                .containsExactly(MissionState.CANCELING, Wait.UNINTERRUPTIBLE);

        world.command(id, Command.FORCE_CANCEL);
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELED);
        assertThat(robot.startedTypes()).containsExactly("Drive");
        assertThat(world.robotView().hold().reason()).contains("clean-up was not finished");
    }

    @Test
    void aTimeoutWaitsForNoUninterruptibleAndCleansUp() {
        String id = world.submit(
                World.mission("<Uninterruptible>" + LOADED + "</Uninterruptible>", World.ROBOT, 0, false, 100L, null));
        world.run(200);
        finish();

        assertThat(world.summary(id).error().kind()).isEqualTo(Failure.Kind.TIMEOUT);
        assertThat(world.robotView().hold()).as("a clean-up has succeeded").isNull();
    }

    @Test
    void aRestartableCleansUpBeforeThePreemptionAndStartsOverAfterIt() {
        String id = world.submit("<Sequence><Dock/><Restartable>" + LOADED + "</Restartable></Sequence>");
        finish();
        String urgent = preempt("<Dock/>");
        assertThat(world.state(urgent)).isEqualTo(MissionState.QUEUED);
        finish();
        world.restart(0);
        finish();

        assertThat(robot.startedTypes()).containsExactly("Dock", "Drive", "Lift", "Dock", "Drive");
        assertThat(world.state(id)).isEqualTo(MissionState.RUNNING);
    }

    @Test
    void aPreemptionWaitsForAnUninterruptibleAndTheNextStepDoesNotStart() {
        String id = world.submit("<Sequence><Uninterruptible><Lift/></Uninterruptible><Drive/></Sequence>");
        preempt("<Dock/>");
        assertThat(robot.running()).extracting(run -> run.start.type()).containsExactly("Lift");
        finish();
        finish();

        assertThat(robot.startedTypes()).containsExactly("Lift", "Dock");
        assertThat(world.summary(id).waitingReason()).contains("no longer where this tree left it");
    }

    @Test
    void aMissionGoesOnByItselfIfTheInterruptionStartedNoAction() {
        world.submit("<Drive/>");
        preempt("<Sleep msec='100'/>");
        world.run(200);

        assertThat(robot.startedTypes()).containsExactly("Drive", "Drive");
    }

    @ParameterizedTest
    @CsvSource({"RESUME, Drive Dock Drive", "CANCEL, Drive Lift Dock", "ASK, Drive Dock"})
    void onPreemptDecidesOutsideARestartable(OnPreempt onPreempt, String starts) {
        submit(LOADED, onPreempt);
        preempt("<Dock/>");
        finish();

        assertThat(robot.startedTypes()).containsExactly(starts.split(" ", 0));
    }

    @Test
    void aPreemptedMissionThatIsCanceledCleansUpWhenItHasTheRobotBack() {
        String id = world.submit(LOADED);
        preempt("<Dock/>");
        world.command(id, Command.CANCEL);
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.PREEMPTION);
        finish();
        finish();

        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock", "Lift");
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELED);
    }

    @Test
    void anActionThatIsNotRepeatableFailsAfterAPause() {
        String id = world.submit("<Drive repeatable='false'/>");
        world.command(id, Command.PAUSE);
        world.restart(0);
        world.command(id, Command.RESUME);

        assertThat(robot.runs.values())
                .singleElement()
                .extracting(run -> run.start.inputs())
                .isEqualTo(Map.of());
        assertThat(world.summary(id).error().message()).contains("not repeatable");
    }

    @Test
    void aMissionThatHasNotStartedInTimeExpires() {
        world.submit("<Drive/>");
        Instant startBy = Instant.ofEpochMilli(world.wallMillis() + 1000);
        String id = world.submit(World.mission("<Dock/>", World.ROBOT, 0, false, null, null)
                .with(new MissionOptions(1, OnPreempt.ASK, startBy, false, null), null));
        world.run(900);
        assertThat(world.state(id)).isEqualTo(MissionState.QUEUED);
        world.run(200);

        assertThat(world.summary(id).error().kind()).isEqualTo(Failure.Kind.EXPIRED);
        assertThat(world.robotView().hold()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<Timeout msec='100'><Finally><Drive/>%s</Finally></Timeout>",
                "<Finally><Timeout msec='100'><Drive/></Timeout>%s</Finally>"
            })
    void aCleanupSeesWhatTheHaltedActionDidWhileItStopped(String nodes) {
        robot.stopMillis = () -> 500;
        robot.set("loaded", false);
        String id = world.submit(nodes.replace("%s", "<Lift _skipIf='!robot.loaded'/>"));
        world.run(300);
        robot.set("loaded", true);
        world.run(500);
        finish();

        assertThat(robot.startedTypes()).containsExactly("Drive", "Lift");
        RecordCheck.of(world, id);
    }

    @Test
    void aCleanupThatIsSkippedDoesNotSpareTheHold() {
        world.submit("<Finally><Drive/><Lift _skipIf='true'/></Finally>");
        robot.finish(Report.ActionState.FAILED, Map.of(), "stuck");
        world.run(30);

        assertThat(world.robotView().hold().kind()).isEqualTo(Hold.Kind.FAILURE);
    }

    @Test
    void aCleanupThatFailsInTheTickOfAWaitingCancelIsInTheError() {
        String id = world.submit(
                "<Finally><Sequence><Uninterruptible><Drive/></Uninterruptible><Dock/></Sequence><AlwaysFailure name='broken'/></Finally>");
        world.command(id, Command.CANCEL);
        finish();

        assertThat(world.summary(id).error().message()).startsWith("A clean-up failed at broken");
    }

    @Test
    void aMissionWhoseCleanupFailsForAPreemptionWaitsWithTheUrgentOne() {
        String id = world.submit("<Restartable>" + LOADED + "</Restartable>");
        preempt("<Dock/>");
        world.run(30);
        robot.finish(Report.ActionState.FAILED, Map.of(), "jammed");
        world.run(1000);
        assertThat(robot.running()).isEmpty();
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.HOLD);
        assertThat(world.robotView().hold().reason()).contains("jammed");

        world.resumeRobot();
        finish();
        assertThat(robot.startedTypes()).containsExactly("Drive", "Lift", "Dock", "Drive");
    }

    @Test
    void aRestartableStartsASequenceWithMemoryOver() {
        world.submit("<Restartable><SequenceWithMemory><Drive/><Lift/></SequenceWithMemory></Restartable>");
        finish();
        preempt("<Dock/>");
        world.run(30);
        finish();

        assertThat(robot.startedTypes()).containsExactly("Drive", "Lift", "Dock", "Drive");
    }
}
