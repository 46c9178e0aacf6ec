package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.engine.Node;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.model.Command;
import dev.sortie.model.EventBatch;
import dev.sortie.model.MissionState;
import dev.sortie.model.Registered;
import dev.sortie.model.Wait;
import dev.sortie.robot.RobotSpec;
import dev.sortie.store.Ids;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The ways in which an outage, another process or one bad value could cost a mission its work. */
class LostWorkTest {
    private static final NodeType COUNT = NodeType.of(
            NodeModel.of("Count", NodeKind.ACTION, "").with(NodeModel.Trait.PURE), context -> new Node(context) {
                private final int count = context.cell("count");

                @Override
                protected int tick(TreeState state) {
                    double next = state.cell(count) instanceof Number last ? last.doubleValue() + 1 : 1;
                    state.setCell(count, next);
                    return next < 10 ? Status.RUNNING : Status.SUCCESS;
                }
            });

    private final World world = World.started(COUNT);
    private final ModelRobot robot = world.robot();

    private void assertParked(String id, String reason) {
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.RECOVERY);
        assertThat(world.summary(id).waitingReason()).contains(reason);
    }

    @Test
    void downtimeNeverCountsHoweverOftenTheServiceRestarts() {
        String id = world.submit(World.mission("<Sleep msec='60000'/>", null, 0, false, 70_000L, null));
        world.run(40_000);
        world.restart(300_000);
        world.run(2000);
        world.restart(300_000);
        world.restart(0);
        world.run(16_000);
        assertThat(world.state(id)).isEqualTo(MissionState.RUNNING);

        world.run(4000);
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void aMissionWhosePluginIsMissingIsParkedAndKeepsItsRobotAndItsTimers() {
        String id = world.submit("<Sequence><Sleep msec='10000'/><Count/></Sequence>");
        String next = world.submit("<Dock/>");
        world.run(6000);
        world.hasPlugins = false;
        world.restart(0);
        world.run(60_000);
        assertParked(id, "node type 'Count'");
        assertThat(world.state(next)).isEqualTo(MissionState.QUEUED);
        assertThatThrownBy(() -> world.command(id, Command.RESUME)).hasMessageContaining("only be canceled");
        EventBatch.Event snapshot =
                world.await(world.fleet().events(id, null)).events().get(0);
        assertThat(world.await(world.fleet().events(id, snapshot.id())).events())
                .isEmpty();

        world.hasPlugins = true;
        world.restart(0);
        world.run(3000);
        assertThat(world.state(id)).isEqualTo(MissionState.RUNNING);
        world.run(2500);
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void aMissionWhoseRobotIsMissingGoesOnWhenThatIsAdded() {
        String id = world.submit("<Drive/>");
        world.configured = List.of();
        world.restart(0);
        assertParked(id, "not configured here");

        world.await(world.fleet().putRobot(RobotSpec.of(World.ROBOT, "model", null)));
        robot.succeed();
        world.run(100);
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void aMissionOfANewerReleaseIsLeftAsItIsAndCanBeCanceled() {
        String id = world.submit("<Drive/>");
        world.submit("<Dock/>");
        world.instance.kill();
        String newer = world.store.missions.get(id).checkpoint().replace("\"format\":1", "\"format\":99");
        world.store.editCheckpoint(id, json -> newer);
        world.restart(0);
        assertParked(id, "format 99");
        assertThat(world.store.missions.get(id).checkpoint()).isEqualTo(newer);
        assertThat(robot.running()).as("no tree guards its action").isEmpty();

        world.command(id, Command.CANCEL);
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELED);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");
    }

    @Test
    void aValueThatTheStoreRejectsFailsOnlyItsMission() {
        world.store.rejectPoison();
        String id = world.submit("<Drive/>");
        String other = world.submitWithoutRobot("<Sleep msec='1000'/>");
        assertThatThrownBy(() -> world.await(world.fleet().write(id, Map.of("note", MemoryStore.POISON), "tester")))
                .hasMessageContaining("cannot be stored");
        world.run(1100);

        assertThat(world.summary(id).error().message()).contains("the store rejects one of its values");
        assertThat(robot.running()).isEmpty();
        assertThat(world.state(other)).isEqualTo(MissionState.SUCCEEDED);
        assertThatThrownBy(() -> world.submit("<Drive goal='" + MemoryStore.POISON + "'/>"))
                .hasMessageContaining("rejects");
    }

    @Test
    void aMissionThatTheStoreRejectsAltogetherWaitsAlone() {
        String id = world.submit("<Sequence><Drive/><Dock/></Sequence>");
        world.store.rejects = change -> change.toString().contains(id);
        robot.succeed();
        world.run(100);
        assertThat(world.state(world.submitWithoutRobot("<AlwaysSuccess/>"))).isEqualTo(MissionState.SUCCEEDED);
        assertThat(robot.running()).isEmpty();

        world.store.rejects = change -> false;
        world.run(12_000);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");
    }

    @Test
    void aPureNodeThatChangesOnlyACellKeepsItsMissionAwake() {
        String id = world.submitWithoutRobot("<Count/>");
        world.run(200);

        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void aRobotThatIsPutDuringAHandoverIsAnsweredAsStored() {
        world.configured = List.of();
        world.restart(0);
        world.commitMillis = () -> 50;
        CompletableFuture<Registered> put = world.fleet().putRobot(RobotSpec.of(World.ROBOT, "model", null));
        world.run(1);
        world.await(world.instance.shards.release(Ids.shardOf(World.ROBOT)));

        assertThat(world.await(put).created()).isTrue();
    }
}
