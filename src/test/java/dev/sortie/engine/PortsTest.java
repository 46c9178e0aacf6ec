package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.tree.InvalidTreeException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortsTest {
    @Test
    void aDeclaredTypeConvertsLiteralsAndEntriesAlike() {
        TestRun literals = new TestRun("<Lift height='1.5' tries='HIGH' gently='True' label='7' stops='1;2'/>");
        TestRun entries = new TestRun("<Lift height='{h}' tries='{t}' gently='{g}' label='{l}' stops='{s}'/>")
                .write("{'h': '1.5', 't': 'HIGH', 'g': 1, 'l': 7, 's': ['1', 2]}");
        for (TestRun run : List.of(literals, entries)) {
            run.tick();
            assertThat(run.sent())
                    .containsExactly("start Lift {gently=true, height=1.5, label=7, stops=[1, 2], tries=3}");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tries  | {'x': 1.5}     | 1.5 is not a whole number
            tries  | {'x': -1}      | -1 is not a whole number of zero or more
            height | {'x': 'tall'}  | 'tall' is not a number
            gently | {'x': 2}       | 2 is not true or false
            label  | {'x': [1]}     | a list is not text
            height | {}             | the entry 'x' is not set
            """)
    void anActionWithABadInputFailsWithoutBeingSent(String port, String entries, String reason) {
        TestRun run = new TestRun("<Lift " + port + "='{x}'/>").write(entries);
        assertThat(run.tick()).isEqualTo("FAILURE");
        assertThat(run.sent()).isEmpty();
        assertThat(run.state.message(1)).contains("not sent", "'" + port + "'", reason);
    }

    @Test
    void fieldsTelemetryJsonAndLargeIdsReachTheRobotAsTheyAre() {
        TestRun run = new TestRun("""
                <Parallel>
                  <Drive goal="{order.stops.1}"/><Drive goal="{order.id}"/><Drive goal="{robot.pose.x}"/>
                  <Drive goal='json:{"x": 2}'/>
                </Parallel>""").write("{'order': {'id': 9007199254740993, 'stops': ['a', 'b']}}");
        run.state.setTelemetry("pose", Values.parseJson("{\"x\": 0.5}"));
        run.tick();
        assertThat(run.sent())
                .containsExactly(
                        "start Drive {goal=b}",
                        "start Drive {goal=9007199254740993}",
                        "start Drive {goal=0.5}",
                        "start Drive {goal={x=2}}");
    }

    @Test
    void anOutputIsConvertedOrFailsItsAction() {
        TestRun run = new TestRun("<Sequence><Lift load='{first}'/><Lift load='{second}'/></Sequence>");
        run.tick();
        run.finish(2, true, "{'load': '12', 'other': 1}", "");
        run.tick();
        run.finish(3, true, "{'load': 'heavy'}", "");
        assertThat(run.tick()).isEqualTo("FAILURE");
        assertThat(run.state.blackboard()).isEqualTo(Map.of("first", 12L));
        assertThat(run.state.message(3)).contains("'load'", "'heavy' is not a whole number");
    }

    @Test
    void aReportForAHaltedRunDoesNotEndTheNext() {
        TestRun run = new TestRun("<Drive result='{at}'/>");
        run.tick();
        run.state.haltAll();
        run.finish(1, true, "{'result': 1}", "");
        assertThat(run.tick()).isEqualTo("RUNNING");
        assertThat(run.state.blackboard()).isEmpty();
    }

    @Test
    void anUndeclaredPortIsAnInputThatTheRobotMayAlsoWrite() {
        TestRun run = new TestRun("<Drive speed='{v}'/>");
        assertThat(run.tick()).isEqualTo("FAILURE");
        assertThat(run.state.message(1)).contains("declare it");
        run.state.haltAll();
        run.write("{'v': 1}").tick();
        run.finish(1, true, "{'speed': 2}", "");
        run.tick();
        assertThat(run.sent()).containsExactly("start Drive {speed=1}");
        assertThat(run.state.blackboard()).isEqualTo(Map.of("v", 2L));
    }

    @Test
    void aScriptFromAnEntryIsCompiledAgainWhenThatChanges() {
        TestRun run = new TestRun("<Script code='{code}'/>");
        run.write("{'code': 'x := 1'}").tick();
        run.write("{'code': 'y := x + HIGH'}").tick();
        assertThat(run.state.blackboard()).containsEntry("x", 1L).containsEntry("y", 4L);
        assertThatThrownBy(run.write("{'code': 'x +'}")::tick)
                .isInstanceOf(TickError.class)
                .hasMessageContaining("expected a value");
    }

    @Test
    void keysFromEntriesWriteAndRemoveButNeverReachTelemetry() {
        TestRun run = new TestRun(
                "<Sequence><SetBlackboard output_key='{new}' value='{v}'/><UnsetBlackboard key='{old}'/></Sequence>");
        run.write("{'new': 'made', 'old': 'v', 'v': [1]}").tick();
        assertThat(run.state.blackboard()).isEqualTo(Map.of("new", "made", "old", "v", "made", List.of(1L)));
        assertThatThrownBy(run.write("{'new': 'robot.battery', 'v': 1}")::tick)
                .hasMessageContaining("cannot be written");
    }

    @Test
    void aWriteIsAllOrNothingAndEntriesAreBounded() {
        TestRun run = new TestRun("<AlwaysSuccess/>");
        assertThatThrownBy(() -> run.write("{'fine': 1, 'robot.battery': 2}")).isInstanceOf(ScriptException.class);
        Map<String, Object> many = IntStream.rangeClosed(0, TreeState.MAX_EXTRA_ENTRIES)
                .boxed()
                .collect(Collectors.toMap(i -> "k" + i, i -> "v"));
        assertThatThrownBy(() -> run.state.write(many)).hasMessageContaining("limit of 10000 entries");
        assertThat(run.state.blackboard()).isEmpty();
    }

    @Test
    void aFieldCanBeReadThoughNoNodeNamesIt() {
        TestRun run = new TestRun("<AlwaysSuccess/>").write("{'order': {'stops': ['a', 'b']}}");
        assertThat(run.state.read(run.program.resolve(1, "order.stops.1"))).isEqualTo("b");
        assertThat(run.state.read(run.program.resolve(1, "order.none"))).isNull();
    }

    @Test
    void aPaletteConditionReadsItsPortsAndTelemetry() {
        TestRun run = new TestRun("<Sequence><Above level='20'/><Above level='{reserve}'/></Sequence>")
                .write("{'reserve': 60}");
        assertThatThrownBy(run::tick).hasMessageContaining("no telemetry 'battery'");
        run.state.setTelemetry("battery", 50.0);
        assertThat(run.tick()).isEqualTo("FAILURE");
        assertThat(run.state.culprit()).isEqualTo(3);
        assertThat(run.write("{'reserve': 40}").tick()).isEqualTo("SUCCESS");
        assertThatThrownBy(() -> new TestRun("<Above/>")).isInstanceOf(InvalidTreeException.class);
    }

    @Test
    void missingTelemetryIsNoPermissionToMove() {
        TestRun run = new TestRun("<Sequence><Inverter><Clear/></Inverter><Drive/></Sequence>");
        assertThatThrownBy(run::tick).isInstanceOf(TickError.class).hasMessageContaining("no telemetry 'Clear'");
        assertThat(run.sent()).isEmpty();
    }

    @Test
    void aSwitchTellsLargeIdsApart() {
        TestRun run = new TestRun("""
                <Switch2 variable="{id}" case_1="9007199254740992" case_2="9007199254740993">
                  <Lift/><Drive/><AlwaysFailure/>
                </Switch2>""").write("{'id': 9007199254740993}");
        run.tick();
        assertThat(run.sent()).containsExactly("start Drive");
    }
}
