package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Failure;
import dev.sortie.fleet.MoveMission;
import dev.sortie.fleet.ReplaceTree;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionView;
import dev.sortie.robot.Report;
import dev.sortie.testing.Client;
import dev.sortie.tree.Sources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Missions that are submitted before their robot has said what it offers. */
class UnheardRobotTest {
    private static final String DRIVE = "<Drive seconds='2'/>";
    private static final Map<String, Object> DECLARED = Map.of("seconds", 2L, "gear", "low");

    private final World world = new World(1);
    private final ModelRobot robot = world.robot();

    @BeforeEach
    void bootWithoutTheRobot() {
        robot.ports = Map.of(
                "Drive",
                List.of(
                        new Report.LeafPort("seconds", "input", "double", null),
                        new Report.LeafPort("gear", "input", "string", "low"),
                        new Report.LeafPort("reached", "output", "string", null)));
        robot.reachable = false;
        world.maxMissions = 3;
        world.boot();
        world.run(100);
    }

    private void connect() {
        robot.reachable = true;
        world.runUntil(() -> !robot.running().isEmpty(), 60_000);
    }

    private void finishAction() {
        robot.succeed();
        world.run(100);
    }

    private void assertDrives(String id) {
        assertThat(robot.running()).singleElement().satisfies(run -> {
            assertThat(run.start.missionId()).isEqualTo(id);
            assertThat(run.start.inputs()).isEqualTo(DECLARED);
        });
    }

    @Test
    void sendsWhatALaterSubmissionSendsAndKeepsItsPlaceBlackboardAndRecord() {
        String tree = "<Sequence><PathClear/><Drive seconds='2' reached='{at}'/><Dock bay='{bay}'/></Sequence>";
        String early = world.submit(tree, Map.of("bay", "north"));
        connect();
        String late = world.submit(tree, Map.of("bay", "north"));
        for (String id : List.of(early, late)) {
            assertDrives(id);
            robot.finish(Report.ActionState.SUCCEEDED, Map.of("reached", "gate"), "");
            world.run(100);
            assertThat(robot.running().get(0).start.inputs()).isEqualTo(Map.of("bay", "north"));
            finishAction();
            assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
            assertThat(world.view(id).blackboard()).isEqualTo(Map.of("bay", "north", "at", "gate"));
            RecordCheck.of(world, id);
        }
        assertThat(world.view(early).commands())
                .extracting(MissionView.Given::command)
                .containsExactly("reload");
        assertThat(world.view(late).commands()).isEmpty();
    }

    @Test
    void aFullServiceRunsThemInTheirOrderAfterARestart() {
        String first = world.submit(DRIVE);
        String second = world.submit(DRIVE);
        String urgent = world.submit(World.mission(DRIVE, World.ROBOT, 5, false, null, null));
        world.restart(1000);
        connect();
        for (String id : List.of(urgent, first, second)) {
            assertDrives(id);
            finishAction();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void aCrashAtAnyMomentOfTheReloadChangesNothing(int millis) {
        String id = world.submit(DRIVE);
        robot.reachable = true;
        world.runUntil(() -> !robot.lines.isEmpty(), 60_000);
        world.run(millis);
        world.restart(100);
        connect();
        assertDrives(id);
        finishAction();
        assertThat(robot.runs).hasSize(1);
        RecordCheck.of(world, id);
    }

    @Test
    void aScheduledMissionIsLoadedAgainToo() {
        world.await(world.schedules.put("* * * * *", DRIVE));
        world.run(65_000);
        String id = world.schedules.missions().get(0).id();
        connect();
        assertDrives(id);
    }

    @Test
    void aMissionOfTheFirstReleaseGoesOnAsItIs() {
        world.submit(DRIVE);
        world.store.recipes.replaceAll((hash, body) -> body.replace("\"nodeTypes\":[]", "\"nodeTypes\":null"));
        world.restart(100);
        connect();
        assertThat(robot.running().get(0).start.inputs()).isEqualTo(Map.of("seconds", "2"));
    }

    @Test
    void failsWithTheReasonIfTheTreeDoesNotLoadAndTheNextOneRuns() {
        String bad = world.submit("<Sequence><Lift/><Drive seconds='soon'/></Sequence>");
        String next = world.submit(DRIVE);
        connect();
        assertThat(world.summary(bad).error().kind()).isEqualTo(Failure.Kind.ROBOT);
        assertThat(world.summary(bad).error().message()).contains("does not load", "soon");
        assertThat(robot.startedTypes()).containsExactly("Drive");
        assertDrives(next);
    }

    @Test
    void waitsWhileTheStoreIsDownAndCanBeCanceledMeanwhile() {
        String canceled = world.submit(DRIVE);
        String id = world.submit(DRIVE);
        world.store.down = true;
        world.run(2000);
        connect();
        assertThat(world.robotView().mission()).isNull();
        var unused = world.fleet().command(canceled, Command.CANCEL, "tester");
        world.run(5000);
        assertThat(robot.runs).isEmpty();
        world.store.down = false;
        connect();
        assertDrives(id);
        assertThat(world.state(canceled)).isEqualTo(MissionState.CANCELED);
    }

    @Test
    void aRetryGoesOnFromItsStepWithTheDeclarations() {
        robot.reachable = true;
        world.run(60_000);
        String failed = world.submit("<Sequence><Lift/>" + DRIVE + "</Sequence>");
        finishAction();
        robot.finish(Report.ActionState.FAILED, Map.of(), "blocked");
        world.run(100);
        world.resumeRobot();
        robot.reachable = false;
        world.restart(1000);
        String retry = world.submit(world.retryOf(failed, false, Map.of()));
        connect();
        assertDrives(retry);
        assertThat(robot.startedTypes()).containsExactly("Lift", "Drive", "Drive");
        finishAction();
        RecordCheck.of(world, retry);
    }

    @Test
    void aMissionThatWasMovedOrGivenAnotherTreeIsLoadedAgainToo() {
        String other = World.ROBOTS.get(1);
        String swapped = world.submit("<Dock/>");
        world.call(new ReplaceTree(swapped, Sources.of(Client.tree(DRIVE)), null, List.of(), false, "tester"));
        world.submit(World.mission("<Lift/>", other, 0, false, null, null));
        String moved = world.submit(World.mission(DRIVE, other, 0, false, null, null));
        world.call(new MoveMission(moved, World.ROBOT, null, null, "tester"));
        connect();
        for (String id : List.of(swapped, moved)) {
            assertDrives(id);
            finishAction();
            RecordCheck.of(world, id);
        }
    }
}
