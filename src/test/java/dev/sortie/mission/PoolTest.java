package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.dispatch.PoolDispatcher;
import dev.sortie.engine.Failure;
import dev.sortie.fleet.FleetHold;
import dev.sortie.fleet.MissionCall;
import dev.sortie.fleet.MoveMission;
import dev.sortie.model.Command;
import dev.sortie.model.EventBatch;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionView;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.PoolRule;
import dev.sortie.model.SeenHolds;
import dev.sortie.model.Submission;
import dev.sortie.model.Wait;
import dev.sortie.robot.IdleTree;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotSpec;
import dev.sortie.store.Ids;
import dev.sortie.store.MissionStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoolTest {
    private static final String ONE = World.ROBOTS.get(0);
    private static final String TWO = World.ROBOTS.get(1);
    private static final PoolRule ANY = new PoolRule(null, null, null);

    private IdleTree idle;
    private World world = start();

    private World start() {
        return World.site(site -> site.specs = id -> new RobotSpec(
                id,
                "model",
                null,
                null,
                null,
                Map.of(),
                null,
                Map.of("kind", id.equals(ONE) ? "tug" : "cart"),
                id.equals(ONE) ? idle : null));
    }

    private static PoolRule kind(String kind) {
        return new PoolRule(Map.of("kind", kind), null, null);
    }

    static Submission order(String nodes, PoolRule pool, int priority) {
        return World.mission(nodes, null, priority, false, null, null)
                .with(MissionOptions.DEFAULT.with(Map.of(), pool), null);
    }

    private String submit(Submission order) {
        String id = world.submit(order);
        world.run(100);
        return id;
    }

    private String submit(PoolRule pool, int priority) {
        return submit(order("<Drive/>", pool, priority));
    }

    private List<String> running(String robot) {
        return world.robot(robot).running().stream()
                .map(run -> run.start.missionId())
                .toList();
    }

    private void finish(String robot) {
        world.robot(robot).succeed();
        world.run(100);
    }

    @Test
    void ordersGoByPriorityAndThenByAgeUnderTheirOwnIds() {
        String first = submit(kind("tug"), 0);
        String old = submit(kind("tug"), 0);
        String young = submit(new PoolRule(Map.of("kind", "tug"), "robot.battery > 1", null), 0);
        String urgent = submit(kind("tug"), 5);
        assertThat(world.summary(old).robot()).isNull();
        assertThat(world.summary(old).waitingReason()).contains("busy");
        for (String next : List.of(first, urgent, old, young)) {
            assertThat(running(ONE)).containsExactly(next);
            assertThat(world.summary(next).robot()).isEqualTo(ONE);
            finish(ONE);
            assertThat(world.state(next)).isEqualTo(MissionState.SUCCEEDED);
            RecordCheck.of(world, next);
        }
        assertThat(world.robot(TWO).runs).isEmpty();
        assertThat(world.store.documents).isEmpty();
    }

    @Test
    void theHighestPreferenceWinsByTheLatestTelemetry() {
        PoolRule fullest = new PoolRule(null, null, "robot.battery");
        for (String robot : List.of(TWO, ONE, TWO)) {
            World.ROBOTS.forEach(each -> world.robot(each).set("battery", each.equals(robot) ? 90.0 : 40.0));
            world.run(5);
            assertThat(world.summary(submit(fullest, 0)).robot()).isEqualTo(robot);
            finish(robot);
        }
    }

    @Test
    void whenFollowsTheTelemetryAndTheBlackboard() {
        PoolRule rule = new PoolRule(null, "robot.battery > order.needs", null);
        Submission needy = order("<Drive/>", rule, 0).withBlackboard(Map.of("order", Map.of("needs", 90)));
        String first = submit(needy);
        String second = submit(needy);
        assertThat(world.summary(first).waitingReason()).contains("'when'").endsWith("it is false.");
        world.robot(TWO).set("battery", 95.0);
        world.run(700);
        assertThat(running(TWO)).containsExactly(first);
        world.call(new MissionCall.Write(second, Map.of("order", Map.of("needs", 10)), "tester"));
        world.run(100);
        assertThat(running(ONE)).containsExactly(second);
    }

    @Test
    void aWaitingMissionSaysWhyNoRobotFits() {
        assertThat(world.summary(submit(kind("crane"), 0)).waitingReason())
                .isEqualTo("No robot has the labels kind:crane.");
        assertThat(world.summary(submit(order("<Fly/>", ANY, 0))).waitingReason())
                .contains("lacks", "Fly");
        assertThat(world.summary(submit(order("<Condition ID='Drive'/>", ANY, 0)))
                        .waitingReason())
                .contains("The tree loads for no robot");
        assertThat(world.summary(submit(new PoolRule(null, "robot.batery > 1", null), 0))
                        .waitingReason())
                .contains("no telemetry 'batery'");
        World.ROBOTS.forEach(robot -> assertThat(world.robot(robot).runs).isEmpty());
    }

    @Test
    void aRuleThatCannotWorkIsRefused() {
        assertThatThrownBy(() -> submit(new PoolRule(null, "robot.battery >", null), 0))
                .hasMessageContaining("'pool.when'");
        assertThatThrownBy(() -> submit(new PoolRule(null, null, "x = 1"), 0)).hasMessageContaining("may only read");
    }

    @Test
    void aForgottenOperatorDropsNoCondition() {
        assertThatThrownBy(() -> submit(new PoolRule(null, "robot.battery > 90 robot.Charged", null), 0))
                .hasMessageContaining("Join conditions");
    }

    @ParameterizedTest
    @EnumSource(names = {"OPERATOR", "DRAIN"})
    void aHeldRobotGetsNoWork(Hold.Kind kind) {
        world.await(world.fleet().hold(ONE, kind));
        String id = submit(kind("tug"), 0);
        assertThat(world.summary(id).waitingReason()).contains("held");
        world.resumeRobot();
        world.run(100);
        assertThat(running(ONE)).containsExactly(id);
    }

    @Test
    void aRobotThatHasFailedIsPassedOver() {
        submit(kind("tug"), 0);
        world.robot().finish(Report.ActionState.FAILED, Map.of(), "stuck");
        world.run(100);
        assertThat(world.summary(submit(ANY, 0)).robot()).isEqualTo(TWO);
        assertThat(world.summary(submit(ANY, 0)).robot()).isNull();
    }

    @Test
    void whatARobotHasNotBegunReturnsToThePool() {
        world.robot(TWO).set("battery", 10.0);
        world.commitMillis = () -> 100;
        String id = world.await(world.fleet().submit(order("<Drive/>", new PoolRule(null, null, "robot.battery"), 0)))
                .mission()
                .summary()
                .id();
        world.runUntil(() -> ONE.equals(world.store.missions.get(id).robot()), 1000);
        var unused =
                world.instance.shards.get(Ids.shardOf(ONE)).holds().hold(ONE, Hold.Kind.DRAIN, "service", "tester");
        world.run(2000);
        assertThat(running(TWO)).containsExactly(id);
        assertThat(world.view(id).commands())
                .extracting(MissionView.Given::command)
                .containsExactly("assign", "return", "assign");
    }

    @Test
    void aQueuedMissionIsMovedBetweenRobotsAndPools() {
        String running = world.submit("<Drive/>");
        String second = world.submit("<Drive/>");
        String third = world.submit("<Drive/>");
        assertThatThrownBy(() -> world.call(new MoveMission(running, TWO, null, null, "tester")))
                .hasMessageContaining("Only one that is QUEUED");
        world.call(new MoveMission(third, null, null, 3, "tester"));
        assertThat(world.robotView().queue()).containsExactly(third, second);
        assertThat(world.call(new MoveMission(second, TWO, null, null, "tester"))
                        .summary()
                        .robot())
                .isEqualTo(TWO);
        assertThat(world.call(new MoveMission(third, null, kind("cart"), null, "tester"))
                        .summary()
                        .robot())
                .isNull();
        assertThat(running(TWO)).containsExactly(second);
        world.restart(100);
        world.command(second, Command.CANCEL);
        world.run(200);
        assertThat(running(TWO)).containsExactly(third);
    }

    @Test
    void aClientFollowsAMissionFromThePoolToItsRobot() {
        submit(kind("tug"), 0);
        String id = submit(kind("tug"), 0);
        long seen = world.await(world.fleet().events(id, null)).events().get(0).id();
        finish(ONE);
        List<EventBatch.Event> events =
                world.await(world.fleet().events(id, seen)).events();
        assertThat(events.get(0).id()).isGreaterThan(seen);
        assertThat(events.get(0).data()).contains("RUNNING", ONE);
    }

    @Test
    void anOrderThatHasNotStartedInTimeExpires() {
        Instant startBy = Instant.ofEpochMilli(world.wallMillis() + 1000);
        String id = submit(World.mission("<Drive/>", null, 0, false, null, null)
                .with(new MissionOptions(1, OnPreempt.ASK, startBy, false, null).with(Map.of(), kind("crane")), null));
        world.run(1000);
        assertThat(world.summary(id).error().kind()).isEqualTo(Failure.Kind.EXPIRED);
    }

    @Test
    void ordersFromBeforeALongOutageWaitForTheOperator() {
        world.await(world.fleet().hold(ONE, Hold.Kind.DRAIN));
        String stale = submit(kind("tug"), 0);
        world.restart(3_600_000);
        world.resumeRobot();
        world.restart(100);
        world.run(2000);
        assertThat(world.summary(stale).waitingFor()).isEqualTo(Wait.HOLD);
        assertThat(world.summary(submit(kind("cart"), 0)).robot()).isEqualTo(TWO);
        world.call(new FleetHold(FleetHold.Operation.RESUME, null, null, PoolDispatcher.SHARD));
        world.run(100);
        assertThat(running(ONE)).containsExactly(stale);
    }

    @Test
    void anOrderThatAnOutageFindsBetweenTwoShardsWaitsToo() {
        String id = world.await(world.fleet().submit(order("<Drive/>", kind("tug"), 0)))
                .mission()
                .summary()
                .id();
        world.store.afterCommit = () -> {
            if (world.store.missions.get(id).robot() != null) {
                world.instance.kill();
            }
        };
        world.run(200);
        world.store.afterCommit = () -> {};
        assertThat(world.store.documents).hasSize(1);
        world.restart(3_600_000);
        world.run(2000);
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.HOLD);
        assertThat(world.robot().runs).isEmpty();
    }

    @Test
    void whenIsCheckedAgainAfterTheIdleTreesCleanup() {
        idle = new IdleTree("charge", null);
        world = start();
        world.run(1500);
        String id = submit(new PoolRule(Map.of("kind", "tug"), "robot.battery > 50", null), 0);
        world.robot().set("battery", 20.0);
        finish(ONE);
        assertThat(world.summary(id).robot()).isNull();
        assertThat(world.robot().startedTypes()).doesNotContain("Drive");
    }

    @Test
    void anOrderThatCannotBeLoadedKeepsNoOtherWaiting() {
        submit(kind("tug"), 0);
        String broken = submit(order("<Lift/>", kind("tug"), 0));
        String next = submit(kind("tug"), 0);
        world.store.recipes.remove(world.store.missions.get(broken).recipe());
        finish(ONE);
        assertThat(running(ONE)).containsExactly(next);
        assertThat(world.summary(broken).waitingReason()).contains("could not be loaded");
    }

    @Test
    void theIdleTreeRunsWhenItIsDueAndGivesWayAfterItsCleanup() {
        idle = new IdleTree("charge", "robot.battery < 50");
        world = start();
        world.run(5000);
        assertThat(world.robot().runs).isEmpty();
        world.robot().set("battery", 20.0);
        world.run(1000);
        String charging = running(ONE).get(0);
        assertThat(world.summary(charging).idle()).isTrue();
        assertThat(world.summary(submit(ANY, 0)).robot())
                .as("a free robot goes first")
                .isEqualTo(TWO);
        String order = submit(ANY, 0);
        finish(ONE);
        assertThat(world.robot().startedTypes()).containsExactly("Dock", "Lift", "Drive");
        assertThat(world.state(charging)).isEqualTo(MissionState.CANCELED);
        assertThat(running(ONE)).containsExactly(order);
        finish(ONE);
        world.run(1500);
        assertThat(world.robot().startedTypes()).endsWith("Drive", "Dock");
    }

    @Test
    void anIdleTreeThatWasStoppedStaysStoppedUntilTheRobotIsResumed() {
        idle = new IdleTree("charge", "robot.battery < 90");
        world = start();
        world.run(1500);
        world.command(running(ONE).get(0), Command.CANCEL);
        finish(ONE);
        world.restart(100);
        world.run(600_000);
        assertThat(world.robot().runs).hasSize(2);
        world.resumeRobot();
        world.run(1500);
        assertThat(running(ONE)).hasSize(1);
    }

    @Test
    void anIdleTreeWithoutWhenRunsOnceAfterEachMission() {
        idle = new IdleTree("home", null);
        world = start();
        world.robot().actionMillis = () -> 10;
        world.run(600_000);
        world.submit("<Drive/>");
        world.run(600_000);
        assertThat(world.robot().startedTypes()).containsExactly("Dock", "Lift", "Drive", "Dock", "Lift");
    }

    @Test
    void noIdleTreeStartsAfterALongOutage() {
        idle = new IdleTree("charge", "robot.battery < 50");
        world = start();
        world.restart(3_600_000);
        world.robot().set("battery", 20.0);
        world.run(10_000);
        assertThat(world.robot().runs).isEmpty();
        assertThat(world.robotView().hold().kind()).isEqualTo(Hold.Kind.OUTAGE);
    }

    @Test
    void theFleetShowsTheHoldOnStaleOrdersAndAResumeThatHasNotSeenItIsRefused() {
        world.await(world.fleet().hold(ONE, Hold.Kind.DRAIN));
        String stale = submit(kind("tug"), 0);
        IntStream.range(0, MissionStore.SHARDS).forEach(world.shardsInUse::add);
        world.restart(3_600_000);
        world.resumeRobot();
        assertThatThrownBy(() -> world.call(FleetHold.resume(new SeenHolds(List.of()))))
                .hasMessageContaining("have changed");

        List<Hold> shown = world.call(FleetHold.GET).holds();
        assertThat(shown).extracting(Hold::kind).containsExactly(Hold.Kind.OUTAGE);
        world.call(FleetHold.resume(new SeenHolds(shown)));
        world.run(100);
        assertThat(running(ONE)).containsExactly(stale);
        assertThat(world.call(FleetHold.GET).holds()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anIdleTreeThatWasCanceledWhileParkedStaysStopped(boolean robotIsMissing) {
        idle = new IdleTree("charge", "robot.battery < 90");
        world = start();
        world.run(1500);
        String parked = running(ONE).get(0);
        world.instance.kill();
        if (robotIsMissing) {
            world.configured = List.of();
        } else {
            world.store.editCheckpoint(parked, json -> json.replace("\"format\":1", "\"format\":99"));
        }
        world.restart(0);
        world.command(parked, Command.CANCEL);
        world.configured = World.ROBOTS;
        world.restart(0);
        world.run(60_000);
        assertThat(world.robot().runs).hasSize(1);
        world.resumeRobot();
        world.run(1500);
        assertThat(running(ONE)).hasSize(1);
    }

    @Test
    void theScriptsOfWaitingOrdersCountAsTheirMemory() {
        world.heap = 88 << 20;
        world.restart(0);
        world.await(world.fleet().hold(ONE, Hold.Kind.DRAIN));
        String queued = world.submit("<Drive/>");
        // Compiled, the two scripts take 76 KB, and orders whose scripts differ share nothing.
        String sum = ("(" + "a+".repeat(95) + "a)+").repeat(10);
        IntFunction<PoolRule> large = order -> new PoolRule(Map.of("kind", "crane"), sum + "a>" + order, sum + order);
        assertThatThrownBy(() -> IntStream.range(0, 44 * 1024 / 76).forEach(order -> submit(large.apply(order), 0)))
                .hasMessageContaining("memory");
        assertThatThrownBy(() -> world.call(new MoveMission(queued, null, large.apply(0), null, "tester")))
                .hasMessageContaining("memory");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<ScriptCondition code='robot.load &lt; 5'/>",
                "<ScriptCondition code='robot.pose.y &lt; 5'/>",
                "<Drive to='{robot.home}'/>",
                "<ScriptCondition code='robot.battery > 30'/>",
                "<ScriptCondition code='robot.pose.x * 2 > 1'/>",
                "<Sleep msec='{robot.battery}'/>",
                "<PathClear/>"
            })
    void aRobotWhoseTelemetryFailsAnOrderIsHeldAndLosesNoOther(String step) {
        world.robot(ONE).setAll(Map.of("battery", "low", "PathClear", "maybe", "pose", Map.of("x", "lost")));
        List<String> orders = backlog(step);

        assertThat(orders.stream().map(world::state))
                .containsExactly(MissionState.FAILED, MissionState.QUEUED, MissionState.QUEUED);
        assertThat(world.robotView().hold().kind()).isEqualTo(Hold.Kind.FAILURE);
        assertThat(world.robotView().hold().reason()).contains(orders.get(0), "telemetry");
        assertThat(world.robot(ONE).runs).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<AlwaysFailure/>",
                "<ScriptCondition code='robot.battery > 99'/>",
                "<ScriptCondition code='robot.battery > needs'/>",
                "<Script code=\"needs := 'much'; enough := robot.battery > needs\"/>",
                "<Drive to='{nowhere}' from='{robot.battery}'/>",
                "<Drive to='{nowhere}' from='{robot.zone}'/>",
                "<ScriptCondition code=\"robot.zone == 'hall' &amp;&amp; weight > 5\"/>",
                "<AlwaysFailure/><ScriptCondition code='robot.load &lt; 5'/>"
            })
    void ordersThatFailForTheirOwnReasonsHoldNoRobot(String step) {
        world.robot(ONE).setAll(Map.of("zone", "hall"));

        assertThat(backlog(step)).extracting(world::state).containsOnly(MissionState.FAILED);
        assertThat(world.robotView().holds()).isEmpty();
    }

    @Test
    void aMissionThatNamesItsRobotDoesNotHoldItForMissingTelemetry() {
        String id = world.submit("<ScriptCondition code='robot.load > 5'/>");
        world.run(100);

        assertThat(world.state(id)).isEqualTo(MissionState.FAILED);
        assertThat(world.robotView().holds()).isEmpty();
    }

    /** Lets the first robot loose on three waiting orders that begin with this step. */
    private List<String> backlog(String step) {
        world.await(world.fleet().hold(ONE, Hold.Kind.DRAIN));
        List<String> orders = IntStream.range(0, 3)
                .mapToObj(number -> submit(order("<Sequence>" + step + "<Drive/></Sequence>", kind("tug"), 0)))
                .toList();
        world.resumeRobot();
        world.run(3000);
        return orders;
    }
}
