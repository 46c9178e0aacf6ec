package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.claim.ClaimNotice;
import dev.sortie.claim.Claims;
import dev.sortie.engine.Failure;
import dev.sortie.fleet.MissionCall;
import dev.sortie.fleet.ResourceCall;
import dev.sortie.model.Command;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionState;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.ResourceView;
import dev.sortie.model.Wait;
import dev.sortie.robot.Report;
import dev.sortie.store.Document;
import dev.sortie.testing.Client;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResourceTest {
    private static final String ONE = World.ROBOTS.get(0);
    private static final String TWO = World.ROBOTS.get(1);
    private static final String RIDE = with("lift", "<Drive/>");
    private static final String ASK = "<AskOperator question='Done?'/>";

    private final World world = World.site(site -> {});

    @BeforeEach
    void defineResources() {
        Stream.of("lift", "a", "b").forEach(name -> world.call(new ResourceCall.PutResource(name, 1)));
    }

    private static String with(String names, String child) {
        return "<WithResource name='" + names + "'>" + child + "</WithResource>";
    }

    private String submit(String nodes, String robot, int priority, boolean preempt) {
        String id = world.submit(World.mission(nodes, robot, priority, preempt, null, null));
        world.run(50);
        return id;
    }

    private String submit(String nodes, String robot) {
        return submit(nodes, robot, 0, false);
    }

    private ResourceView view(String name) {
        return world.call(new ResourceCall.GetResource(name));
    }

    private List<String> holders(String name) {
        world.run(50);
        return view(name).holders().stream()
                .map(holder -> holder.mission() + (holder.kept() ? " kept" : ""))
                .toList();
    }

    private void answer(String id) {
        world.call(new MissionCall.Reply(id, world.view(id).questions().get(0).id(), "yes", "tester"));
    }

    private void end(String robot, Report.ActionState state) {
        world.robot(robot).finish(state, Map.of(), "");
        world.run(50);
    }

    @Test
    void grantsGoByPriorityAndAgeWithinTheCapacity() {
        world.call(new ResourceCall.PutResource("lift", 2));
        List<String> ids = Stream.of(0, 0, 0, 0, 7)
                .map(priority -> submit(with("lift", ASK), null, priority, false))
                .toList();
        assertThat(holders("lift")).containsExactly(ids.get(0), ids.get(1));
        assertThat(view("lift").waiting())
                .extracting(ResourceView.Waiter::mission)
                .containsExactly(ids.get(4), ids.get(2), ids.get(3));
        assertThat(world.summary(ids.get(2)).waitingFor()).isEqualTo(Wait.RESOURCE);
        assertThatThrownBy(() -> world.call(new ResourceCall.PutResource("lift", 1)))
                .hasMessageContaining("2 holders");
        assertThatThrownBy(() -> world.call(new ResourceCall.DeleteResource("lift")))
                .hasMessageContaining("held");
        world.restart(100);
        world.run(300);
        for (int next : new int[] {0, 4, 1, 2, 3}) {
            answer(ids.get(next));
            assertThat(world.state(ids.get(next))).isEqualTo(MissionState.SUCCEEDED);
            RecordCheck.of(world, ids.get(next));
        }
        assertThat(holders("lift")).isEmpty();
        assertThat(world.store.documents).hasSize(3);
    }

    @Test
    void aRobotThatStoppedInsideKeepsTheGrantUntilItIsReleased() {
        String first = submit(RIDE, ONE);
        String second = submit(RIDE, TWO);
        assertThatThrownBy(() -> world.call(new ResourceCall.ReleaseResource("lift", null, null, "tester")))
                .hasMessageContaining("cancel the mission first");
        world.command(first, Command.CANCEL);
        world.restart(100);
        assertThat(holders("lift")).containsExactly(first + " kept");
        assertThat(world.robot(TWO).runs).isEmpty();
        world.run(6000);
        assertThat(world.summary(second).waitingReason()).startsWith("The robot amr-1 has kept lift");
        assertThatThrownBy(() -> world.call(new ResourceCall.ReleaseResource("lift", ONE, second, "tester")))
                .hasMessageContaining("does not keep");
        world.call(new ResourceCall.ReleaseResource("lift", null, null, "tester"));
        assertThat(world.robot(TWO).running()).hasSize(1);
    }

    @Test
    void theRobotsNextMissionTakesAKeptGrantOverAndEndsItOnlyByDrivingOut() {
        String failed = submit("<Sequence><Dock/>" + RIDE + "</Sequence>", ONE);
        end(ONE, Report.ActionState.SUCCEEDED);
        String waiting = submit(RIDE, TWO, 9, false);
        end(ONE, Report.ActionState.FAILED);
        assertThat(world.state(submit(with("lift", "<AlwaysSuccess/>"), ONE))).isEqualTo(MissionState.SUCCEEDED);
        assertThat(holders("lift")).containsExactly(failed + " kept");
        String retry = world.submit(world.retryOf(failed, false, Map.of()));
        assertThat(holders("lift")).containsExactly(retry);
        end(ONE, Report.ActionState.SUCCEEDED);
        assertThat(world.robot().startedTypes()).containsExactly("Dock", "Drive", "Drive");
        assertThat(holders("lift")).containsExactly(waiting);
    }

    @Test
    void aRetryWaitsForTheGrantBeforeItGoesOnInside() {
        String failed = submit(with("lift", "<Finally><Drive/><Dock/></Finally>"), ONE);
        end(ONE, Report.ActionState.FAILED);
        end(ONE, Report.ActionState.SUCCEEDED);
        submit(RIDE, TWO);
        String retry = world.submit(world.retryOf(failed, false, Map.of()));
        world.run(100);
        assertThat(world.summary(retry).waitingFor()).isEqualTo(Wait.RESOURCE);
        world.command(retry, Command.CANCEL);
        assertThat(world.state(retry)).isEqualTo(MissionState.CANCELED);
        assertThat(world.robot().runs).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"SUCCEEDED, false", "FAILED, true"})
    void afterACancelTheCleanupDecides(Report.ActionState cleanup, boolean kept) {
        String id = submit(with("lift", "<Finally><Drive/><Dock/></Finally>"), ONE);
        world.command(id, Command.CANCEL);
        assertThat(holders("lift")).containsExactly(id);
        end(ONE, cleanup);
        assertThat(holders("lift")).isEqualTo(kept ? List.of(id + " kept") : List.of());
        RecordCheck.of(world, id);
    }

    @Test
    void aCleanupOnTheWayInEndsNoGrant() {
        String id = submit(
                with("lift", "<Sequence><Finally><Drive/><AlwaysSuccess/></Finally>" + ASK + "</Sequence>"), ONE);
        end(ONE, Report.ActionState.SUCCEEDED);
        world.command(id, Command.CANCEL);
        assertThat(holders("lift")).containsExactly(id + " kept");
    }

    @Test
    void aWaiterThatIsOutOfReachOrParkedIsPassedOverUntilItIsBack() {
        String holder = submit(with("lift", ASK), null);
        String offline = submit(RIDE, ONE);
        String parked = submit(RIDE, TWO);
        world.configured = List.of(ONE);
        world.restart(100);
        world.robot().dropLinks();
        world.robot().reachable = false;
        world.run(5000);
        answer(holder);
        assertThat(holders("lift")).isEmpty();
        world.robot().reachable = true;
        world.run(5000);
        assertThat(holders("lift")).containsExactly(offline);
        world.configured = World.ROBOTS;
        world.restart(100);
        world.run(500);
        end(ONE, Report.ActionState.SUCCEEDED);
        assertThat(holders("lift")).containsExactly(parked);
    }

    @Test
    void aRescueThatWaitsForThePausedHolderOfItsOwnRobotIsACycle() {
        world.command(submit(with("a", "<Drive/>"), ONE), Command.PAUSE);
        submit(with("b", with("a", "<Drive/>")), TWO);
        String rescue = world.submit(World.mission(with("b", "<Dock/>"), ONE, 9, true, null, null)
                .with(new MissionOptions(1, OnPreempt.ASK, null, true, null), null));
        world.run(200);
        assertThat(world.summary(rescue).error().kind()).isEqualTo(Failure.Kind.DEADLOCK);
    }

    @Test
    void whatARescueHasLeftInsideIsNotUndoneByTheMissionThatItInterrupted() {
        String paused = submit(with("lift", "<Sequence><Drive/><Sleep msec='5000'/></Sequence>"), ONE);
        end(ONE, Report.ActionState.SUCCEEDED);
        world.command(paused, Command.PAUSE);
        String rescue = world.submit(World.mission(RIDE, ONE, 9, true, null, null)
                .with(new MissionOptions(1, OnPreempt.ASK, null, true, null), null));
        world.run(100);
        world.command(rescue, Command.CANCEL);
        world.command(paused, Command.RESUME);
        world.run(6000);
        assertThat(world.state(paused)).isEqualTo(MissionState.SUCCEEDED);
        assertThat(holders("lift")).containsExactly(rescue + " kept");
    }

    @Test
    void aDamagedNoticeHoldsUpNoOtherMission() {
        world.store.documents.put(
                List.of(ClaimNotice.KIND, "x"),
                new Document(Claims.SHARD, ClaimNotice.KIND, "x", "{\"type\": \"LATER\"}"));
        assertThat(world.state(submit(with("lift", "<AlwaysSuccess/>"), null))).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void theCleanupOfAnInnerGrantSaysNothingOfTheOuterOne() {
        String id = submit(
                with("a", "<Sequence>" + with("b", "<Finally><Drive/><Dock/></Finally>") + "<Lift/></Sequence>"), ONE);
        world.command(id, Command.CANCEL);
        end(ONE, Report.ActionState.SUCCEEDED);
        assertThat(holders("b")).isEmpty();
        assertThat(holders("a")).containsExactly(id + " kept");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<Timeout msec='500'><WithResource name='lift' on_abort='release'><Drive/></WithResource></Timeout>",
                "<WithResource name='lift'><ForceSuccess><Timeout msec='500'><Drive/></Timeout></ForceSuccess></WithResource>"
            })
    void noGrantEndsBeforeTheRobotHasConfirmedItsStop(String tree) {
        world.robot().stopMillis = () -> 3000;
        String id = submit(tree, ONE);
        world.run(2500);
        assertThat(holders("lift")).containsExactly(id);
        world.run(1500);
        assertThat(holders("lift")).isEmpty();
        RecordCheck.of(world, id);
    }

    @Test
    void aStopThatIsNeverConfirmedLeavesTheGrantWithTheRobot() {
        world.robot().stopMillis = () -> ModelRobot.NEVER;
        String id = submit("<WithResource name='lift' on_abort='release'><Drive/></WithResource>", ONE);
        world.command(id, Command.CANCEL);
        world.run(15_000);
        assertThat(world.state(id).isFinal()).isTrue();
        assertThat(holders("lift")).containsExactly(id + " kept");
    }

    @Test
    void aPauseKeepsAGrantAndAPausedWaiterIsPassedOverButKeepsItsAge() {
        String holder = submit(RIDE, ONE);
        List<String> ids =
                Stream.generate(() -> submit(with("lift", ASK), null)).limit(3).toList();
        world.command(holder, Command.PAUSE);
        world.command(ids.get(0), Command.PAUSE);
        assertThat(holders("lift")).containsExactly(holder);
        world.command(holder, Command.RESUME);
        end(ONE, Report.ActionState.SUCCEEDED);
        assertThat(holders("lift")).containsExactly(ids.get(1));
        world.command(ids.get(0), Command.RESUME);
        answer(ids.get(1));
        assertThat(holders("lift")).containsExactly(ids.get(0));
    }

    @Test
    void aPreemptionWaitsForAGrantToEndButNotForOneToCome() {
        submit("<Sequence>" + RIDE + "<Lift/></Sequence>", ONE);
        submit(RIDE, TWO);
        World.ROBOTS.forEach(robot -> submit("<Dock/>", robot, 9, true));
        assertThat(world.robot(ONE).startedTypes()).containsExactly("Drive");
        assertThat(world.robot(TWO).startedTypes()).containsExactly("Dock");
        end(ONE, Report.ActionState.SUCCEEDED);
        assertThat(world.robot(ONE).startedTypes()).containsExactly("Drive", "Dock");
        assertThat(holders("lift")).isEmpty();
    }

    @Test
    void aClaimForTwoTakesBothOrNeitherAndIsNotOvertaken() {
        String first = submit(with("a", ASK), null);
        String both = submit(with("a;b", ASK), null);
        submit(with("b", ASK), null);
        assertThat(holders("b")).isEmpty();
        answer(first);
        assertThat(List.of(holders("a"), holders("b"))).containsOnly(List.of(both));
    }

    @Test
    void aKeptPlaceNeverMakesACycle() {
        String nested = submit(with("a", "<Sequence>" + ASK + with("b", "<AlwaysSuccess/>") + "</Sequence>"), null);
        String both = submit(with("a;b", ASK), null);
        answer(nested);
        assertThat(holders("b")).containsExactly(both);
    }

    @Test
    void aCycleFailsItsYoungestMissionAndNamesAllInIt() {
        List<String> ids = Stream.of("a b", "b lift", "lift a")
                .map(names -> names.split(" ", 0))
                .map(names -> submit(
                        with(
                                names[0],
                                "<Sequence>" + ASK + "<RetryUntilSuccessful num_attempts='-1'>"
                                        + with(names[1], "<AlwaysSuccess/>") + "</RetryUntilSuccessful></Sequence>"),
                        null))
                .toList();
        Stream.of(2, 0, 1).map(ids::get).forEach(this::answer);
        world.run(100);
        assertThat(ids)
                .map(world::state)
                .containsExactly(MissionState.SUCCEEDED, MissionState.SUCCEEDED, MissionState.FAILED);
        assertThat(world.summary(ids.get(2)).error().kind()).isEqualTo(Failure.Kind.DEADLOCK);
        assertThat(world.summary(ids.get(2)).error().message()).contains(ids).contains("holds lift and waits for a");
    }

    @Test
    void aWaitBesideAGrantIsNoCycle() {
        String beside = submit(
                "<Parallel>" + with("a", ASK) + "<Delay delay_msec='500'>" + with("b", "<AlwaysSuccess/>")
                        + "</Delay></Parallel>",
                null);
        String nested = submit(with("b", with("a", "<AlwaysSuccess/>")), null);
        world.run(1000);
        answer(beside);
        world.run(100);
        assertThat(List.of(beside, nested)).map(world::state).containsOnly(MissionState.SUCCEEDED);
    }

    @Test
    void aLoopDoesNotStarveAnotherWaiter() {
        submit("<Repeat num_cycles='-1'>" + with("lift", "<Sleep msec='200'/>") + "</Repeat>", null);
        String other = submit(with("lift", ASK), null);
        world.run(200);
        assertThat(holders("lift")).containsExactly(other);
    }

    @Test
    void anUnknownResourceIsRefusedOrFailsItsNode() {
        assertThatThrownBy(() -> submit(with("lyft", ASK), null))
                .hasMessageContaining("no resource 'lyft'")
                .hasMessageContaining("'lift'");
        String id = submit("<Sequence><Script code=\"which := 'lyft'\"/>" + with("{which}", ASK) + "</Sequence>", null);
        assertThat(world.summary(id).error().message()).contains("there is no resource 'lyft'");
    }

    @Test
    void aNumberCanNameAResource() {
        world.call(new ResourceCall.PutResource("7", 1));
        String id = submit("<Sequence><Script code='floor := 7'/>" + with("{floor}", ASK) + "</Sequence>", null);
        assertThat(holders("7")).containsExactly(id);
    }

    @Test
    void aHeldGrantCannotBeSwappedForAnother() {
        String id = submit(RIDE, ONE);
        world.command(id, Command.PAUSE);
        assertThatThrownBy(() -> world.await(world.fleet().replaceTree(id, Client.tree(with("a", "<Drive/>")))))
                .hasMessageContaining("no counterpart");
        world.await(world.fleet().replaceTree(id, Client.tree(with("lift", "<Sequence><Drive/><Dock/></Sequence>"))));
        world.command(id, Command.RESUME);
        end(ONE, Report.ActionState.SUCCEEDED);
        assertThat(holders("lift")).containsExactly(id);
        end(ONE, Report.ActionState.SUCCEEDED);
        assertThat(holders("lift")).isEmpty();
    }
}
