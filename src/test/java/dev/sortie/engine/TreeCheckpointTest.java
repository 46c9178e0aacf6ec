package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class TreeCheckpointTest {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final String TREE = """
            <Sequence>
              <RunOnce><SubTree ID="Part" bay="7"/></RunOnce>
              <Timeout msec="500"><Drive result="{at}"/></Timeout>
              <Lift/>
            </Sequence>
            <BehaviorTree ID="Part"><Script code="own := bay + robot.battery"/></BehaviorTree>""";

    /** Written by the first release. Every later one must read it. */
    private static final String STORED = """
            {"size":7,"time":40,"runs":1,"wantsTick":false,"culprit":0,"blamedParent":0,"nodes":[
            {"id":1,"type":"Sequence","status":"RUNNING","words":{"child":1},"counts":{"running":1}},
            {"id":2,"type":"RunOnce","status":"SUCCESS","words":{"result":"SUCCESS"},"counts":{"success":1}},
            {"id":3,"type":"Part","last":"SUCCESS","counts":{"success":1}},
            {"id":4,"type":"Script","last":"SUCCESS","counts":{"success":1}},
            {"id":5,"type":"Timeout","status":"RUNNING","words":{"deadline":540},"counts":{"running":1}},
            {"id":6,"type":"Drive","status":"RUNNING","words":{"outcome":"SUCCESS","run":1},
            "cells":{"output result":{"x":1.5}},"counts":{"running":1},"message":"arrived"}],
            "entries":[{"subtree":3,"key":"own","version":1,"value":57}],
            "telemetry":[{"key":"battery","version":1,"value":50}]}""".replace("\n", "");

    @Test
    void holdsWhatChangedByName() {
        TestRun run = new TestRun(TREE);
        run.state.setTelemetry("battery", 50.0);
        run.tickAt(40);
        run.finish(6, true, "{'result': {'x': 1.5}}", "arrived");
        assertThat(JSON.readTree(JSON.writeValueAsString(TreeCheckpoint.of(run.state))))
                .isEqualTo(JSON.readTree(STORED));
    }

    @Test
    void aStoredMissionTakesItsResultAndGoesOn() {
        TestRun run = restore(new TestRun(TREE), STORED);
        run.tickAt(50);
        assertThat(run.sent()).containsExactly("start Lift");
        assertThat(run.state.blackboard()).isEqualTo(Map.of("at", Map.of("x", 1.5)));
        assertThat(run.state.runs()).isEqualTo(2);
    }

    @Test
    void valuesComeBackExactly() {
        TestRun run = new TestRun("<AlwaysSuccess/>").write("""
                {'id': 9007199254740993, 'huge': 123456789012345678901234567890, 'zero': -0.0, 'third': 0.30000000000000004,
                 'far': 1e300, 'flag': true, 'digits': '7', 'list': [1, null, {'b': 2.5, 'a': null}], 'gone': 1}""");
        run.write("{'gone': null}");
        TreeState before = run.state;
        TreeState after = restore(run, JSON.writeValueAsString(TreeCheckpoint.of(before))).state;
        before.forEachEntry((name, slot) -> {
            assertThat(after.read(name)).as(name.key()).isEqualTo(before.read(name));
            assertThat(after.board().version(slot)).isEqualTo(before.board().version(slot));
        });
        assertThat(after.blackboard()).hasSize(8);
    }

    @Test
    void aCopyIsUntouchedByLaterTicks() {
        TestRun run = new TestRun("<ReactiveSequence><Script code='n += 1'/><Drive/></ReactiveSequence>")
                .write("{'n': 0, 'extra': 1}");
        run.tick();
        TreeState copy = run.state.copy();
        TreeCheckpoint expected = TreeCheckpoint.of(run.state);
        run.write("{'more': 1}").finish(3, false, "{}", "stuck");
        run.tick();
        assertThat(TreeCheckpoint.of(copy)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "size":7           | "size":8           | it has 8 nodes and the tree 7
            "id":5             | "id":9             | there is no node 9
            "type":"Drive"     | "type":"Lift"      | node 6 is Drive and was Lift
            "child"            | "place"            | node 1 keeps nothing named 'place'
            "child":1          | "child":1.5        | 'child' is not a whole number
            "result":"SUCCESS" | "result":2         | no status 2
            "subtree":3        | "subtree":2        | node 2 is no subtree
            "key":"battery"    | "key":"heat"       | no telemetry 'heat'
            "entries"          | "others"           | 'entries' is missing
            "success":1        | "success":-1       | count 'success' of -1
            """)
    void oneThatDoesNotFitIsRefusedWithTheReason(String part, String damaged, String reason) {
        assertThatThrownBy(() -> restore(new TestRun(TREE), STORED.replace(part, damaged)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason);
    }

    private static TestRun restore(TestRun run, String json) {
        run.state = JSON.readValue(json, TreeCheckpoint.class).restore(run.program, run.commands, true);
        return run;
    }
}
