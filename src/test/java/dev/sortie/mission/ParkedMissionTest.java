package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.common.Json;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.model.Command;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionState;
import dev.sortie.model.Wait;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotSpec;
import dev.sortie.shard.Shard;
import dev.sortie.store.Change;
import dev.sortie.store.Ids;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionStore;
import dev.sortie.store.RobotSecrets;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What parking and unparking must leave as it was: holds, cancels and an operator's commands. */
class ParkedMissionTest {
    private static final String NEEDS_PLUGIN = "<Sequence><Drive/><Plugin/></Sequence>";
    private static final RobotSpec SPEC = RobotSpec.of(World.ROBOT, "model", null);
    private static final NodeType PLUGIN =
            NodeType.of(NodeModel.of("Plugin", NodeKind.ACTION, ""), context -> new Node(context) {
                @Override
                protected int tick(TreeState state) {
                    return Status.SUCCESS;
                }
            });

    private final World world = World.started(PLUGIN);
    private final ModelRobot robot = world.robot();

    private String queueForOfflineRobot(String nodes) {
        robot.reachable = false;
        robot.dropLinks();
        world.run(3100);
        String id = world.submit(nodes);
        robot.reachable = true;
        world.instance.kill();
        return id;
    }

    private void put(RobotSpec spec) {
        world.await(world.fleet().putRobot(spec));
        world.run(100);
    }

    private void registerByApi(RobotSpec spec) {
        world.configured = List.of();
        world.restart(0);
        put(spec);
    }

    /** Restarts with the robot as a store gives it to a process that has another key. */
    private void loseKey(String publicUrl) {
        world.instance.kill();
        RobotSpec locked =
                new RobotSpec(World.ROBOT, "model", publicUrl, null, null, Map.of(RobotSecrets.LOCKED, "true"));
        Lease lease = world.store.acquire(Ids.shardOf(World.ROBOT), world.wallMillis());
        world.store.commit(
                List.of(new MissionStore.Group(lease, List.of(new Change.PutRobot(World.ROBOT, Json.write(locked))))),
                world.wallMillis());
        world.restart(0);
    }

    private void assertHeldUntilResumed(Hold.Kind kind) {
        assertThat(robot.runs).isEmpty();
        assertThat(world.robotView().hold().kind()).isEqualTo(kind);
        world.resumeRobot();
        assertThat(robot.startedTypes()).containsExactly("Drive");
    }

    @ParameterizedTest
    @ValueSource(strings = {"put", "put after a restart", "configured"})
    void aRobotThatWasMissingAtARestoreIsHeldWhenItComes(String how) {
        queueForOfflineRobot("<Drive/>");
        world.store.markRestored();
        world.configured = List.of();
        world.restart(0);

        if (!how.equals("put")) {
            world.configured = how.equals("configured") ? World.ROBOTS : List.of();
            world.restart(0);
        }
        if (!how.equals("configured")) {
            put(SPEC);
        }

        assertHeldUntilResumed(Hold.Kind.OUTAGE);
    }

    @Test
    void aQueuedMissionThatWasParkedAtAnOutageHoldsItsRobot() {
        queueForOfflineRobot(NEEDS_PLUGIN);
        world.hasPlugins = false;
        world.restart(601_000);

        world.hasPlugins = true;
        world.restart(0);

        assertHeldUntilResumed(Hold.Kind.OUTAGE);
    }

    @Test
    void anOperatorsHoldOutlastsTheRobotsAbsence() {
        world.await(world.fleet().hold(World.ROBOT, Hold.Kind.OPERATOR));
        world.submit("<Drive/>");

        registerByApi(SPEC);

        assertHeldUntilResumed(Hold.Kind.OPERATOR);
    }

    @Test
    void aRobotIsNotDeletedFromUnderAQueuedMissionThatIsParked() {
        registerByApi(SPEC);
        queueForOfflineRobot(NEEDS_PLUGIN);
        world.hasPlugins = false;
        world.restart(0);
        Shard shard = world.instance.shards.get(Ids.shardOf(World.ROBOT));

        assertThatThrownBy(() -> world.await(shard.ask(() -> shard.robots().delete(World.ROBOT))))
                .hasMessageContaining("has missions");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRejectedWriteOfRecoveryDoesNotUndoALaterCancel(boolean itsOwn) {
        String canceled = world.submit(NEEDS_PLUGIN);
        String other = world.submit(NEEDS_PLUGIN);
        world.store.rejects = change -> change instanceof Change.UpdateMission update
                && update.row().id().equals(itsOwn ? canceled : other)
                && update.row().endedAt() == null;
        world.hasPlugins = false;
        world.restart(0);

        world.command(canceled, Command.CANCEL);
        world.store.rejects = change -> false;
        world.run(12_000);

        assertThat(world.state(canceled)).isEqualTo(MissionState.CANCELED);
        assertThat(world.summary(other).waitingFor()).isEqualTo(Wait.RECOVERY);
    }

    @Test
    void anOverdueStopEndsWithTheRobotsReportAfterUnparking() {
        registerByApi(SPEC);
        String id = world.submit(NEEDS_PLUGIN);
        robot.stopMillis = () -> ModelRobot.NEVER;
        world.hasPlugins = false;
        world.restart(0);
        world.run(11_000);
        assertThat(world.robotView().blocked()).isTrue();
        world.hasPlugins = true;
        loseKey(null);

        put(SPEC);
        assertThat(world.robotView().unconfirmedCancels()).hasSize(1);
        robot.finish(Report.ActionState.CANCELED, Map.of(), "");
        world.run(100);

        assertThat(world.robotView().unconfirmedCancels()).isEmpty();
        assertThat(world.state(id)).isEqualTo(MissionState.PAUSED);
        world.command(id, Command.RESUME);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Drive");
    }

    @Test
    void aLockedRobotWithASecretInItsUrlCanBePutAgainButNotMoved() {
        RobotSpec spec = RobotSpec.of(World.ROBOT, "model", "mqtt://user:secret@broker:1883/amr");
        registerByApi(spec);
        String id = world.submit("<Drive/>");
        loseKey("mqtt://broker:1883");

        assertThatThrownBy(() -> put(RobotSpec.of(World.ROBOT, "model", "mqtt://user:secret@other:1883/amr")))
                .hasMessageContaining("present address");
        put(spec);
        robot.succeed();
        world.run(100);

        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }
}
