package dev.sortie.tree.xml;

import static dev.sortie.tree.Trees.check;
import static dev.sortie.tree.Trees.commands;
import static dev.sortie.tree.Trees.file;
import static dev.sortie.tree.Trees.findings;
import static dev.sortie.tree.Trees.root;
import static dev.sortie.tree.Trees.run;
import static dev.sortie.tree.Trees.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.simulation.SimulationResult;
import dev.sortie.tree.Sources;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Version3Test {
    private static final String GO = tree("Sub", "<Action ID='Go' to='{target}'/>");
    private static final String GOAL = "{'blackboard': {'goal': 'bay 7', 'target': 'shared'}}";

    private static String unmarked(String nodes, String... sections) {
        return file(nodes, sections).replace(" BTCPP_format='4'", "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            <SubTree ID='Sub' target='goal'/>                              | bay 7
            <Sub target='goal'/>                                           | bay 7
            <SubTree ID='Sub' target='goal' __shared_blackboard='false'/>  | bay 7
            <SubTree ID='Sub' target='goal' __shared_blackboard='true'/>   | shared
            <SubTreePlus ID='Sub' target='goal'/>                          | goal
            <SubTreePlus ID='Sub' target='{goal}'/>                        | bay 7
            <SubTreePlus ID='Sub' __autoremap='1'/>                        | shared
            <SubTree ID='Sub' target='{goal}'/>                            | bay 7
            <SubTree ID='Sub' target='goal' other='{x}'/>                  | goal
            <SubTree ID='Sub' target='goal' speed='0.5'/>                  | goal
            <SubTree ID='Sub' target='goal' _skipIf='false'/>              | goal
            <SequenceWithMemory><SubTree ID='Sub' target='goal'/></SequenceWithMemory> | goal
            <SequenceStar><SetBlackboard output_key='{goal}' value='x'/><SubTree ID='Sub' target='goal'/></SequenceStar> | x
            """)
    void aFileWithoutAFormatIsReadByWhatItShows(String nodes, String sent) {
        assertThat(commands(run(unmarked(nodes, GO), GOAL))).isEqualTo("0 Go{to=" + sent + "}");
    }

    @Test
    void onlyAGuessGetsAWarning() {
        String call = "<SubTree ID='Sub' target='goal'/>";
        assertThat(findings(check(unmarked(call, GO)))).contains("version-3 tree.xml:1");
        assertThat(findings(check(
                        unmarked("<Sequence><SetBlackboard output_key='goal' value='1'/>" + call + "</Sequence>", GO))))
                .isEmpty();
    }

    @Test
    void aDeclaredFormatOrThatOfTheOtherFilesDecides() {
        String call = "<SubTree ID='Sub' target='goal'/>";
        assertThat(commands(run(file(call, GO), GOAL))).isEqualTo("0 Go{to=goal}");
        assertThat(commands(run(file(call, GO).replace("'4'", "'3'"), GOAL))).isEqualTo("0 Go{to=bay 7}");
        assertThat(commands(run(new Sources(Map.of("a.xml", unmarked(call), "b.xml", root(GO)), "a.xml", null), GOAL)))
                .isEqualTo("0 Go{to=goal}");
    }

    @Test
    void sequenceStarGoesOnAfterAFailure() {
        String xml = unmarked(
                "<RetryUntilSuccesful num_attempts='2'><Control ID='SequenceStar'><A/><B/></Control></RetryUntilSuccesful>");
        assertThat(commands(run(xml, "{'actions': {'B': [{'ms': 10, 'status': 'FAILURE'}, {}]}}")))
                .isEqualTo("0 A, 0 B, 1 B");
    }

    @Test
    void sequenceStarStartsOverAfterAHaltOnlyInVersion3() {
        String nodes =
                "<RetryUntilSuccessful num_attempts='2'><Timeout msec='20'><SequenceStar><A/><B/></SequenceStar></Timeout></RetryUntilSuccessful>";
        String scenario = "{'actions': {'B': [{'ms': 99}, {}]}}";
        assertThat(commands(run(unmarked(nodes), scenario))).isEqualTo("0 A, 0 B, 2 halt B, 2 A, 2 B");
        assertThat(commands(run(file(nodes), scenario))).isEqualTo("0 A, 1 B, 2 halt B, 2 B");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            success_threshold='1'                        | FAILURE
            success_threshold='1' failure_threshold='2'  | SUCCESS
            success_threshold='-1' failure_threshold='2' | FAILURE
            threshold='1'                                | SUCCESS
            """)
    void parallelKeepsItsThresholds(String ports, String status) {
        assertThat(run(unmarked("<Parallel " + ports + "><AlwaysFailure/><AlwaysSuccess/></Parallel>"), "{}")
                        .status())
                .isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"Int,3,3", "Double,0.5,0.5", "String,go,\"go\"", "Bool,True,true"})
    void aBlackboardCheckHaltsItsChildWhenTheValuesPart(String type, String literal, String json) {
        String tag = "BlackboardCheck" + type;
        String xml = unmarked("<" + tag + " value_A='{x}' value_B='" + literal
                + "' return_on_mismatch='SUCCESS'><Go/></" + tag + ">");
        SimulationResult result = run(
                xml,
                "{'blackboard': {'x': " + json
                        + "}, 'actions': {'Go': [{'ms': 99}]}, 'writes': [{'atMs': 20, 'key': 'x', 'value': 0}]}");
        assertThat(commands(result)).isEqualTo("0 Go, 2 halt Go");
        assertThat(result.status()).isEqualTo("SUCCESS");
        assertThat(commands(run(xml, "{}"))).isEmpty();
    }

    @Test
    void aLeafMayHaveANameThatVersion4TookLater() {
        assertThat(commands(run(unmarked("<SequenceStar><Sleep seconds='2'/></SequenceStar>"), "{}")))
                .isEqualTo("0 Sleep{seconds=2}");
    }
}
