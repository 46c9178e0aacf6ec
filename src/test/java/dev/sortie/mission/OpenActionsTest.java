package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TestRun;
import dev.sortie.engine.Ticker;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.action.ActionIds;
import dev.sortie.mission.action.ActionOwner;
import dev.sortie.mission.action.MissionClaims;
import dev.sortie.mission.action.OpenActions;
import dev.sortie.mission.action.ServiceCalls;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.robot.session.StubRobot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OpenActionsTest implements ActionOwner {
    private final LoopFixture fixture = new LoopFixture();
    private final StubRobot robot = new StubRobot(fixture.time, fixture.loop);
    private final LoopFixture.ManualCheckpoints checkpoints = new LoopFixture.ManualCheckpoints();
    private final List<Boolean> results = new ArrayList<>();
    private OpenActions actions;
    private TreeState tree;

    private void tick(String nodes) {
        Program program = new TestRun(nodes).program;
        MissionReporter reporter = fixture.reporter(checkpoints);
        actions = new OpenActions(
                new ActionIds("m", null), fixture.loop, robot.session.actions(), checkpoints, reporter, this);
        tree = new TreeState(program, actions, true);
        new Ticker().tick(tree, 0);
    }

    private void commit() {
        checkpoints.stored = checkpoints.requested;
        actions.sendWaitingStarts();
        robot.run(1);
    }

    private void pauseADrive() {
        tick("<Drive/>");
        commit();
        robot.answer(Answer.ACCEPTED);
        actions.suspend();
        robot.run(1);
    }

    @Test
    void aStartWaitsForItsCheckpoint() {
        tick("<Drive/>");
        actions.sendWaitingStarts();
        robot.run(1000);
        assertThat(robot.sent).isEmpty();

        commit();
        assertThat(robot.sent).containsExactly("start m-1");
    }

    @Test
    void aSuspendedActionIsStartedAgainUnderANewId() {
        pauseADrive();
        robot.report("m-1", Report.ActionState.CANCELED);
        actions.restartSuspended();
        commit();

        assertThat(robot.sent).containsExactly("start m-1", "cancel m-1", "start m-1-2");
        assertThat(results).isEmpty();
    }

    @Test
    void anActionThatFinishedBeforeThePauseReachedItIsNotRepeated() {
        pauseADrive();
        robot.report("m-1", Report.ActionState.SUCCEEDED);
        actions.restartSuspended();

        assertThat(results).containsExactly(true);
        assertThat(actions.attempts().isEmpty()).isTrue();
    }

    @Test
    void aQuestionStaysOpenThroughAPauseAndNeverReachesTheRobot() {
        tick("<AskOperator question='Go?' options='yes;no'/>");
        commit();
        actions.suspend();
        assertThatThrownBy(() -> actions.answer("m-1", "maybe")).hasMessageContaining("not one of the options");
        actions.answer("m-1", "yes");

        assertThat(results).containsExactly(true);
        assertThat(robot.sent).isEmpty();
    }

    @Override
    public TreeState tree() {
        return tree;
    }

    @Override
    public boolean isTreeUpToDate() {
        return true;
    }

    @Override
    public void finished(RemoteAction node, long run, boolean success, Map<String, Object> outputs, String message) {
        results.add(success);
    }

    @Override
    public ServiceCalls serviceCalls() {
        throw new AssertionError("a call");
    }

    @Override
    public boolean isTreeRunning() {
        return true;
    }

    @Override
    public boolean isClosing() {
        return false;
    }

    @Override
    public boolean isCanceled() {
        return false;
    }

    @Override
    public boolean robotRepeats(String type) {
        return true;
    }

    @Override
    public void startSent() {}

    @Override
    public void actionsChanged() {}

    @Override
    public void stopUnexplained(RemoteAction node, boolean canceled) {
        throw new AssertionError("unexplained");
    }

    @Override
    public void cancelOverdue(RemoteAction node) {
        throw new AssertionError("overdue");
    }

    @Override
    public MissionClaims claims() {
        throw new UnsupportedOperationException();
    }
}
