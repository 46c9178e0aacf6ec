package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HaltingTest {
    @Test
    void aFailingOnHaltedSparesNoOtherNode() {
        TestRun run = new TestRun("""
                <Parallel _onHalted="order := order .. 'P'">
                  <Drive _onHalted="x := missing"/>
                  <Sequence _onHalted="order := order .. 'S'"><Lift _onHalted="order := 'L'"/></Sequence>
                </Parallel>""");
        run.tick();
        run.sent();
        run.state.haltAll();
        assertThat(run.sent()).containsExactly("halt Drive", "halt Lift");
        assertThat(run.state.blackboard()).isEqualTo(Map.of("order", "LSP"));
        assertThat(run.state.message(2)).contains("'missing' is not set");
        assertNothingRuns(run);
    }

    @Test
    void anErrorHaltsWhatTheSameTickStarted() {
        TestRun run = new TestRun(
                "<Parallel><Inverter><Drive/></Inverter><Script name='Bad' code='x := missing'/></Parallel>");
        assertThatThrownBy(run::tick)
                .isInstanceOfSatisfying(
                        TickError.class,
                        e -> assertThat(Failure.of(run.program, e).message()).contains("Bad", "'missing' is not set"));
        assertThat(run.sent()).containsExactly("start Drive", "halt Drive");
        assertNothingRuns(run);
    }

    @Test
    void aHandlerThatFailsOnAHaltRunsOnceAndIsHaltedToo() {
        TestRun run = new TestRun("""
                <Parallel>
                  <Sleep msec="5" _onHalted="x := missing"/>
                  <TryCatch catch_on_halt="true">
                    <Drive/>
                    <Parallel><Lift/><Script code="x := missing"/></Parallel>
                  </TryCatch>
                </Parallel>""");
        run.tick();
        run.state.haltAll();
        assertThat(run.sent()).containsExactly("start Drive", "halt Drive", "start Lift", "halt Lift");
        assertNothingRuns(run);
    }

    @Test
    void aPlugInThatThrowsAnErrorStopsTheRobot() {
        class Broken extends Decorator {
            Broken(NodeContext context) {
                super(context);
            }

            @Override
            protected int tick(TreeState state) {
                tickChild(state);
                throw new AssertionError("in tick");
            }

            @Override
            protected void halt(TreeState state) {
                throw new IllegalStateException("in halt");
            }
        }
        TestRun run = new TestRun(
                "<Broken><Drive/></Broken>", NodeType.of(NodeModel.of("Broken", NodeKind.DECORATOR, ""), Broken::new));
        assertThatThrownBy(run::tick).isInstanceOf(TickError.class).hasMessageContaining("in tick");
        assertThat(run.sent()).containsExactly("start Drive", "halt Drive");
        assertNothingRuns(run);
    }

    @Test
    void anOuterTimeoutThatIsDueFirstHaltsTheInnerOne() {
        TestRun run = new TestRun(
                "<Timeout msec='20'><ForceSuccess><Timeout msec='25'><Drive/></Timeout></ForceSuccess></Timeout>");
        run.tickAt(0);
        assertThat(run.tickAt(30)).isEqualTo("FAILURE");
        assertThat(run.sent()).containsExactly("start Drive", "halt Drive");
        assertThat(run.state.culprit()).isEqualTo(1);
    }

    private static void assertNothingRuns(TestRun run) {
        assertThat(IntStream.rangeClosed(1, run.program.size()).map(run.state::status))
                .doesNotContain(RUNNING);
    }
}
