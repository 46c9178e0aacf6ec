package dev.sortie.engine.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.engine.TestRun;
import dev.sortie.tree.InvalidTreeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForEachTest {
    private static final String TREE =
            "<ForEach items='{stops}' item='{stop}' index='{i}'><Drive goal='{stop.bay}' _skipIf='stop.bay == 0'/></ForEach>";

    @Test
    void runsItsChildForEachItemOfTheListAsItWasAtTheStart() {
        TestRun run = new TestRun(TREE).write("{'stops': [{'bay': 4}, {'bay': 0}, {'bay': 9}]}");
        run.tick();
        run.write("{'stops': []}").finish(2, true, "{}", "");
        assertThat(run.tick()).isEqualTo("RUNNING");
        assertThat(run.state.wantsTick()).isTrue();
        run.tick();
        run.finish(2, true, "{}", "");
        assertThat(run.tick()).isEqualTo("SUCCESS");
        assertThat(run.sent()).containsExactly("start Drive {goal=4}", "start Drive {goal=9}");
        assertThat(run.state.blackboard()).containsEntry("i", 2L);
    }

    @Test
    void aFailureEndsItAndAHaltForgetsThePlace() {
        TestRun run = new TestRun(TREE).write("{'stops': [{'bay': 1}, {'bay': 2}]}");
        run.tick();
        run.finish(2, true, "{}", "");
        run.tick();
        run.state.haltAll();
        run.tick();
        run.finish(2, false, "{}", "");
        assertThat(run.tick()).isEqualTo("FAILURE");
        assertThat(run.sent())
                .containsExactly("start Drive {goal=1}", "start Drive {goal=2}", "halt Drive", "start Drive {goal=1}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a;2           | a2
            ["a", 2]      | a2
            json:["a", 2] | a2
            []            | ``
            ``            | ``
            """)
    void takesAListInEachOfItsForms(String items, String joined) {
        TestRun run = new TestRun("<ForEach items='" + items + "' item='{x}'><Script code='all = all .. x'/></ForEach>")
                .write("{'all': ''}");
        if (!joined.isEmpty()) {
            assertThat(run.tick()).isEqualTo("RUNNING");
        }
        assertThat(run.tick()).isEqualTo("SUCCESS");
        assertThat(run.state.blackboard()).containsEntry("all", joined);
    }

    @Test
    void whatIsNoListIsAnError() {
        assertThatThrownBy(() -> new TestRun("<ForEach items='[1,'><Drive/></ForEach>"))
                .isInstanceOf(InvalidTreeException.class);
        assertThatThrownBy(new TestRun(TREE).write("{'stops': {}}")::tick)
                .hasMessageContaining("'items': an object is not a list");
        assertThatThrownBy(new TestRun(TREE).write("{'stops': [1, null]}")::tick)
                .hasMessageContaining("item 1 of the list is null");
        assertThatThrownBy(new TestRun(TREE)::tick).hasMessageContaining("'stops' is not set");
    }
}
