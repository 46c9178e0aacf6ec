package dev.sortie.mission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.history.History;
import dev.sortie.history.RecordPoint;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionView;
import dev.sortie.testing.Client;
import dev.sortie.testing.Logs;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplaceTreeTest {
    private final World world = World.started();
    private final ModelRobot robot = world.robot();

    private static String tree(String nodes) {
        return Client.tree(nodes.replaceAll("D(\\d)", "<Drive n='$1'/>"));
    }

    /** Paused during the second of its three steps. */
    private String paused() {
        String id = world.submit(tree("<Sequence><Script code='kept := 7'/>D1 D2 D3</Sequence>"));
        robot.succeed();
        world.run(30);
        robot.stopMillis = () -> 500;
        world.command(id, Command.PAUSE);
        return id;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <Sequence>D1 D2 D4</Sequence>                                          | 2 4
            <Sequence>D5 D1 D6 D2 D3 D7</Sequence>                                 | 2 3 7
            <Sequence>D1 D8 D3</Sequence>                                          | 8 3
            <Sequence>D1<Timeout msec="900">D2</Timeout>D3</Sequence>              | 2 3
            <Finally><Sequence>D1 D2 D3</Sequence>D9</Finally>                     | 2 3 9
            <ReactiveSequence><PathClear/><Sequence>D2</Sequence></ReactiveSequence> | 2
            """)
    void theMissionKeepsItsPlaceAndItsBlackboardAndStillReplays(String edited, String steps) {
        String id = paused();
        world.await(world.fleet().replaceTree(id, tree(edited)));
        world.restart(0);
        robot.actionMillis = () -> 10;
        world.command(id, Command.RESUME);
        world.run(1000);

        assertThat(robot.runs.values().stream()
                        .skip(2)
                        .map(run -> String.valueOf(run.start.inputs().get("n"))))
                .containsExactly(steps.split(" ", 0));
        assertThat(world.view(id).blackboard()).containsEntry("kept", 7L);
        assertThat(world.view(id).commands())
                .extracting(MissionView.Given::command)
                .containsExactly("pause", "tree", "resume");
        assertThat(world.history().replay(id, null, RecordPoint.START).matches())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<Sequence>D1 D3</Sequence>",
                "<Sequence>D1 D3 D4</Sequence>",
                "<Sequence>D1 D7 D8 D3</Sequence>",
                "<Fallback>D1 D2</Fallback>"
            })
    void aRunningNodeWithoutOneCounterpartIsNamedAndNothingChanges(String edited) {
        String id = paused();
        assertThatThrownBy(() -> world.await(world.fleet().replaceTree(id, tree(edited))))
                .hasMessageContaining("Drive::4");

        world.command(id, Command.RESUME);
        assertThat(robot.running().get(0).start.inputs()).containsEntry("n", "2");
    }

    @Test
    void aQueuedMissionTakesAnyTreeAndARunningOneNone() {
        String running = world.submit("<Drive/>");
        String queued = world.submit("<Drive/>");
        assertThatThrownBy(() -> world.await(world.fleet().replaceTree(running, tree("<Dock/>"))))
                .hasMessageContaining("is RUNNING");
        world.await(world.fleet().replaceTree(queued, tree("<Dock/>")));
        robot.succeed();
        world.run(30);

        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");
    }

    @Test
    void anActionStartsWithWhatItsSubTreeIsNowGiven() {
        String file =
                "<root BTCPP_format='4' main_tree_to_execute='Main'><BehaviorTree ID='Main'><SubTree ID='Go' bay='%s'/></BehaviorTree>"
                        + "<BehaviorTree ID='Go'><Drive n='{bay}'/></BehaviorTree></root>";
        String id = world.submit(file.replace("%s", "old"));
        world.command(id, Command.PAUSE);
        world.await(world.fleet().replaceTree(id, file.replace("%s", "new")));
        world.command(id, Command.RESUME);
        world.run(30);

        assertThat(robot.running())
                .singleElement()
                .extracting(run -> run.start.inputs())
                .isEqualTo(Map.of("n", "new"));
    }

    @Test
    void theRobotsConditionsAreKnownAlthoughItHasNotBeenHeardSinceARestart() {
        String id = paused();
        world.run(1000);
        robot.reachable = false;
        world.restart(0);
        world.await(world.fleet().replaceTree(id, tree("<Sequence>D1 D2<PathClear/></Sequence>")));
        robot.reachable = true;
        robot.actionMillis = () -> 10;
        world.command(id, Command.RESUME);
        world.run(10_000);

        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void whatWasRecordedAndNotYetStoredIsKept() {
        String id = paused();
        world.commitMillis = () -> 200;
        for (int value : List.of(8, 9)) {
            var unused = world.fleet().write(id, Map.of("kept", value), "tester");
            world.run(10);
        }
        world.await(world.fleet().replaceTree(id, tree("<Sequence>D1 D2 D4</Sequence>")));

        History history = world.history();
        assertThat(new String(history.log(id, Logs.ALL_LINES).next(), UTF_8))
                .contains("\"kept\":9")
                .doesNotContain("\"lost\"");
    }
}
