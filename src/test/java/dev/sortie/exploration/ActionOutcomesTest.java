package dev.sortie.exploration;

import static dev.sortie.exploration.Explorations.explore;
import static dev.sortie.exploration.Explorations.simulate;
import static dev.sortie.tree.Trees.commands;
import static dev.sortie.tree.Trees.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Refusal;
import dev.sortie.exploration.ExplorationResult.Verdict;
import dev.sortie.tree.InvalidTreeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActionOutcomesTest {
    private static final String PALETTE =
            "<TreeNodesModel><Action ID='Scan'><output_port name='a'/><output_port name='b'/></Action>"
                    + "<Action ID='Go'><input_port name='to'/></Action></TreeNodesModel>";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            BROKEN | <Fallback><Scan a='{x}'/><Go _skipIf='x != 0'/></Fallback> | 'Scan': {'a': [1, 2]}
            BROKEN | <Fallback><Scan a='{x}' b='{y}'/><Go _skipIf='x == y'/></Fallback> | 'Scan': {'a': [1], 'b': [1]}
            HOLDS  | <Sequence><Scan a='{x}'/><Go _skipIf='x != 0'/></Sequence> | 'Scan': {'a': [1, 2]}
            HOLDS  | <Sequence><HttpRequest service='s' status='{x}'/><Go _skipIf='x == 204'/></Sequence> | 'HttpRequest': {'status': [204, 404]}
            BROKEN | <Sequence><HttpRequest service='s' status='{x}'/><Go/></Sequence> | 'HttpRequest': {'status': [404]}
            HOLDS  | <Fallback><HttpRequest service='s' status='{x}'/><Go _skipIf='x != 200'/></Fallback> | 'HttpRequest': {'status': [200, 404]}
            BROKEN | <Fallback><HttpRequest service='s' status='{x}' response='{r}'/><Go _skipIf='x != 200'/></Fallback> | 'HttpRequest': {'status': [200]}
            BROKEN | <Fallback><HttpRequest service='s' status='{x}'/><Go _skipIf='x != 0'/></Fallback> | 'HttpRequest': {'status': [200]}
            HOLDS  | <Fallback><Timeout msec='600'><ForceSuccess><HttpRequest service='s' timeout_ms='500'/></ForceSuccess></Timeout><Go/></Fallback> |
            BROKEN | <Fallback><Timeout msec='400'><ForceSuccess><HttpRequest service='s' timeout_ms='500'/></ForceSuccess></Timeout><Go/></Fallback> |
            BROKEN | <Fallback><Timeout msec='600'><ForceSuccess><HttpRequest service='s'/></ForceSuccess></Timeout><Go/></Fallback> |
            HOLDS  | <Fallback><AskOperator question='?'/><Go/></Fallback> |
            BROKEN | <Fallback><AskOperator question='?' timeout_ms='500'/><Go/></Fallback> |
            BROKEN | <Sequence><AskOperator question='?' options='{o}' answer='{said}'/><Go to='{said}'/></Sequence> |
            """)
    void actionsEndInTheWaysThatTheyCanInAMission(Verdict verdict, String nodes, String outputs) {
        String tree = file(nodes, PALETTE);
        ExplorationResult result = explore(
                tree,
                "{'blackboard': {'x': 0, 'y': 0, 'o': ['a', 'b']}, 'outputs': {" + (outputs == null ? "" : outputs)
                        + "}, 'rules': [{'name': 'no go', 'always': '!started.Go'}]}");

        assertThat(result.verdict()).as(result.message()).isEqualTo(verdict);
        if (verdict == Verdict.BROKEN) {
            assertThat(result.rule()).isEqualTo("no go");
            assertThat(commands(simulate(tree, result.scenario()))).contains(" Go");
        }
    }

    @Test
    void anOutputThatNoMissionCanGetIsRefused() {
        String tree = file(
                "<Sequence><AskOperator question='?' options='a;b' answer='{x}'/><HttpRequest service='s' status='{y}'/></Sequence>");
        assertThatThrownBy(() -> explore(tree, "{'outputs': {'AskOperator': {'answer': ['a', 'c']}}}"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("'c' is not one of the options: a, b");
        assertThatThrownBy(() -> explore(tree, "{'outputs': {'HttpRequest': {'status': ['ok']}}}"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cannot be 'ok'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            <Go to='{bay}'/>                          | 'Go' is never sent
            <HttpRequest service='s' path='/{bay}/x'/> | 'HttpRequest' is never sent
            <AskOperator question='{bay}'/>           | 'AskOperator' is never sent
            """)
    void noRuleHoldsJustBecauseAnActionIsNeverSent(String action, String said) {
        ExplorationResult result = explore(file(action, PALETTE), "{}");

        assertThat(result.verdict()).isEqualTo(Verdict.UNKNOWN);
        assertThat(result.message()).contains(said, "A mission would fail it", "'bay'");
        assertThat(explore(file(action, PALETTE), "{'blackboard': {'bay': 'a'}}")
                        .verdict())
                .isEqualTo(Verdict.HOLDS);
    }

    @Test
    void aTreeThatLacksADeclaredInputIsRefusedAsAMissionIs() {
        String tree = "<root BTCPP_format='4'><BehaviorTree ID='Main'><AlwaysSuccess/></BehaviorTree>"
                + "<TreeNodesModel><SubTree ID='Main'><input_port name='bay'/></SubTree></TreeNodesModel></root>";

        assertThatThrownBy(() -> explore(tree, "{}"))
                .isInstanceOf(InvalidTreeException.class)
                .hasMessageContaining("needs the input 'bay'");
    }
}
