package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.script.Reference;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SkippingTest {
    private final AtomicInteger evaluations = new AtomicInteger();

    @Test
    void aWaitingMissionWakesOnlyForWhatItRead() {
        TestRun run = new TestRun("""
                <Sequence>
                  <ReactiveSequence><Clear/><ScriptCondition code="x > 0"/><Timeout msec="500"><Drive/></Timeout></ReactiveSequence>
                  <Above level="{later}"/>
                </Sequence>""").write("{'x': 1}");
        run.state.setTelemetry("Clear", true);
        assertThat(run.settles()).isTrue();
        assertThat(run.state.nextDeadline()).isEqualTo(500);

        run.write("{'later': 1, 'unknown': 2}").state.setTelemetry("battery", 9.0);
        run.state.setTelemetry("Clear", true);
        assertThat(run.state.isSettled()).isTrue();

        List<Runnable> changes = List.of(
                () -> run.write("{'x': 2}"),
                () -> run.state.setTelemetry("Clear", 1.0),
                () -> run.finish(6, true, "{}", ""));
        for (Runnable change : changes) {
            assertThat(run.settles()).isTrue();
            change.run();
            assertThat(run.state.isSettled()).isFalse();
        }
    }

    @Test
    void aPureConditionKeepsItsAnswerUntilAnEntryThatItReadsIsWritten() {
        TestRun run =
                new TestRun("<ReactiveSequence><Probe/><Drive/></ReactiveSequence>", probe(true)).write("{'x': 1}");
        assertThat(run.settles()).isTrue();
        assertThat(evaluations).hasValue(1);
        assertThat(run.state.counters(2)).isEqualTo(new Counters(3, 3, 0, 0, 0, 2));
        assertThat(run.write("{'x': 0}").tick()).isEqualTo("FAILURE");
    }

    @Test
    void noAnswerIsKeptWithSkippingOff() {
        TestRun run = new TestRun("<ReactiveSequence><Probe/><Drive/></ReactiveSequence>", probe(true));
        run.state = new TreeState(run.program, run.commands, false);
        assertThat(run.write("{'x': 1}").settles()).isFalse();
        assertThat(evaluations).hasValue(3);
    }

    @Test
    void aSafetyConditionIsEvaluatedOnEveryTickAndKeepsItsMissionAwake() {
        TestRun run = new TestRun("""
                <ReactiveSequence><SubTree ID="Guard" _autoremap="true"/><Drive/></ReactiveSequence>
                <BehaviorTree ID="Guard"><Probe _safety="true"/></BehaviorTree>""", probe(true));
        assertThat(run.write("{'x': 1}").settles()).isFalse();
        assertThat(evaluations).hasValue(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Throttle",
                "CachedCondition",
                "RunOnce",
                "SkipUnlessUpdated entry='x'",
                "WaitValueUpdate entry='x'"
            })
    void aSafetyConditionUnderACachingDecoratorIsRefused(String decorator) {
        String tree = "<" + decorator + "><SubTree ID='Guard'/></" + StringUtils.substringBefore(decorator, ' ')
                + "><BehaviorTree ID='Guard'><Clear _safety='true'/></BehaviorTree>";
        assertThatThrownBy(() -> new TestRun(tree))
                .isInstanceOfSatisfying(
                        InvalidTreeException.class,
                        e -> assertThat(e.diagnostics())
                                .extracting(Diagnostic::code)
                                .contains("safety-cached"));
    }

    @Test
    void aPlugInThatIsNotPureIsTickedForAsLongAsTicksReachIt() {
        TestRun reached = new TestRun("<ReactiveSequence><Probe/><Drive/></ReactiveSequence>", probe(false));
        assertThat(reached.write("{'x': 1}").settles()).isFalse();
        assertThat(evaluations).hasValue(3);

        TestRun passed = new TestRun("<Sequence><Probe/><Drive/></Sequence>", probe(false));
        assertThat(passed.write("{'x': 1}").settles()).isTrue();
    }

    @Test
    void writingAnEqualValueIsAChangeOnlyIfANodeWatchesIt() {
        String tree =
                "<ReactiveSequence><Script code='x := 1'/><ForceSuccess><WasEntryUpdated entry='%s'/></ForceSuccess><Drive/></ReactiveSequence>";
        assertThat(new TestRun(tree.formatted("y")).settles()).isTrue();
        assertThat(new TestRun(tree.formatted("x")).settles()).isFalse();
    }

    @Test
    void skippedTicksAreCountedAtTheNodesThatTheyWouldHaveVisited() {
        TestRun run = new TestRun("<Sequence><AlwaysSuccess/><Drive/></Sequence>");
        assertThat(run.settles()).isTrue();
        run.state.countSkippedTicks(5_000_000_000L);
        assertThat(run.state.counters(2).skips()).isZero();
        assertThat(run.state.counters(3).skips()).isEqualTo(5_000_000_000L);
    }

    /** A plug-in's condition that holds while the entry x does. */
    private NodeType probe(boolean pure) {
        class Probe extends Condition {
            private final Reference entry;

            Probe(NodeContext context) {
                super(context, pure);
                entry = context.entry("x");
            }

            @Override
            protected boolean holds(TreeState state) {
                evaluations.incrementAndGet();
                return entry.test(state.board());
            }
        }
        NodeModel model = NodeModel.of("Probe", NodeKind.CONDITION, "");
        return NodeType.of(pure ? model.with(NodeModel.Trait.PURE) : model, Probe::new);
    }
}
