package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateTransferTest {
    private static final String SKIPPED = "<Lift _skipIf='true'/>";

    private static final String RIDE = "<SubTree ID='Ride' lift='%s' to='%s'/>"
            + "<BehaviorTree ID='Ride'><WithResource name='{lift}'><Drive goal='{to}'/></WithResource></BehaviorTree>";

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
        TestRun run = new TestRun(RIDE.formatted("lift-1", "up"));
        run.tick();
        run.finish(2, true, "{}", "");
        run.tick();

        assertThatThrownBy(() -> transfer(run, RIDE.formatted("lift-2", "up")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("has no grant for 'lift-2'");
        TestRun edited = transfer(run, RIDE.formatted("lift-1", "down"));
        edited.tick();
        assertThat(edited.sent()).containsExactly("start Drive {goal=down}");
    }

    /** Finishes the action with this id, which the first tick starts. */
    private static TestRun afterFirstAction(String tree, int id, boolean success) {
        TestRun run = new TestRun(tree).write("{'stops': ['a', 'b', 'c'], 'others': ['x']}");
        run.tick();
        run.finish(id, success, "{}", "");
        run.tick();
        run.tick();
        return run;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ForEach    | items='a;b;c' item='{to}'   | items='{stops}' item='{to}'
            ForEach    | items='{stops}' item='{to}' | items='b;c' item='{to}'
            ForEach    | items='{stops}' item='{to}' | items='{others}' item='{to}'
            ForEach    | items='a;b;c' item='{to}'   | items='b;c' item='{to}'
            ForEach    | items='a;b;c' item='{to}'   | items='a;x;c' item='{to}'
            ForEach    | items='a;b;c' item='{to}'   | items='a;b;c' item='{next}'
            LoopString | queue='a;b;c' value='{to}'  | queue='x;a;b;c' value='{to}'
            """)
    void aRunningLoopIsRefusedAnEditThatWouldLoseItsPlace(String loop, String ports, String editedPorts) {
        String tree = "<" + loop + " %s><Drive goal='{to}'/></" + loop + ">";
        TestRun run = afterFirstAction(tree.formatted(ports), 2, true);

        assertThatThrownBy(() -> transfer(run, tree.formatted(editedPorts))).hasMessageContaining("The running loop");
    }

    @ParameterizedTest
    @CsvSource({"a;b;c, a;b;x, x", "{stops}, {stops}, c"})
    void aRunningLoopGoesOnWithTheItemsThatAreStillToCome(String items, String editedItems, String next) {
        String tree = "<Sequence>%s<SubTree ID='Tour' stops='{stops}'/></Sequence><BehaviorTree ID='Tour'>"
                + "<ForEach items='%s' item='{to}'><Drive goal='{to}'/></ForEach></BehaviorTree>";
        TestRun edited =
                transfer(afterFirstAction(tree.formatted("", items), 4, true), tree.formatted("<Lift/>", editedItems));
        edited.finish(5, true, "{}", "");
        edited.tick();

        assertThat(edited.sent()).containsExactly("start Drive {goal=" + next + "}");
    }

    @Test
    void aFinishedStepCannotMoveBehindTheRunningOne() {
        TestRun run = afterFirstAction("<Sequence><Drive goal='home'/><Lift/></Sequence>", 2, true);

        assertThatThrownBy(() -> transfer(run, "<Sequence><Lift/><Drive goal='home'/></Sequence>"))
                .hasMessageContaining("Drive::2 has already been run");
        TestRun edited = transfer(run, "<Sequence><Lift/><Drive name='again' goal='home'/></Sequence>");
        edited.finish(2, true, "{}", "");
        edited.tick();
        assertThat(edited.sent()).containsExactly("start Drive {goal=home}");
    }

    @ParameterizedTest
    @CsvSource({"false, '', <AlwaysSuccess/>", "true, <AlwaysSuccess/>, ''"})
    void aRunningChildOfATryCatchNeitherBecomesItsHandlerNorStopsBeingIt(boolean success, String last, String edited) {
        String tree = "<TryCatch><Drive/><Lift/>%s</TryCatch>";
        TestRun run = afterFirstAction(tree.formatted(last), 2, success);

        assertThatThrownBy(() -> transfer(run, tree.formatted(edited))).hasMessageContaining("has another place");
    }

    @ParameterizedTest
    @CsvSource({"<Drive goal='a'/>, a", "<Drive goal='x'/><Drive goal='a'/><Drive goal='b'/>, b"})
    void aRoundRobinBetweenTwoRunsKeepsWhoseTurnItIs(String children, String next) {
        String tree =
                "<Repeat num_cycles='2'><Sequence><RoundRobin wrap_around='true'>%s</RoundRobin><Lift/></Sequence></Repeat>";
        TestRun run = afterFirstAction(tree.formatted("<Drive goal='a'/><Drive goal='b'/>"), 4, true);
        TestRun edited = transfer(run, tree.formatted(children));
        edited.finish(edited.program.size(), true, "{}", "");
        edited.tick();

        assertThat(edited.sent()).containsExactly("start Drive {goal=" + next + "}");
    }

    @ParameterizedTest
    @CsvSource({"10, RUNNING", "80, FAILURE"})
    void aCachedAnswerDoesNotPassForThatOfAnotherCondition(int level, String result) {
        String tree =
                "<ReactiveSequence><CachedCondition><Above level='%d'/></CachedCondition><Drive/></ReactiveSequence>";
        TestRun run = new TestRun(tree.formatted(10));
        run.state.setTelemetry("battery", 50.0);
        run.tick();
        run.state.setTelemetry("battery", 5.0);

        assertThat(transfer(run, tree.formatted(level)).tick()).isEqualTo(result);
    }

    @Test
    void theCleanupOfAHaltedWorkStaysInTheResourceThatWasGranted() {
        String tree = "<ReactiveSequence><Fallback><Clear/><Sleep msec='99'/></Fallback>"
                + "<SubTree ID='Ride' lift='%s'/></ReactiveSequence><BehaviorTree ID='Ride'>"
                + "<WithResource name='{lift}'><Finally><Lift/><Drive goal='{lift}'/></Finally></WithResource></BehaviorTree>";
        TestRun run = new TestRun(tree.formatted("lift-1"));
        run.state.setTelemetry("Clear", true);
        run.tick();
        run.finish(6, true, "{}", "");
        run.tick();
        run.state.setTelemetry("Clear", false);
        run.tick();

        assertThatThrownBy(() -> transfer(run, tree.formatted("lift-2")))
                .hasMessageContaining("has no grant for 'lift-2'");
    }

    @Test
    void theNewTreeSaysWhetherAnActionMayStartWithItsNewPorts() {
        TestRun run = new TestRun("<Drive goal='a' repeatable='false'/>");
        run.tick();

        TestRun edited = transfer(run, "<Drive goal='b'/>");
        edited.tick();
        assertThat(edited.sent()).containsExactly("start Drive {goal=b}");
        assertThatThrownBy(() -> transfer(edited, "<Drive goal='c' repeatable='false'/>"))
                .hasMessageContaining("is not repeatable");
    }

    @Test
    void aHaltedPersistentSequenceTakesNewStepsOnlyFromItsPlaceOn() {
        String tree = "<WhileDoElse><Inverter><Clear/></Inverter><PersistentSequence current_child_idx='{i}'>"
                + "%s<Drive goal='a'/>%s<Drive goal='b'/></PersistentSequence><Sleep msec='99'/></WhileDoElse>";
        TestRun run = new TestRun(tree.formatted("", "")).write("{'i': 1}");
        run.state.setTelemetry("Clear", true);
        run.tick();

        assertThatThrownBy(() -> transfer(run, tree.formatted("<Lift/>", ""))).hasMessageContaining("in an entry");
        TestRun edited = transfer(run, tree.formatted("", "<Lift/>"));
        edited.state.setTelemetry("Clear", false);
        edited.tick();
        assertThat(edited.sent()).containsExactly("start Lift");
    }

    @ParameterizedTest
    @CsvSource({"{to}, a", "{place}, {here}", "{place.x}, {here}"})
    void anActionThatIsNotRepeatableLetsTheOtherPortsOfItsSubtreeChange(String goal, String given) {
        String tree =
                "<SubTree ID='Job' to='%1$s' place='%1$s' then='%2$s'/><BehaviorTree ID='Job'><Sequence><Drive goal='"
                        + goal + "' repeatable='false'/><Drive goal='{then}'/></Sequence></BehaviorTree>";
        TestRun run = new TestRun(tree.formatted(given, "b")).write("{'here': {'x': 1}, 'there': {'x': 2}}");
        run.tick();

        assertThatThrownBy(() -> transfer(run, tree.formatted(given.equals("a") ? "z" : "{there}", "b")))
                .hasMessageContaining("is not repeatable");
        TestRun edited = transfer(run, tree.formatted(given, "c"));
        edited.finish(3, true, "{}", "");
        edited.tick();
        assertThat(edited.sent()).containsExactly("start Drive {goal=c}");
    }

    @Test
    void anEditIsCheckedAgainstTheResourceThatWasGranted() {
        TestRun run = new TestRun(RIDE.formatted("{lift}", "up")).write("{'lift': 'lift-1'}");
        run.tick();
        run.finish(2, true, "{}", "");
        run.tick();
        run.write("{'lift': 'lift-2'}");

        assertThatThrownBy(() -> transfer(run, RIDE.formatted("lift-2", "up")))
                .hasMessageContaining("has no grant for 'lift-2'");
        for (String name : List.of("lift-1", "{lift}")) {
            TestRun edited = transfer(run, RIDE.formatted(name, "down"));
            edited.tick();
            assertThat(edited.sent()).containsExactly("start Drive {goal=down}");
        }
    }

    @Test
    void aParallelIsRefusedALimitOfFailuresThatItHasReached() {
        String tree =
                "<Parallel success_count='1' failure_count='%s'><Drive/><AlwaysFailure/><AlwaysFailure/><Lift/></Parallel>";
        TestRun run = new TestRun(tree.formatted(4));
        run.tick();

        for (int limit : List.of(1, 2)) {
            assertThatThrownBy(() -> transfer(run, tree.formatted(limit))).hasMessageContaining("has already reached");
        }
        assertThatThrownBy(() -> transfer(run, tree.formatted("{unset}"))).isInstanceOf(IllegalArgumentException.class);
        TestRun edited = transfer(run, tree.formatted(3));
        edited.finish(2, false, "{}", "");
        assertThat(edited.tick()).isEqualTo("FAILURE");
    }

    @Test
    void aParallelSucceedsIfItHasMoreSuccessesThanItNowNeeds() {
        String tree = "<Parallel success_count='%d'><AlwaysSuccess/><AlwaysSuccess/><Drive/></Parallel>";
        TestRun run = new TestRun(tree.formatted(3));
        run.tick();

        assertThat(transfer(run, tree.formatted(1)).tick()).isEqualTo("SUCCESS");
    }

    @ParameterizedTest
    @CsvSource({"a, SKIPPED", "{a}, SKIPPED", "b, SUCCESS", "{b}, SUCCESS"})
    void theVersionOfOneEntryDoesNotPassForThatOfAnother(String entry, String result) {
        String tree =
                "<ReactiveSequence><SkipUnlessUpdated entry='%s'><AlwaysSuccess/></SkipUnlessUpdated><Drive/></ReactiveSequence>";
        TestRun run = new TestRun(tree.formatted("a")).write("{'a': 1, 'b': 2}");
        run.tick();

        TestRun edited = transfer(run, tree.formatted(entry));
        edited.tick();
        assertThat(Status.name(edited.state.lastResult(2))).isEqualTo(result);
    }
}
