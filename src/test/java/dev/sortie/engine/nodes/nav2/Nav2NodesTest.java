package dev.sortie.engine.nodes.nav2;

import static dev.sortie.tree.Trees.check;
import static dev.sortie.tree.Trees.commands;
import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.findings;
import static dev.sortie.tree.Trees.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.simulation.SimulationResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the conformance cases cannot show: the nodes that read telemetry, and where Sortie halts and Nav2 does not. */
class Nav2NodesTest {
    private static SimulationResult beside(String decorator, String ports, String child, String world) {
        return run(
                file("<PipelineSequence><" + decorator + " " + ports + ">" + child + "</" + decorator
                        + "><Follow/></PipelineSequence>"),
                "{'maxTicks': 60, 'actions': {'Follow': [{'ms': 9999}], 'Plan': [{}], 'Wait': [{'ms': 100}]}, " + world
                        + "}");
    }

    private static String at(int millis, String key, String value) {
        return "{'atMs': " + millis + ", 'key': '" + key + "', 'value': " + value + "}";
    }

    @Test
    void distanceControllerMeasuresFromTheLastSuccess() {
        String poses = String.join(
                ",",
                at(0, "pose", "{'x': 0, 'y': 0}"),
                at(50, "pose", "{'x': 0.9, 'y': 0}"),
                at(100, "pose", "{'pose': {'position': {'x': 0.9, 'y': 0.9}}}"),
                at(150, "pose", "{'x': 1.5, 'y': 0.9}"),
                at(200, "pose", "{'x': 2, 'y': 0.9}"));
        assertThat(commands(beside("DistanceController", "", "<Plan/>", "'telemetry': [" + poses + "]")))
                .isEqualTo("0 Plan, 0 Follow, 10 Plan, 20 Plan");
    }

    @Test
    void distanceControllerFailsAndHaltsWithoutAPose() {
        SimulationResult result = beside(
                "DistanceController",
                "",
                "<Wait/>",
                "'telemetry': [" + at(0, "pose", "{'x': 0, 'y': 0}") + "," + at(20, "pose", "null") + "]");
        assertThat(commands(result)).isEqualTo("0 Wait, 2 halt Wait");
        assertThat(result.failure().message()).contains("no telemetry 'pose'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            0                                  | 10 Plan
            {'linear': {'x': 0.15, 'y': 0.2}}  | 10 Plan, 29 Plan, 48 Plan
            null                               | 10 Plan, 20 Plan, 30 Plan, 40 Plan, 50 Plan
            """)
    void speedControllerScalesItsRate(String speed, String later) {
        assertThat(commands(beside(
                        "SpeedController",
                        "min_rate='1' max_rate='10'",
                        "<Plan/>",
                        "'telemetry': [" + at(0, "speed", speed) + "]")))
                .isEqualTo("0 Plan, 0 Follow, " + later);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GoalUpdatedController", "SpeedController"})
    void onlyAnotherGoalCounts(String decorator) {
        String writes =
                String.join(",", at(50, "goal", "{'x': 1}"), at(100, "goal", "{'x': 2}"), at(200, "goals", "[1]"));
        assertThat(commands(beside(
                        decorator, "", "<Plan/>", "'blackboard': {'goal': {'x': 1}}, 'writes': [" + writes + "]")))
                .isEqualTo("0 Plan, 0 Follow, 10 Plan, 20 Plan");
    }

    private static Object updatedGoal(String goal, String updates) {
        return beside(
                        "GoalUpdater",
                        "input_goal='{goal}' output_goal='{out}'",
                        "<AlwaysSuccess/>",
                        "'blackboard': {'goal': " + goal + "}, 'telemetry': [" + updates + "]")
                .blackboard()
                .get("out");
    }

    @Test
    void goalUpdaterIgnoresAnUpdateFromBeforeTheGoal() {
        assertThat(updatedGoal("'a'", at(0, "goal_update", "'stale'"))).isEqualTo("a");
        assertThat(updatedGoal("'a'", at(30, "goal_update", "'b'"))).isEqualTo("b");
        String stamped = "{'name': '%s', 'header': {'stamp': {'sec': %d}}}";
        assertThat(updatedGoal(stamped.formatted("first", 5), at(30, "goal_update", stamped.formatted("older", 4)))
                        .toString())
                .contains("first");
        assertThat(updatedGoal(stamped.formatted("first", 5), at(0, "goal_update", stamped.formatted("newer", 6)))
                        .toString())
                .contains("newer");
    }

    @Test
    void pathLongerOnApproachWaitsUntilTheDetourIsGone() {
        String direct = "{'poses': [{'x': 0, 'y': 0}, {'x': 1, 'y': 0}]}";
        String detour = "{'poses': [{'x': 0, 'y': 0}, {'x': 0, 'y': 5}, {'x': 1, 'y': 0}]}";
        String start = "'blackboard': {'path': " + direct + "}, 'writes': [" + at(20, "path", detour);
        assertThat(commands(beside("PathLongerOnApproach", "path='{path}'", "<Wait/>", start + "]")))
                .isEqualTo("0 Follow, 2 Wait");
        assertThat(commands(beside(
                        "PathLongerOnApproach",
                        "path='{path}'",
                        "<Wait/>",
                        start + "," + at(50, "path", direct) + "]")))
                .isEqualTo("0 Follow, 2 Wait, 5 halt Wait");
        assertThat(commands(beside("PathLongerOnApproach", "path='{path}' prox_len='0.5'", "<Wait/>", start + "]")))
                .isEqualTo("0 Follow");
    }

    @Test
    void persistentSequenceHaltsTheChildThatItsPlaceLeft() {
        SimulationResult result = run(
                file("<PersistentSequence current_child_idx='{at}'><A/><B/></PersistentSequence>"),
                "{'blackboard': {'at': 0}, 'actions': {'A': [{'ms': 99}]}, 'writes': [" + at(20, "at", "1") + "]}");
        assertThat(commands(result)).isEqualTo("0 A, 2 halt A, 2 B");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RateController",
                "DistanceController",
                "SpeedController",
                "GoalUpdatedController",
                "SingleTrigger"
            })
    void aSafetyConditionMayNotBeRateLimited(String decorator) {
        assertThat(findings(
                        check(file("<" + decorator + "><Condition ID='Safe' _safety='true'/></" + decorator + ">"))))
                .containsExactly("safety-cached tree.xml:1");
    }
}
