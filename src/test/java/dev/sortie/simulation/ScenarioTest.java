package dev.sortie.simulation;

import static dev.sortie.tree.Trees.commands;
import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Refusal;
import dev.sortie.tree.Diagnostic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScenarioTest {
    private static final String DELIVERY = file("<Finally><Restartable><Sequence><Drive/><Uninterruptible><Pick/>"
            + "</Uninterruptible><Drive name='home'/></Sequence></Restartable><Stow/></Finally>");
    private static final String SLOW =
            "'actions': {'Drive': [{'ms': 100}], 'Pick': [{'ms': 100}], 'Stow': [{'ms': 50}]}";

    @ParameterizedTest
    @ValueSource(strings = {"", "<TreeNodesModel><Condition ID='IsLoaded'/></TreeNodesModel>"})
    void aConditionReadsTheTelemetryOfItsName(String palette) {
        SimulationResult result = run(
                file("<Sequence><IsLoaded/><DriveTo/></Sequence>", palette),
                "{'telemetry': [{'key': 'IsLoaded', 'value': false}]}");
        assertThat(result.status()).isEqualTo("FAILURE");
        assertThat(result.commands()).isEmpty();
        assertThat(result.unscripted()).isEmpty();
    }

    @Test
    void aPalettesScriptIsEvaluatedIfItsInputsAreKnown() {
        String tree = file(
                "<Fallback><IsEmpty/><Big size='1'/></Fallback>",
                "<TreeNodesModel><Condition ID='IsEmpty' script='!robot.IsLoaded'/><Condition ID='Big' script='size > 5'>"
                        + "<input_port name='size' type='int'/></Condition></TreeNodesModel>");
        assertThat(run(tree, "{'conditions': {'IsLoaded': [{'value': true}]}}").status())
                .isEqualTo("FAILURE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'actions': {'Driveto': [{}]}}                           | 'Driveto', which the tree does not have. Did you mean 'DriveTo'?
            {'actions': {'Navigate': [{}]}}                          | There are: DriveTo, IsLoaded, to the bay.
            {'actions': {'to the bey': [{}]}}                        | Did you mean 'to the bay'?
            {'actions': {'Sleep': [{}]}}                             | built in
            {'conditions': {'IsLoded': [{'value': true}]}}           | Did you mean 'IsLoaded'?
            {'telemetry': [{'key': 'isLoaded', 'value': false}]}     | reads no telemetry 'isLoaded'. Did you mean 'IsLoaded'?
            {'actions': {'DriveTo': [{'outputs': {'distanse': 1}}]}} | Did you mean 'distance'?
            """)
    void aMisspeltNameIsRefused(String scenario, String message) {
        String tree =
                file("<Sequence><IsLoaded/><DriveTo name='to the bay' distance='{d}'/><Sleep msec='1'/></Sequence>");
        assertThatThrownBy(() -> run(tree, scenario))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void aScenarioMayHoldMoreThanOneTreeUses() {
        String tree = file("<Go/>", "<TreeNodesModel><Action ID='Dock'/></TreeNodesModel>");
        String scenario =
                "{'actions': {'Dock': [{}], 'Go': [{'outputs': {'x': 1}}]}, 'telemetry': [{'key': 'battery'}]}";
        assertThat(run(tree, scenario).status()).isEqualTo("SUCCESS");
        assertThat(run(tree, "{'actions': {'Go': [{}], 'Fly': [{}]}}").diagnostics())
                .extracting(Diagnostic::code)
                .containsExactly("unused-script");
    }

    @Test
    void aNodesNameGoesBeforeItsType() {
        String tree =
                file("<Sequence><Scan/><Scan name='again' code='{code}'/><Ready/><Never _skipIf='true'/></Sequence>");
        SimulationResult named = run(tree, "{'actions': {'again': [{'ms': 20, 'outputs': {'code': 7}}]}}");
        assertThat(named.blackboard()).containsEntry("code", 7L);
        assertThat(named.unscripted())
                .extracting(SimulationResult.NodePlace::node)
                .containsExactly("Scan::2", "Ready::4");
        assertThat(named.diagnostics())
                .extracting(Diagnostic::node)
                .contains("Scan", "Ready")
                .doesNotContain("again");
        assertThat(commands(run(
                        tree, "{'actions': {'Scan': [{'ms': 10}], 'again': [{'ms': 30, 'outputs': {'code': 7}}]}}")))
                .isEqualTo("0 Scan, 1 Scan, 4 Ready");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'cancelAtMs': 150                                                                | CANCELED | 0 Drive, 10 Pick, 20 Stow
            'operator': [{'atMs': 150, 'command': 'force-cancel'}]                           | CANCELED | 0 Drive, 10 Pick, 15 halt Pick
            'operator': [{'atMs': 150, 'command': 'pause'}]                                  | PAUSED   | 0 Drive, 10 Pick, 15 halt Pick
            'operator': [{'atMs': 150, 'command': 'pause'}], 'cancelAtMs': 500               | CANCELED | 0 Drive, 10 Pick, 15 halt Pick, 50 Stow
            'operator': [{'atMs': 50, 'command': 'pause'}, {'atMs': 90, 'command': 'resume'}] | SUCCESS  | 0 Drive, 5 halt Drive, 9 Drive, 19 Pick, 29 Drive, 39 Stow
            'preemptions': [{'atMs': 150, 'ms': 1000}]                                       | SUCCESS  | 0 Drive, 10 Pick, 120 Drive, 130 Pick, 140 Drive, 150 Stow
            'timeoutMs': 150                                                                 | ERROR    | 0 Drive, 10 Pick, 15 halt Pick, 15 Stow
            'cancelAtMs': 50, 'cleanupTimeoutMs': 20                                         | CANCELED | 0 Drive, 5 halt Drive, 5 Stow, 7 halt Stow
            """)
    void aScenarioInterruptsTheMission(String fields, String status, String commands) {
        SimulationResult result = run(DELIVERY, "{" + SLOW + ", " + fields + "}");
        assertThat(commands(result)).isEqualTo(commands);
        assertThat(result.status()).isEqualTo(status);
    }

    @Test
    void aCleanupWaitsUntilTheRobotHasStopped() {
        assertThat(commands(run(DELIVERY, "{'actions': {'Drive': [{'ms': 100, 'stopMs': 30}]}, 'cancelAtMs': 50}")))
                .isEqualTo("0 Drive, 5 halt Drive, 8 Stow");
    }

    @Test
    void theTreesClockStandsStillInAPause() {
        String scenario = "{'operator': [{'atMs': 50, 'command': 'pause'}, {'atMs': 1050, 'command': 'resume'}]}";
        assertThat(commands(run(file("<Sequence><Sleep msec='100'/><Go/></Sequence>"), scenario)))
                .isEqualTo("110 Go");
    }

    @Test
    void anEarlyTickBeginsANewPeriod() {
        String tree = file("<Sequence><Sleep msec='13'/><A/><Sleep msec='100'/><B/></Sequence>");
        assertThat(commands(run(tree, "{'ticksAtMs': [13]}"))).isEqualTo("2 A, 12 B");
    }

    @Test
    void anOperatorAnswers() {
        String tree = file("<Sequence><AskOperator question='?' options='a;b' answer='{x}'/><Go to='{x}'/></Sequence>");
        assertThat(commands(run(tree, "{'answers': [{'atMs': 40, 'answer': 'b'}]}")))
                .endsWith("4 Go{to=b}");
        assertThat(commands(run(tree, "{'answers': [{'answer': 'a'}]}"))).endsWith("1 Go{to=a}");
        assertThatThrownBy(() -> run(tree, "{'answers': [{'answer': 'c'}]}")).hasMessageContaining("options: a, b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'ms': 500}                                      | SUCCESS | 51 | 200 |
            {'ms': 501, 'outputs': {'status': 200}}          | FAILURE | 51 | 0   | the timeout of 500 ms ran out
            {'ms': 9000}                                     | FAILURE | 51 | 0   | the timeout of 500 ms ran out
            {'outputs': {'status': 204}}                     | SUCCESS | 1  | 204 |
            {'outputs': {'status': 404}}                     | FAILURE | 1  | 404 | wms answered 404
            {'status': 'FAILURE', 'message': 'it is broken'} | FAILURE | 1  | 0   | it is broken
            """)
    void aCallEndsByItsStatusAndItsTimeout(String script, String status, long ticks, long code, String message) {
        SimulationResult result = run(
                file("<HttpRequest service='wms' timeout_ms='500' status='{code}' response='{body}'/>"),
                "{'actions': {'HttpRequest': [" + script + "]}}");

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.ticks()).isEqualTo(ticks);
        assertThat(result.blackboard()).containsEntry("code", code).containsEntry("body", "");
        if (message != null) {
            assertThat(result.failure().message()).contains(message);
        }
    }

    @Test
    void aQuestionFailsByItsTimeout() {
        SimulationResult result = run(
                file("<AskOperator question='?' timeout_ms='500'/>"),
                "{'actions': {'AskOperator': [{'status': 'FAILURE'}]}}");

        assertThat(commands(result)).endsWith("50 halt AskOperator");
        assertThat(result.failure().message()).contains("no operator answered in time");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'AskOperator': [{'status': 'FAILURE'}]                               | fails only by its timeout_ms
            'AskOperator': [{'outputs': {'answer': 'c'}}]                        | 'c' is not one of the options: a, b
            'HttpRequest': [{'outputs': {'status': 20}}]                         | It cannot be 20
            'HttpRequest': [{'status': 'FAILURE', 'outputs': {'response': 'x'}}] | only if the service has answered
            """)
    void aScriptThatNoMissionCouldFollowIsRefused(String script, String message) {
        String tree = file(
                "<Sequence><AskOperator question='?' options='a;b' answer='{x}'/><HttpRequest service='wms'/></Sequence>");
        assertThatThrownBy(() -> run(tree, "{'actions': {" + script + "}}"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void aCleanupThatIsGivenUpHasNotFailed() {
        String force = "'operator': [{'atMs': 150, 'command': 'force-cancel'}]";
        assertThat(run(DELIVERY, "{" + SLOW + ", " + force + "}").failure()).isNull();
        assertThat(run(DELIVERY, "{" + SLOW + ", 'cancelAtMs': 50, 'cleanupTimeoutMs': 20}")
                        .failure())
                .isNull();
        String twice = file("<Finally><Finally><Drive/><Stow/></Finally><Park/></Finally>");
        String actions = "'actions': {'Drive': [{'ms': 900}], 'Stow': [{'status': 'FAILURE'}], 'Park': [{'ms': 900}]}";
        assertThat(run(twice, "{" + actions + ", 'cancelAtMs': 50, " + force + "}")
                        .failure()
                        .message())
                .contains("A clean-up failed at Stow");
    }
}
