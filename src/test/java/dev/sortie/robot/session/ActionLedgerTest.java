package dev.sortie.robot.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.executor.Loop;
import dev.sortie.executor.ManualTime;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import java.util.List;
import org.junit.jupiter.api.Test;

class ActionLedgerTest {
    private final ManualTime time = new ManualTime();
    private final StubRobot robot = new StubRobot(time, new Loop(time));
    private final ActionLedger ledger = robot.session.actions();

    private RobotAction running(String id) {
        RobotAction action = robot.add(id);
        robot.answer(Answer.ACCEPTED);
        return action;
    }

    @Test
    void aStartIsRepeatedUnderItsIdUntilItIsAnswered() {
        RobotAction action = robot.add("a");
        robot.run(5100);
        robot.answer(Answer.ACCEPTED);
        robot.run(20_000);

        assertThat(robot.sent).containsExactly("start a", "start a");
        assertThat(action.stage()).isEqualTo(ActionStage.RUNNING);
    }

    @Test
    void noStartLeavesWhileACancelIsUnconfirmed() {
        ledger.cancel(running("a"));
        robot.add("b");
        robot.answer(Answer.ACCEPTED);
        assertThat(robot.sent).containsExactly("start a", "cancel a");

        robot.report("a", Report.ActionState.CANCELED);
        assertThat(robot.sent).endsWith("start b");
    }

    @Test
    void aCancelWaitsForALostLinkAndItsDeadlineDoesNotRunMeanwhile() {
        RobotAction action = running("a");
        robot.goOffline();
        ledger.cancel(action);
        robot.run(3_600_000);
        assertThat(robot.sent).containsExactly("start a");

        robot.comeBackRunning("a");
        assertThat(robot.sent).endsWith("cancel a");
        robot.run(9000);
        assertThat(ledger.isBlocked()).isFalse();
        robot.run(2000);
        assertThat(ledger.isBlocked()).isTrue();
        assertThat(robot.heard).containsExactly("overdue");
    }

    @Test
    void aStartThatNeverLeftIsDroppedWithoutAWord() {
        robot.goOffline();
        RobotAction action = robot.add("a");

        assertThat(ledger.cancel(action)).isTrue();
        assertThat(action.stage()).isEqualTo(ActionStage.DROPPED);
        assertThat(ledger.isIdle()).isTrue();
        assertThat(robot.sent).isEmpty();
    }

    @Test
    void anActionThatNobodyWantsIsCanceled() {
        robot.report("stray", Report.ActionState.RUNNING);

        assertThat(robot.sent).containsExactly("cancel stray");
    }

    @Test
    void aClosedLinkStaysClosedForALateCancel() {
        RobotAction action = running("a");
        robot.session.close();
        ledger.cancel(action);
        robot.run(5000);

        assertThat(robot.session.isOnline()).isFalse();
        assertThat(robot.sent).containsExactly("start a");
    }

    @Test
    void afterAReleaseNoStartLeavesWhileTheReleasedOneMayStillArrive() {
        ledger.cancel(robot.add("a"));
        robot.run(2000);
        ledger.release(List.of("a"));
        robot.add("b");

        robot.run(5900);
        assertThat(robot.sent).doesNotContain("start b");
        robot.run(200);
        assertThat(robot.sent).endsWith("start b");
    }

    @Test
    void aReleasedStartThatArrivesAfterAllIsCanceledBeforeTheNext() {
        ledger.cancel(robot.add("a"));
        ledger.release(List.of("a"));
        robot.add("b");
        robot.run(3000);

        robot.report("a", Report.ActionState.RUNNING);
        robot.run(6000);
        assertThat(robot.sent).endsWith("cancel a").doesNotContain("start b");
        robot.report("a", Report.ActionState.CANCELED);
        assertThat(robot.sent).endsWith("start b");
    }

    @Test
    void theReleaseOfAnAcceptedActionDelaysNothing() {
        ledger.cancel(running("a"));
        robot.add("b");

        ledger.release(List.of("a"));
        robot.run(1);

        assertThat(robot.sent).containsExactly("start a", "cancel a", "start b");
    }
}
