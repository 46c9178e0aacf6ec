package dev.sortie.robot.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.executor.Loop;
import dev.sortie.executor.ManualTime;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotSpec;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The session follows what an adapter states about its robots. */
class AdapterTraitsTest {
    private final ManualTime time = new ManualTime();
    private final StubRobot robot = new StubRobot(time, new Loop(time)) {
        @Override
        public Duration silence(RobotSpec spec) {
            return Duration.ofSeconds(35);
        }

        @Override
        public Duration cancelTime(RobotSpec spec, Duration usual) {
            return usual.multipliedBy(2);
        }

        @Override
        public int concurrency(RobotSpec spec) {
            return 1;
        }

        @Override
        public boolean remembersStarts(RobotSpec spec) {
            return false;
        }

        @Override
        public void proceed(String actionId) {
            sent.add("proceed " + actionId);
        }

        @Override
        public void heartbeat() {}
    };
    private final ActionLedger ledger = robot.session.actions();

    @Test
    void theLinkOutlastsTheStatedSilenceWhichDerivedTelemetryDoesNotBreak() {
        robot.run(34_000);
        robot.listener().derived(Map.of("age", 34));
        robot.run(1);
        assertThat(robot.session.telemetry()).containsEntry("age", 34.0);
        robot.run(1005);
        assertThat(robot.session.linkProblem()).isEqualTo("the robot sent nothing for 35 s");
    }

    @Test
    void aCancelMayTakeTheStatedTime() {
        RobotAction action = robot.add("a");
        robot.answer(Answer.ACCEPTED);
        ledger.cancel(action);
        robot.run(19_000);
        assertThat(ledger.isBlocked()).isFalse();
        robot.run(2000);
        assertThat(ledger.isBlocked()).isTrue();
    }

    @Test
    void anActionBeyondTheStatedConcurrencyWaits() {
        robot.add("a");
        robot.answer(Answer.ACCEPTED);
        robot.add("b");
        assertThat(robot.sent).containsExactly("start a");
        robot.report("a", Report.ActionState.SUCCEEDED);
        assertThat(robot.sent).containsExactly("start a", "start b");
    }

    @Test
    void aStartThatMayHaveArrivedIsNotSentOverTheNextConnection() {
        RobotAction action = robot.add("a");
        robot.goOffline();
        robot.comeBackEmpty();
        assertThat(robot.sent).containsOnlyOnce("start a").endsWith("cancel a");
        assertThat(action.failure()).contains("outcome unknown");
    }

    @Test
    void aStartThatWasOnlyPutOffIsSentOverTheNextConnection() {
        robot.add("a");
        robot.answer(Answer.retry("it is in manual mode"));
        robot.goOffline();
        robot.comeBackEmpty();
        assertThat(robot.sent).containsExactly("start a", "start a");
    }

    @Test
    void onlyAnActionThatIsStillWantedProceedsAfterAReconnect() {
        RobotAction action = robot.add("a");
        robot.answer(Answer.ACCEPTED);
        robot.goOffline();
        robot.comeBackRunning("a");
        robot.goOffline();
        ledger.cancel(action);
        robot.comeBackRunning("a");
        assertThat(robot.sent).containsExactly("start a", "proceed a", "cancel a");
    }
}
