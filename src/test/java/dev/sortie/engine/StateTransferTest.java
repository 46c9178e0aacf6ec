package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateTransferTest {
    private static final String SKIPPED = "<Lift _skipIf='true'/>";

    private static TestRun transfer(TestRun run, String editedTree) {
        TestRun edited = new TestRun(editedTree);
        edited.state = StateTransfer.of(run.state, new NodeMatch(run.program, edited.program))
                .restore(edited.program, edited.commands, true);
        return edited;
    }

    @ParameterizedTest
    @CsvSource({"Sequence, true, SUCCESS", "SequenceWithMemory, true, SUCCESS", "Fallback, false, FAILURE"})
    void aSkippedChildThatIsRemovedNoLongerCounts(String control, boolean success, String result) {
        String tree = "<" + control + ">%s<Drive/></" + control + ">";
        TestRun run = new TestRun(tree.formatted(SKIPPED));
        run.tick();

        TestRun edited = transfer(run, tree.formatted(""));
        edited.finish(2, success, "{}", "");

        assertThat(edited.tick()).isEqualTo(result);
    }

    @Test
    void aSkippedChildThatStaysStillCounts() {
        String tree = "<Sequence>" + SKIPPED + "<Drive _while='go'/></Sequence>";
        TestRun run = new TestRun(tree).write("{'go': true}");
        run.tick();

        assertThat(transfer(run, tree).write("{'go': false}").tick()).isEqualTo("SKIPPED");
    }

    @Test
    void aGrantDoesNotPassForThatOfAnotherResource() {
        String tree = "<SubTree ID='Ride' lift='%s' to='%s'/>"
                + "<BehaviorTree ID='Ride'><WithResource name='{lift}'><Drive goal='{to}'/></WithResource></BehaviorTree>";
        TestRun run = new TestRun(tree.formatted("lift-1", "up"));
        run.tick();
        run.finish(2, true, "{}", "");
        run.tick();

        assertThatThrownBy(() -> transfer(run, tree.formatted("lift-2", "up")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("has no grant for 'lift-2'");
        TestRun edited = transfer(run, tree.formatted("lift-1", "down"));
        edited.tick();
        assertThat(edited.sent()).containsExactly("start Drive {goal=down}");
    }
}
