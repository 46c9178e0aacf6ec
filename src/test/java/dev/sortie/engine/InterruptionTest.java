package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.simulation.ConformanceCase;
import dev.sortie.testing.Client;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The nodes that deal with interruptions, tick by tick. Lift is the clean-up, and its label tells which. */
class InterruptionTest {
    private static final String WORK = "<Finally><Drive goal='a'/><Lift label='a'/></Finally>";

    private TestRun run;

    private void start(String nodes) {
        run = new TestRun(nodes);
        run.state.setTelemetry("Clear", true);
        run.tick();
        run.sent();
    }

    /** Ends the one action that runs, and ticks. */
    private String finish(boolean success) {
        int[] running = IntStream.rangeClosed(1, run.program.size())
                .filter(id -> run.program.node(id) instanceof RemoteAction action && action.awaitedRun(run.state) != 0)
                .toArray();
        assertThat(running).hasSize(1);
        run.finish(running[0], success, "{}", "");
        return run.tick();
    }

    @ParameterizedTest
    @CsvSource({"true, true, SUCCESS", "false, true, FAILURE", "true, false, FAILURE"})
    void theResultIsTheWorksUnlessTheCleanupFails(boolean work, boolean cleanup, String result) {
        start(WORK);
        assertThat(finish(work)).isEqualTo("RUNNING");
        assertThat(run.sent()).containsExactly("start Lift {label=a}");

        assertThat(finish(cleanup)).isEqualTo(result);
    }

    @Test
    void aFailureIsBlamedOnTheWorkWhateverFailsHarmlesslyInTheCleanup() {
        start("<Finally><Drive/><Fallback><AlwaysFailure/><Lift/></Fallback></Finally>");
        finish(false);
        finish(true);

        assertThat(run.program.path(run.state.culprit())).isEqualTo("Drive::2");
    }

    @Test
    void aWorkThatIsSkippedHasNotBegun() {
        assertThat(new TestRun("<Finally><Drive _skipIf='true'/><Lift/></Finally>").tick())
                .isEqualTo("SKIPPED");
    }

    @Test
    void theBranchThatHaltsAWorkStartsAfterItsCleanupsInnermostFirst() {
        start("<ReactiveFallback><ReactiveSequence><Inverter><Clear/></Inverter><Drive goal='away'/></ReactiveSequence>"
                + "<Finally>" + WORK + "<Lift label='outer'/></Finally></ReactiveFallback>");
        run.state.setTelemetry("Clear", false);
        run.tick();
        assertThat(run.sent()).containsExactly("halt Drive", "start Lift {label=a}");
        assertThat(run.settles()).isTrue();

        finish(true);
        assertThat(run.sent()).containsExactly("start Lift {label=outer}");
        finish(true);
        assertThat(run.sent()).containsExactly("start Drive {goal=away}");
    }

    @Test
    void theRootsResultWaitsForACleanupWhoseOwnGuardStaysAwake() {
        start(
                "<ReactiveSequence><Clear/><Finally><Drive/><ReactiveSequence><Above level='10'/><Lift/></ReactiveSequence></Finally></ReactiveSequence>");
        run.state.setTelemetry("battery", 50.0);
        run.state.setTelemetry("Clear", false);
        assertThat(run.settles()).isTrue();
        assertThat(run.sent()).containsExactly("halt Drive", "start Lift");

        run.state.setTelemetry("battery", 5.0);
        assertThat(run.state.isSettled()).isFalse();
        assertThat(run.tick()).isEqualTo("FAILURE");
        assertThat(run.sent()).containsExactly("halt Lift");
        assertThat(run.program.path(run.state.culprit())).isEqualTo("Clear::2");
    }

    @Test
    void aCleanupThatIsUnderWayOutlastsAHaltAndACheckpoint() {
        start(WORK);
        finish(true);
        run.sent();
        run.state.haltAll();
        run.state = TreeCheckpoint.of(run.state).restore(run.program, run.commands, true);
        assertThat(run.state.isOver()).isFalse();

        finish(true);
        assertThat(run.sent()).isEmpty();
        assertThat(run.state.isOver()).isTrue();
    }

    @Test
    void anErrorInTheWorkIsCleanedUpAfterAndOneInACleanupSparesTheOthers() {
        start(
                "<Finally><Finally><Sequence><Drive/><Script code='x := missing'/></Sequence><Script code='y := missing'/></Finally><Lift/></Finally>");
        assertThatThrownBy(() -> finish(true)).isInstanceOf(TickError.class);
        assertThatThrownBy(run::tick).isInstanceOf(TickError.class);
        run.tick();

        assertThat(run.sent()).containsExactly("start Lift");
        assertThat(run.state.interruptionState().failedCleanups()).isEqualTo(1);
    }

    @Test
    void aCancelWaitsForOneUninterruptibleAndNotForTheNext() {
        start(
                "<Repeat num_cycles='-1'><Uninterruptible><Sequence><Drive/><Lift/></Sequence></Uninterruptible></Repeat>");
        run.state.interrupt(Interruption.CANCEL);
        finish(true);
        finish(true);

        assertThat(run.sent()).containsExactly("start Lift");
        assertThat(run.state.isOver()).isTrue();
    }

    @Test
    void aPreemptionThatWaitsForAGrantLetsAnUninterruptibleInsideItBegin() {
        start(
                "<Sequence><WithResource name='lift'><Sequence><Drive/><Uninterruptible><Lift/></Uninterruptible></Sequence></WithResource>"
                        + "<Uninterruptible><Drive/></Uninterruptible></Sequence>");
        finish(true);
        run.sent();
        run.state.interrupt(Interruption.PREEMPT);

        finish(true);
        assertThat(run.sent()).containsExactly("start Lift");
        assertThat(run.state.hasGivenWay()).isFalse();
        finish(true);
        assertThat(run.sent()).isEmpty();
        assertThat(run.state.hasGivenWay()).isTrue();
    }

    @Test
    void aPreemptedRetryRunsNoCleanupInsideAResourceThatItHasYetToBeGranted() {
        start("<Parallel><Restartable><Lift/></Restartable><WithResource name='lift'><Restartable>" + WORK
                + "</Restartable></WithResource></Parallel>");
        run.finish(4, true, "{}", "");
        run.tick();
        TreeCheckpoint before = TreeCheckpoint.of(run.state);
        run.state = RetryPoint.of(run.program, before, 3, before).restore(run.program, run.commands, true);
        run.tick();
        run.sent();

        run.state.interrupt(Interruption.PREEMPT);
        run.tick();

        assertThat(run.sent()).containsExactly("halt Lift");
        assertThat(run.state.hasGivenWay()).isTrue();
    }

    @Test
    void aForcedCancelWaitsForNothingAndCleansNothingUp() {
        start("<Uninterruptible>" + WORK + "</Uninterruptible>");
        run.state.interrupt(Interruption.FORCE);

        assertThat(run.sent()).containsExactly("halt Drive");
        assertThat(run.state.isOver()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <Restartable><Sequence><AlwaysSuccess/><Restartable><Drive/></Restartable></Sequence></Restartable> | RESTARTING
            <Parallel><Restartable><Drive/></Restartable><Sleep msec="99"/></Parallel>                          | RESTARTING
            <Parallel><Restartable><Drive/></Restartable><Lift/></Parallel>                                     | SUSPENDED
            <Sequence><Drive/><Restartable><Lift/></Restartable></Sequence>                                     | SUSPENDED
            <Restartable><Drive repeatable="false"/></Restartable>                                              | SUSPENDED
            """)
    void aPreemptionRestartsTheTreeOnlyIfAllThatMovesTheRobotStartsOver(String nodes, Interruptions.Mode mode) {
        start(nodes);
        run.state.interrupt(Interruption.PREEMPT);

        assertThat(run.state.interruptionState().mode()).isEqualTo(mode);
    }

    @Test
    void anotherValueRestartsTheChildAndTheSameValueDoesNot() {
        run = new TestRun("<RestartOnChange entry='{to}'><Drive goal='{to}'/></RestartOnChange>")
                .write("{'to': {'x': 1}}");
        run.tick();
        run.write("{'to': {'x': 1.0}}").tick();
        run.write("{'to': {'x': 2}}").tick();

        assertThat(run.sent()).containsExactly("start Drive {goal={x=1}}", "halt Drive", "start Drive {goal={x=2}}");
    }

    @Test
    void aPluginsNodeOrARobotsLeafOfTheSameNameGoesFirst() {
        NodeType own = NodeType.of(
                NodeModel.of("Finally", NodeKind.ACTION, ""), context -> new FixedResult(context, Status.FAILURE));
        assertThat(new TestRun("<Finally/>", own).tick()).isEqualTo("FAILURE");

        Target robot = new Target(
                Target.Mode.REAL_ROBOT, Map.of("Restartable", NodeModel.of("Restartable", NodeKind.ACTION, "")));
        assertThat(ConformanceCase.PROGRAMS
                        .check(Sources.of(Client.tree("<Restartable/>")), robot)
                        .require()
                        .robotLeaves())
                .containsOnlyKeys("Restartable");
    }

    @ParameterizedTest
    @CsvSource({
        "<Lift/>, true",
        "<ReactiveSequence><Clear/><Lift/></ReactiveSequence>, false",
        "<AlwaysSuccess/>, false"
    })
    void aCleanupThatIgnoresASafetyConditionIsWarnedOf(String cleanup, boolean warned) {
        String xml = Client.tree("<ReactiveSequence><Clear _safety='true'/><Finally><Drive/>" + cleanup
                + "</Finally></ReactiveSequence>");

        assertThat(ConformanceCase.PROGRAMS.check(Sources.of(xml), Target.VALIDATION).diagnostics().stream()
                        .anyMatch(found -> found.code().equals("cleanup-unguarded")))
                .isEqualTo(warned);
    }

    @Test
    void aStartThatWasHeldBackAndHaltedLeavesNoInputsToTheNext() {
        start("<ForEach items='a;b' item='{to}'><Parallel success_count='1'>"
                + "<Finally><Sleep msec='999'/><AlwaysSuccess/></Finally>"
                + "<Sequence><Sleep msec='10' _skipIf=\"to == 'b'\"/><Drive goal='{to}'/></Sequence>"
                + "<Sleep msec='10'/></Parallel></ForEach>");
        run.tickAt(10);
        run.tick();

        assertThat(run.sent()).containsExactly("start Drive {goal=b}");
    }
}
