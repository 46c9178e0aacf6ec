package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sortie.fleet.FleetHold;
import dev.sortie.fleet.RobotCall;
import dev.sortie.model.Command;
import dev.sortie.model.FleetView;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.SeenHolds;
import dev.sortie.model.Wait;
import dev.sortie.robot.Report;
import dev.sortie.shard.HoldPolicy;
import dev.sortie.store.Ids;
import dev.sortie.store.MissionStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HoldTest {
    private final World world = World.started();
    private final ModelRobot robot = world.robot();

    private void hold(Hold.Kind kind) {
        world.await(world.fleet().hold(World.ROBOT, kind));
        world.run(20);
    }

    private void failAction() {
        robot.finish(Report.ActionState.FAILED, Map.of(), "wheel slip");
        world.run(30);
    }

    private Hold.Kind kind() {
        Hold hold = world.robotView().hold();
        return hold == null ? null : hold.kind();
    }

    @Test
    void aHoldStopsItsMissionAndOutlastsARestart() {
        String id = world.submit("<Uninterruptible><Drive/></Uninterruptible>");
        String next = world.submit("<Dock/>");
        hold(Hold.Kind.OPERATOR);
        world.restart(0);
        assertThat(robot.running()).isEmpty();
        assertThat(Stream.of(id, next).map(world::summary))
                .extracting(MissionSummary::state, MissionSummary::waitingFor)
                .containsExactly(tuple(MissionState.PAUSED, Wait.HOLD), tuple(MissionState.QUEUED, Wait.HOLD));

        world.resumeRobot();
        assertThat(robot.startedTypes()).containsExactly("Drive", "Drive");
    }

    @Test
    void aHoldStopsTheRobotWhileTheStoreIsDownAndCannotBeLiftedThen() {
        world.submit("<Drive/>");
        world.store.down = true;
        world.run(2000);
        assertThatThrownBy(() -> hold(Hold.Kind.OPERATOR)).hasMessageContaining("not on disk");
        world.run(20);

        assertThat(robot.running()).isEmpty();
        assertThatThrownBy(world::resumeRobot).hasMessageContaining("nothing was changed");
    }

    @Test
    void aDrainedRobotFinishesItsMissionAndStartsNoOther() {
        world.submit("<Sequence><Drive/><Lift/></Sequence>");
        hold(Hold.Kind.DRAIN);
        world.submit(World.mission("<Dock/>", World.ROBOT, 9, true, null, null));
        robot.actionMillis = () -> 10;
        robot.succeed();
        world.run(1000);

        assertThat(robot.startedTypes()).containsExactly("Drive", "Lift");
    }

    @Test
    void aFleetHoldThatReachedOneShardHoldsAllAfterARestartAndIsNotLiftedByARobotsResume() {
        world.await(world.fleet().holdFleet(World.ROBOTS.get(1)));
        world.restart(0);
        world.resumeRobot();
        world.submit("<Drive/>");

        assertThat(kind()).isEqualTo(Hold.Kind.FLEET);
        assertThat(robot.runs).isEmpty();
    }

    @Test
    void aFailureHoldsBackWhatWasQueuedButNotWhatComesAfterIt() {
        world.submit("<Drive/>");
        String earlier = world.submit("<Dock/>");
        failAction();
        world.restart(0);
        assertThat(world.robotView().hold().reason()).contains("wheel slip");
        world.submit("<Lift/>");
        robot.succeed();
        world.run(30);
        assertThat(world.summary(earlier).waitingFor()).isEqualTo(Wait.HOLD);

        world.resumeRobot();
        assertThat(robot.startedTypes()).containsExactly("Drive", "Lift", "Dock");
    }

    @Test
    void aFailureHoldsNothingIfNoActionStartedOrTheSettingSaysSo() {
        world.submit("<AlwaysFailure/>");
        assertThat(kind()).isNull();

        world.holdPolicy = new HoldPolicy(false, 600_000);
        world.restart(0);
        world.submit("<Drive/>");
        failAction();
        assertThat(kind()).isNull();
    }

    @Test
    void aLongOutageHoldsOnlyRobotsWithMissionsEvenIfTheFirstStartAfterItCrashes() {
        world.submit("<Sequence><Sleep msec='100'/><Drive/></Sequence>");
        world.instance.kill();
        world.run(601_000);
        world.store.acquire(Ids.shardOf(World.ROBOT), world.wallMillis());
        world.restart(0);
        world.run(1000);
        assertThat(kind()).isEqualTo(Hold.Kind.OUTAGE);
        assertThat(world.await(world.fleet().robot(World.ROBOTS.get(1))).hold()).isNull();
        assertThat(robot.runs).isEmpty();

        world.await(world.fleet().resumeFleet(World.ROBOT));
        world.restart(0);
        world.run(200);
        assertThat(robot.startedTypes()).containsExactly("Drive");
    }

    @Test
    void theFleetsResumeLeavesAFailureHold() {
        world.submit("<Drive/>");
        world.submit("<Dock/>");
        failAction();
        world.store.markRestored();
        world.restart(0);
        assertThat(kind()).isEqualTo(Hold.Kind.OUTAGE);

        world.await(world.fleet().resumeFleet(World.ROBOT));
        assertThat(kind()).isEqualTo(Hold.Kind.FAILURE);
    }

    @Test
    void anEvacuationTakesAHeldRobotAndTheCleanupWaitsForTheAllClear() {
        world.submit("<Restartable><Finally><Drive/><Lift/></Finally></Restartable>");
        hold(Hold.Kind.OPERATOR);
        evacuate();
        robot.succeed();
        world.run(1000);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock");

        world.resumeRobot();
        robot.succeed();
        world.run(30);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Dock", "Lift", "Drive");
    }

    @Test
    void aCleanupThatAnEvacuationCutShortWaitsForAnOperator() {
        String id = world.submit("<Finally><Drive/><Lift/></Finally>");
        world.command(id, Command.CANCEL);
        hold(Hold.Kind.OPERATOR);
        evacuate();
        robot.succeed();
        world.resumeRobot();
        world.run(400_000);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Lift", "Dock");
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.OPERATOR);

        world.command(id, Command.RESUME);
        assertThat(robot.startedTypes()).containsExactly("Drive", "Lift", "Dock", "Lift");
    }

    @Test
    void onlyANewEvacuationRunsAfterARestore() {
        evacuate();
        world.store.markRestored();
        world.restart(0);
        world.run(1000);
        assertThat(robot.running()).isEmpty();

        evacuate();
        world.run(100);
        assertThat(robot.running()).hasSize(1);
    }

    @Test
    void aRobotKeepsEveryReasonAndIsResumedOnlyByOneWhoHasSeenThemAll() {
        holdFor(Hold.Kind.DRAIN, "tea");
        holdFor(Hold.Kind.OPERATOR, "lunch");
        SeenHolds stale = new SeenHolds(world.robotView().holds());
        holdFor(Hold.Kind.OPERATOR, "person under robot");
        SeenHolds seen = new SeenHolds(world.robotView().holds());
        holdFor(Hold.Kind.OPERATOR, "lunch");
        world.restart(0);
        assertThatThrownBy(() -> world.call(new RobotCall.ResumeRobot(World.ROBOT, stale, "ann")))
                .hasMessageContaining("have changed");
        assertThat(world.robotView().holds())
                .extracting(Hold::reason)
                .containsExactly("lunch", "person under robot", "tea");

        world.call(new RobotCall.ResumeRobot(World.ROBOT, seen, "ann"));
        assertThat(world.robotView().holds()).isEmpty();
    }

    @Test
    void ofTooManyHoldsTheFirstAndTheLatestStay() {
        for (int number = 0; number < 12; number++) {
            holdFor(Hold.Kind.OPERATOR, "" + number);
        }
        assertThat(world.robotView().holds())
                .extracting(Hold::reason)
                .containsExactly("0", "3", "4", "5", "6", "7", "8", "9", "10", "11");
    }

    @Test
    void aSecondFleetHoldThatReachedOneShardOutlastsARestartAndKeepsAStaleResumeFromAll() {
        Hold lunch = new Hold(Hold.Kind.FLEET, "lunch", "ann", Instant.EPOCH);
        Hold person = new Hold(Hold.Kind.FLEET, "person in aisle 4", "bob", Instant.ofEpochSecond(1));
        SeenHolds stale = new SeenHolds(List.of(lunch));
        int shard = Ids.shardOf(World.ROBOTS.get(1));
        IntStream.range(0, MissionStore.SHARDS).forEach(world.shardsInUse::add);
        world.restart(0);
        world.call(FleetHold.set(lunch));
        world.call(new FleetHold(FleetHold.Operation.HOLD, person, null, shard));
        world.call(FleetHold.set(new Hold(Hold.Kind.FLEET, "lunch", "ann", Instant.ofEpochSecond(2))));
        world.restart(0);

        assertThatThrownBy(() -> world.call(FleetHold.resume(stale))).hasMessageContaining("have changed");
        assertThatThrownBy(() -> world.call(new FleetHold(FleetHold.Operation.RESUME, null, stale, shard)))
                .hasMessageContaining("have changed");
        assertThat(world.robotView().holds()).containsExactly(lunch, person);
        assertThat(world.call(FleetHold.GET)).isEqualTo(new FleetView(lunch, List.of(lunch, person)));

        world.call(FleetHold.resume(new SeenHolds(List.of(lunch, person))));
        assertThat(kind()).isNull();
    }

    private void holdFor(Hold.Kind kind, String reason) {
        world.call(new RobotCall.HoldRobot(World.ROBOT, kind, reason, "bob"));
        world.run(20);
    }

    @Test
    void anEvacuationFromBetweenTwoRestoresIsStoppedByTheSecond() {
        world.submit("<Drive/>");
        world.store.markRestored();
        world.restart(0);
        evacuate();
        world.run(100);
        assertThat(robot.running()).hasSize(1);

        world.store.markRestored();
        world.restart(0);
        world.run(1000);
        assertThat(robot.running()).isEmpty();
    }

    private void evacuate() {
        world.submit(World.mission("<Dock/>", World.ROBOT, 0, false, null, null)
                .with(new MissionOptions(1, OnPreempt.ASK, null, true, null), null));
    }
}
