package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.model.Command;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryTest {
    private final World world = World.started();
    private final ModelRobot robot = world.robot();

    private List<String> stepsOf(String id) {
        return robot.runs.values().stream()
                .filter(run -> run.start.missionId().equals(id))
                .map(run -> String.valueOf(run.start.inputs().get("n")))
                .toList();
    }

    /** Actions take 50 ms, and the first mission's step 3 always fails. */
    private String failed(String nodes) {
        robot.actionMillis = () -> 50;
        robot.succeeds = () -> !"3"
                .equals(String.valueOf(List.copyOf(robot.runs.values())
                        .get(robot.runs.size() - 1)
                        .start
                        .inputs()
                        .get("n")));
        String id = world.submit(nodes.replaceAll("D(\\d)", "<Drive n='$1'/>"));
        world.run(2000);
        assertThat(world.state(id)).isEqualTo(MissionState.FAILED);
        robot.succeeds = () -> true;
        return id;
    }

    private String retry(String id, boolean fromStart, Map<String, Object> entries) {
        String retry = world.submit(world.retryOf(id, fromStart, entries));
        world.run(2000);
        assertThat(world.summary(retry))
                .extracting(MissionSummary::state, MissionSummary::retryOf)
                .containsExactly(MissionState.SUCCEEDED, id);
        RecordCheck.of(world, retry);
        return retry;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <Sequence>D1 D2 D3 D4</Sequence>                                                        | 3 4
            <Sequence>D1<Restartable><Sequence>D2 D3</Sequence></Restartable>D4</Sequence>          | 2 3 4
            <Sequence><Finally><Sequence>D1 D3</Sequence>D9</Finally>D4</Sequence>                  | 3 9 4
            <Restartable><Finally><Sequence>D1 D3</Sequence>D9</Finally></Restartable>              | 1 3 9
            <Sequence>D1<RetryUntilSuccessful num_attempts="2">D3</RetryUntilSuccessful></Sequence> | 3
            <Parallel>D1<Sequence>D2 D3</Sequence></Parallel>                                       | 3
            <ParallelAll><Sequence>D1 D3</Sequence><Sequence><Sleep msec="200"/>D4 D5</Sequence></ParallelAll> | 3
            <Parallel><Finally>D3<Sleep msec="400"/></Finally><Sequence><Sleep msec="200"/>D4<Sleep msec="900"/>D5</Sequence></Parallel> | 3 5
            <Restartable><SequenceWithMemory>D1 D3</SequenceWithMemory></Restartable> | 1 3
            <Sequence><Script code="i := 0"/><ParallelAll><PersistentSequence current_child_idx="{i}">D1 D3</PersistentSequence><Sleep msec="400"/></ParallelAll></Sequence> | 3
            <Finally><ForEach items="1;3;4" item="{i}"><Drive n="{i}"/></ForEach><ForEach items="8;9" item="{i}"><Drive n="{i}"/></ForEach></Finally> | 3 4 8 9
            <Sequence><Script code="i := 0"/><PersistentSequence current_child_idx="{i}">D1 D3 D4</PersistentSequence></Sequence> | 3 4
            <Sequence><Script code="i := 0; late := false"/><Timeout msec="140"><Restartable><PersistentSequence current_child_idx="{i}">D1<Sleep msec="200" _skipIf="late" _onHalted="late := true"/>D2</PersistentSequence></Restartable></Timeout></Sequence> | 1 2
            <Timeout msec="120"><Sequence>D1 D2 D4 D5</Sequence></Timeout>                          | 4 5
            """)
    void aRetryGoesOnAtTheStepThatFailed(String nodes, String steps) {
        assertThat(stepsOf(retry(failed(nodes), false, Map.of()))).containsExactly(steps.split(" ", 0));
    }

    @Test
    void aLoopKeepsItsRoundAndNoScriptCountsTwice() {
        String id = failed(
                "<Sequence><Script code='n := 0'/><Repeat num_cycles='4'><Sequence><Script code='n += 1'/><Drive n='{n}'/></Sequence></Repeat></Sequence>");

        assertThat(stepsOf(retry(id, false, Map.of()))).containsExactly("3", "4");
    }

    @Test
    void anErrorIsMendedWithAnEntryAndFromStartBeginsAgain() {
        String id = failed(
                "<Sequence><Script code='n := 0'/>D1<Script code='n += 1'/><Script code='n += more'/><Drive n='{n}'/></Sequence>");

        assertThat(stepsOf(retry(id, false, Map.of("more", 5)))).containsExactly("6");
        assertThat(stepsOf(retry(id, true, Map.of("more", 7)))).containsExactly("1", "8");
    }

    @Test
    void afterAGuardItGoesOnAtTheStepThatWasStopped() {
        world.after(90, () -> robot.set("PathClear", false));
        String id = failed("<ReactiveSequence><PathClear/><Sequence>D1 D2 D4</Sequence></ReactiveSequence>");
        robot.set("PathClear", true);

        assertThat(stepsOf(retry(id, false, Map.of()))).containsExactly("2", "4");
    }

    @Test
    void aSecondRetryIsRefusedWhileTheFirstRunsAndOneThatNeverStartedCleansNothingUp() {
        String id = failed("<Finally>D3 D9</Finally>");
        world.await(world.fleet().hold(World.ROBOT, Hold.Kind.DRAIN));
        String retry = world.submit(world.retryOf(id, false, Map.of()));
        assertThatThrownBy(() -> world.submit(world.retryOf(id, false, Map.of())))
                .hasMessageContaining(retry);
        assertThatThrownBy(() -> world.retryOf(retry, false, Map.of()))
                .hasMessageContaining("Only one that has FAILED");

        world.command(retry, Command.CANCEL);
        assertThat(world.state(retry)).isEqualTo(MissionState.CANCELED);
        assertThat(stepsOf(retry)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <Sequence><Restartable><Sequence>D1 D2</Sequence></Restartable><Drive n="{next}"/></Sequence> | 5
            <ForEach items="1;2" item="{i}"><Restartable><Sequence><Drive n="{next}" _skipIf="i == 1"/><Drive n="{i}"/></Sequence></Restartable></ForEach> | 5 2
            """)
    void aRestartableThatEndedInTheTickOfTheFailureIsNotRunAgain(String nodes, String steps) {
        String id = failed("<Sequence><Script code='next := 0'/><UnsetBlackboard key='next'/>" + nodes + "</Sequence>");

        assertThat(stepsOf(retry(id, false, Map.of("next", "5")))).containsExactly(steps.split(" ", 0));
    }
}
