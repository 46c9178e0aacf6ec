package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.fleet.FleetHold;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.SeenHolds;
import dev.sortie.store.Ids;
import dev.sortie.store.MissionStore;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A schedule through crashes, takeovers and holds. The world begins on a full minute. */
class ScheduleFiringTest {
    private static final String EACH_MINUTE = "* * * * *";
    private static final String QUICK = "<AlwaysSuccess/>";

    private final World world = World.started();
    private final ModelSchedules schedules = world.schedules;

    private void put(String cron, String nodes) {
        world.await(schedules.put(cron, nodes));
    }

    private void runToSecond(double second) {
        world.run((long) (second * 1000) - world.now());
    }

    private void resumeFleet() {
        world.await(world.fleet().resumeFleet(ModelSchedules.NAME));
    }

    /** Each as its second and its outcome. */
    private List<String> runs() {
        long zero = world.wallMillis() - world.now();
        return schedules.runs().stream()
                .map(run -> (run.time().toEpochMilli() - zero) / 1000 + " "
                        + (run.skipped() == null ? "fired" : run.skipped().label())
                        + (run.times() > 1 ? " x" + run.times() : ""))
                .toList();
    }

    @Test
    void firesAtEachTimeUnlessItsLastMissionHasNotEnded() {
        put(EACH_MINUTE, "<Sleep msec='90000'/>");
        runToSecond(59.9);
        assertThat(schedules.missions()).isEmpty();
        runToSecond(190);
        assertThat(runs()).containsExactly("60 fired", "120 unfinished", "180 fired");
        assertThat(schedules.missions()).hasSize(2);
        assertThat(schedules.state().runs().lastSkip().detail())
                .contains(schedules.missions().get(0).id());
    }

    @Test
    void aCrashAtAnyMomentOfAFiringMakesOneMission() {
        put(EACH_MINUTE, QUICK);
        for (int minute = 1; minute <= 15; minute++) {
            world.run(minute * 60_000L - 2 + minute - world.now());
            world.restart(5000);
        }
        world.run(5000);
        assertThat(runs()).hasSize(15).allMatch(run -> run.endsWith("fired"));
        assertThat(schedules.missions()).hasSize(15);
    }

    @Test
    void timesThatPassedInAnOutageAreSkipped() {
        put("*/5 * * * *", QUICK);
        world.restart(400_000);
        runToSecond(610);
        assertThat(runs()).containsExactly("300 outage", "600 fired");
    }

    @Test
    void ofSeveralLateTimesOnlyTheLatestFires() {
        put("*/2 * * * * *", QUICK);
        world.restart(8500);
        runToSecond(9.9);
        assertThat(runs()).containsExactly("2 outage x3", "8 fired");
    }

    @Test
    void aLongOutageLetsNoEarlierTimeFireAndIsNotCountedOut() {
        put("* * * * * *", QUICK);
        world.restart(86_400_000);
        world.run(1000);
        assertThat(runs()).containsExactly("1 outage x1000", "86401 hold");
        assertThat(schedules.runs().get(0).until())
                .isAfterOrEqualTo(schedules.runs().get(1).time().minusSeconds(1));
    }

    @Test
    void aRestoredBackupFiresNoOldTimeEvenAfterAnotherCrash() {
        put(EACH_MINUTE, QUICK);
        runToSecond(59);
        Runnable restore = world.store.backUp();
        runToSecond(62);
        world.killAll();
        restore.run();
        world.store.markRestored();
        world.boot();
        world.runUntil(
                () -> !world.store.shardState(Ids.shardOf(ModelSchedules.NAME)).restored(), 1000);
        world.restart(0);
        runToSecond(119);
        assertThat(schedules.missions()).isEmpty();
        assertThat(schedules.state().runs().skipped()).isOne();
        resumeFleet();
        runToSecond(121);
        assertThat(schedules.missions()).hasSize(1);
    }

    @Test
    void aSubmissionThatArrivesAfterItsTimeWasGivenUpMakesNoMission() {
        put("1 * * * *", QUICK);
        schedules.travelMillis = () -> 100_000;
        runToSecond(61);
        schedules.travelMillis = () -> -1;
        world.restart(70_000);
        runToSecond(200);
        assertThat(runs()).containsExactly("60 outage");
        assertThat(schedules.missions()).isEmpty();
    }

    @Test
    void aFailureHoldSkipsItEvenBehindAStrongerHold() {
        put(EACH_MINUTE, QUICK);
        world.submit("<Timeout msec='500'><Drive/></Timeout>");
        runToSecond(50);
        world.await(world.fleet().hold(World.ROBOT, Hold.Kind.DRAIN));
        runToSecond(70);
        world.resumeRobot();
        runToSecond(125);
        assertThat(runs()).containsExactly("60 hold", "120 fired");
    }

    @Test
    void aRefusalIsRecordedAndOverloadIsTriedAgain() {
        world.maxMissions = 1;
        world.restart(0);
        put(EACH_MINUTE, "<NoSuchLeaf/>");
        runToSecond(61);
        assertThat(schedules.state().runs().lastSkip().detail()).contains("NoSuchLeaf");
        put(EACH_MINUTE, QUICK);
        world.submitWithoutRobot("<Sleep msec='70000'/>");
        runToSecond(140);
        assertThat(runs()).containsExactly("60 refused", "120 fired");
    }

    @Test
    void aStoreOutageOfSecondsLosesNoTime() {
        put(EACH_MINUTE, QUICK);
        runToSecond(58);
        world.store.down = true;
        runToSecond(65);
        world.store.down = false;
        runToSecond(70);
        assertThat(runs()).containsExactly("60 fired");
    }

    @Test
    void otherTimesBeginWhenTheyArePutAndADeletedScheduleStops() {
        put("0 0 * * *", QUICK);
        runToSecond(70);
        put(EACH_MINUTE, QUICK);
        runToSecond(130);
        world.await(schedules.delete());
        world.restart(0);
        runToSecond(300);
        assertThat(runs()).containsExactly("120 fired");
        assertThatThrownBy(() -> world.await(schedules.delete())).hasMessageContaining("no schedule");
    }

    @Test
    void aTimeThatIsStillBeingTriedDoesNotFireOnceTheScheduleHasOtherTimes() {
        world.maxMissions = 1;
        world.restart(0);
        put(EACH_MINUTE, QUICK);
        world.submitWithoutRobot("<Sleep msec='70000'/>");
        runToSecond(65);

        put("0 0 29 2 *", "<Drive/>");
        runToSecond(140);

        assertThat(world.robot().startedTypes()).isEmpty();
        assertThat(runs()).containsExactly("60 refused");
    }

    @Test
    void timesThatPassWhileAnEarlierOneIsRefusedAreNoOutage() {
        world.maxMissions = 1;
        world.restart(0);
        put("*/10 * * * * *", QUICK);
        world.submitWithoutRobot("<Sleep msec='100000'/>");
        runToSecond(72);

        assertThat(runs()).containsExactly("10 refused", "20 refused x5");
    }

    @Test
    void aSchedulesOverrideDoesNotPassTheHoldAfterARestore() {
        world.submit("<Drive/>");
        schedules.options = new MissionOptions(1000, OnPreempt.ASK, null, true, null);
        put(EACH_MINUTE, "<Dock/>");
        world.store.markRestored();
        world.restart(0);
        runToSecond(70);
        assertThat(world.robot().startedTypes()).containsExactly("Drive");

        resumeFleet();
        world.resumeRobot();
        world.await(world.fleet().hold(World.ROBOT, Hold.Kind.OPERATOR));
        runToSecond(125);
        assertThat(runs()).containsExactly("60 hold", "120 fired");
        assertThat(world.robot().startedTypes()).endsWith("Dock");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void afterARestoreOrALongOutageNothingIsSubmittedUntilTheFleetIsResumed(boolean restored) {
        IntStream.range(0, MissionStore.SHARDS).forEach(world.shardsInUse::add);
        put("*/20 * * * *", "<Drive/>");
        if (restored) {
            world.store.markRestored();
        }
        world.restart(restored ? 0 : 900_000);
        runToSecond(1210);
        world.resumeRobot();
        world.restart(0);
        runToSecond(2410);
        assertThat(runs()).containsExactly("1200 hold", "2400 hold");
        assertThat(schedules.missions()).isEmpty();
        assertThatThrownBy(() -> world.call(FleetHold.resume(new SeenHolds(List.of()))))
                .hasMessageContaining("have changed");

        List<Hold> shown = world.call(FleetHold.GET).holds();
        assertThat(shown).extracting(Hold::kind).containsExactly(Hold.Kind.OUTAGE);
        world.call(FleetHold.resume(new SeenHolds(shown)));
        world.restart(0);
        assertThat(world.call(FleetHold.GET).holds()).isEmpty();
        runToSecond(3610);
        assertThat(runs()).containsExactly("1200 hold", "2400 hold", "3600 fired");
        assertThat(world.robot().startedTypes()).containsExactly("Drive");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewScheduleIsHeldOnlyAfterARestore(boolean restored) {
        if (restored) {
            world.store.markRestored();
            world.restart(0);
        }
        world.restart(900_000);
        put(EACH_MINUTE, QUICK);
        runToSecond(970);

        assertThat(runs()).containsExactly(restored ? "960 hold" : "960 fired");
    }
}
