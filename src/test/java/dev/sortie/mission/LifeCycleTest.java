package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Labels;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Failure;
import dev.sortie.model.Command;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.Submission;
import dev.sortie.model.Submitted;
import dev.sortie.model.Wait;
import dev.sortie.robot.Report;
import dev.sortie.testing.Client;
import dev.sortie.tree.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LifeCycleTest {
    private final World world = World.started();
    private final ModelRobot robot = world.robot();

    private String submit(String nodes, int priority, boolean preempt) {
        return world.submit(World.mission(nodes, World.ROBOT, priority, preempt, null, null));
    }

    private void finishAction() {
        robot.succeed();
        world.run(30);
    }

    @Test
    void missionsQueueByPriorityThenAge() {
        List<String> ids = List.of(
                submit("<Drive/>", 0, false),
                submit("<Drive/>", 0, false),
                submit("<Drive/>", 5, false),
                submit("<Drive/>", 5, false));
        assertThat(world.await(world.fleet().robot(World.ROBOT)).queue())
                .containsExactly(ids.get(2), ids.get(3), ids.get(1));
        assertThat(world.summary(ids.get(1)).waitingFor()).isEqualTo(Wait.ROBOT);
        ids.forEach(id -> finishAction());
        assertThat(robot.runs.values())
                .extracting(run -> run.start.missionId())
                .containsExactly(ids.get(0), ids.get(2), ids.get(3), ids.get(1));
    }

    @Test
    void pauseStopsTheRobotAndResumeRepeatsOnlyWhatWasRunning() {
        String id = world.submit("<Sequence><Lift/><Timeout msec='1000'><Drive goal='bay'/></Timeout></Sequence>");
        String waiting = world.submit("<Dock/>");
        finishAction();
        world.command(id, Command.PAUSE);
        world.command(id, Command.PAUSE);
        world.run(60_000);
        assertThat(robot.running()).isEmpty();
        assertThat(world.state(waiting)).isEqualTo(MissionState.QUEUED);
        world.command(id, Command.RESUME);
        assertThat(robot.runs).containsOnlyKeys(id + "-1", id + "-2", id + "-2-2");
        assertThat(robot.running().get(0).start.inputs()).isEqualTo(Map.of("goal", "bay"));
        finishAction();
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
        assertThat(world.view(id).commands())
                .extracting(MissionView.Given::command)
                .containsExactly("pause", "resume");
    }

    @Test
    void anActionThatFinishesAsItIsPausedIsNotRepeatedEvenIfItsReportIsLate() {
        String id = world.submit("<Sequence><Lift/><Drive/></Sequence>");
        world.faults.reportDelay = () -> 500;
        robot.succeed();
        world.command(id, Command.PAUSE);
        world.command(id, Command.RESUME);
        world.run(1000);
        assertThat(robot.startedTypes()).containsExactly("Lift", "Drive");
    }

    @Test
    void aSecondDenialDoesNotEndTheWaitForALateResult() {
        String id = world.submit("<Sequence><Lift/><Drive/></Sequence>");
        world.faults.reportDelay = () -> 300;
        robot.send(Report.ActionStatus.of(id + "-1", Report.ActionState.RUNNING, ""));
        world.faults.reportDelay = () -> 1000;
        robot.succeed();
        world.command(id, Command.PAUSE);
        world.command(id, Command.RESUME);
        world.run(2000);
        assertThat(robot.startedTypes()).containsExactly("Lift", "Drive");
    }

    @Test
    void aPreemptedMissionWaitsForAnOperatorAheadOfTheQueue() {
        String low = submit("<Drive/>", 0, false);
        submit("<Lift/>", 0, true);
        assertThat(world.state(low)).as("an equal priority preempts nothing").isEqualTo(MissionState.RUNNING);
        submit("<Dock/>", 9, true);
        assertThat(world.summary(low))
                .extracting(MissionSummary::state, MissionSummary::waitingFor)
                .containsExactly(MissionState.PAUSED, Wait.PREEMPTION);
        assertThatThrownBy(() -> world.command(low, Command.RESUME)).hasMessageContaining("preempted");
        finishAction();
        assertThat(world.summary(low).waitingFor()).isEqualTo(Wait.OPERATOR);
        assertThat(robot.running()).isEmpty();

        world.command(low, Command.RESUME);
        finishAction();
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock", "Drive", "Lift");
    }

    @Test
    void aMissionThatAnOperatorPausedStaysPausedAfterAPreemption() {
        String low = submit("<Drive/>", 0, false);
        world.command(low, Command.PAUSE);
        submit("<Lift/>", 9, true);
        assertThat(robot.running())
                .as("a plain preemption leaves a paused robot alone")
                .isEmpty();
        world.submit(World.mission("<Dock/>", World.ROBOT, 1, true, null, null)
                .with(new MissionOptions(1000, OnPreempt.ASK, null, true, null), null));
        finishAction();
        assertThat(world.state(low)).isEqualTo(MissionState.PAUSED);
        assertThat(robot.running()).isEmpty();
    }

    @Test
    void theTimeoutCountsOnlyTimeSpentRunning() {
        world.submit("<Drive/>");
        String id = world.submit(World.mission("<Dock/>", World.ROBOT, 0, false, 1000L, null));
        world.run(5000);
        finishAction();
        world.run(500);
        world.command(id, Command.PAUSE);
        world.run(5000);
        world.command(id, Command.RESUME);
        world.run(400);
        assertThat(world.state(id)).isEqualTo(MissionState.RUNNING);
        world.run(100);
        assertThat(world.summary(id).error().kind()).isEqualTo(Failure.Kind.TIMEOUT);
        assertThat(robot.running()).isEmpty();
    }

    @Test
    void commandsAreRefusedWhereTheStateForbidsThem() {
        String running = world.submit("<Drive/>");
        String queued = world.submit("<Dock/>");
        assertThatThrownBy(() -> world.command(queued, Command.PAUSE)).hasMessageContaining("QUEUED");
        world.command(queued, Command.CANCEL);
        world.command(queued, Command.CANCEL);
        finishAction();
        assertThatThrownBy(() -> world.command(running, Command.CANCEL)).hasMessageContaining("ended as SUCCEEDED");
        assertThatThrownBy(() -> world.command(queued, Command.RESUME)).hasMessageContaining("ended as CANCELED");
        assertThat(robot.startedTypes()).containsExactly("Drive");
    }

    @Test
    void outputsReachTheBlackboardAndAFailureQuotesTheRobot() {
        String id = world.submit("<Sequence><Script code='h := 0'/><Lift height='{h}'/><Drive goal='{h}'/></Sequence>");
        robot.finish(Report.ActionState.SUCCEEDED, Map.of("height", 3), "");
        world.run(20);
        assertThat(robot.running().get(0).start.inputs()).isEqualTo(Map.of("goal", 3L));
        robot.finish(Report.ActionState.FAILED, Map.of(), "wheel slip");
        world.run(20);
        assertThat(world.summary(id).error())
                .extracting(Failure::node, Failure::message)
                .containsExactly("Drive::4", "The tree returned FAILURE: Drive::4 (tree.xml:1) failed: wheel slip");
    }

    @Test
    void anOperatorAnswersWithOneOfTheOptions() {
        String id = world.submitWithoutRobot("<AskOperator question='Go on?' options='yes;no' answer='{said}'/>");
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.OPERATOR);
        assertThat(world.view(id).questions())
                .singleElement()
                .extracting(MissionView.Question::options)
                .isEqualTo(List.of("yes", "no"));
        assertThatThrownBy(() -> world.await(world.fleet().answer(id, null, "maybe", "tester")))
                .hasMessageContaining("not one of the options: yes, no");
        assertThatThrownBy(() -> world.await(world.fleet().answer(id, "another", "yes", "tester")))
                .hasMessageContaining("not open");
        world.restart(1000);
        world.await(world.fleet().answer(id, id + "-1", "no", "tester"));
        world.run(20);
        assertThat(world.view(id).blackboard()).containsEntry("said", "no");
    }

    @Test
    void anUnansweredQuestionFailsInTime() {
        String id = world.submitWithoutRobot("<AskOperator question='Go on?' timeout_ms='2000'/>");
        world.run(2000);
        assertThat(world.summary(id).error().message()).contains("no operator answered in time");
        assertThat(world.view(id).questions()).isEmpty();
    }

    @Test
    void aWaitingMissionSleepsAndAWriteWakesItAtOnce() {
        Submission slow = new Submission(
                Sources.of(Client.tree("<Precondition if='go' else='RUNNING'><AlwaysSuccess/></Precondition>")),
                null,
                null,
                null,
                Map.of("go", false),
                1000,
                0,
                false,
                null,
                null,
                "tester");
        String id = world.submit(slow);
        world.run(100_000);
        world.await(world.fleet().write(id, Map.of("unread", 1), "tester"));
        assertThat(world.view(id))
                .extracting(MissionView::ticks, MissionView::skippedTicks)
                .containsExactly(2L, 99L);
        world.await(world.fleet().write(id, Map.of("go", true), "tester"));
        world.run(5);
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void aSafetyConditionIsAskedEveryPeriod() {
        String id = world.submit("<ReactiveSequence><PathClear _safety='true'/><Drive/></ReactiveSequence>");
        long before = world.view(id).ticks();
        world.run(1000);
        assertThat(world.view(id))
                .extracting(view -> view.ticks() - before, MissionView::skippedTicks)
                .containsExactly(100L, 0L);
    }

    @Test
    void labelsCountAsTheirMissionsMemory() {
        world.heap = 88 << 20;
        world.restart(0);
        // They take 16 KiB as text alone.
        Map<String, String> labels = IntStream.range(0, Labels.MAX_LABELS)
                .boxed()
                .collect(Collectors.toMap(String::valueOf, label -> "→".repeat(Labels.MAX_VALUE_LENGTH)));
        Submission labelled = World.mission("<Drive/>", World.ROBOT, 0, false, null, null)
                .with(MissionOptions.DEFAULT.with(labels, null), null);
        assertThatThrownBy(() -> IntStream.range(0, 44 * 1024 / 16).forEach(mission -> world.submit(labelled)))
                .hasMessageContaining("memory");
    }

    @Test
    void aBlackboardThatOutgrowsTheMemoryFailsItsOwnMission() {
        world.heap = 88 << 20;
        world.restart(0);
        String grows =
                "<Sequence><Script code=\"text := 'a'\"/><Repeat num_cycles='21'><Script code='text := text + text'/></Repeat><Sleep msec='900000'/></Sequence>";
        String first = world.submitWithoutRobot(grows);
        String second = world.submitWithoutRobot(grows);
        assertThat(world.summary(second).error().message()).contains("past the memory");
        assertThat(world.state(first)).isEqualTo(MissionState.RUNNING);
        assertThatThrownBy(() -> world.await(world.fleet().write(first, Map.of("more", "a".repeat(1 << 20)), "tester")))
                .hasMessageContaining("memory for missions");
    }

    @Test
    void aRepeatedKeyFindsAMissionThatIsOnDiskButNotYetAcknowledged() {
        Submission keyed = World.mission("<Drive/>", World.ROBOT, 0, false, null, Submission.Key.of("key", Map.of()));
        List<CompletableFuture<MissionView>> early = new ArrayList<>();
        world.store.afterCommit = () -> world.store
                .missions
                .keySet()
                .forEach(id -> early.add(world.fleet().mission(id)));
        String id = world.submit(keyed);
        assertThat(world.await(early.get(0)).summary().id()).isEqualTo(id);
        assertThat(world.await(world.fleet().submit(keyed)))
                .extracting(
                        Submitted::repeated, again -> again.mission().summary().id())
                .containsExactly(true, id);
    }

    @Test
    void aFullServiceRefusesUntilAMissionHasEnded() {
        world.maxMissions = 1;
        world.restart(0);
        world.submit("<Drive/>");
        assertThatThrownBy(() -> world.submit("<Dock/>"))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(Refusal.Kind.OVERLOADED));
        finishAction();
        assertThat(world.state(world.submit("<Dock/>"))).isEqualTo(MissionState.RUNNING);
    }
}
