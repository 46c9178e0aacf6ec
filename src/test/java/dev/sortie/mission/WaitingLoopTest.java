package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.model.MissionState;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mission sleeps in an endless loop whose rounds change nothing, and ends as it would have without sleeping. */
class WaitingLoopTest {
    private static final String GO = "<ScriptCondition code='go'/>";
    private static final String RETRY = "<RetryUntilSuccessful num_attempts='-1'>";
    private static final String END = "</RetryUntilSuccessful>";
    private static final String THRICE = "<RetryUntilSuccessful num_attempts='3'>" + GO + END;

    private final World world = World.started();

    private String submit(String nodes) {
        String id = world.submit(nodes, Map.of("go", false, "x", 0));
        world.run(1000);
        return id;
    }

    private long ticksIn(String id, long millis) {
        long before = world.view(id).ticks();
        world.run(millis);
        return world.view(id).ticks() - before;
    }

    private void write(String id, String key, Object value) {
        world.await(world.fleet().write(id, Map.of(key, value), "tester"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                RETRY + GO + END,
                RETRY + THRICE + END,
                RETRY + "<AsyncSequence><AlwaysSuccess/><AlwaysSuccess/>" + GO + "</AsyncSequence>" + END,
                RETRY + "<Sequence><Script code='x := 1; x := 0'/>" + GO + "</Sequence>" + END,
                "<Parallel>" + RETRY + THRICE + END + RETRY + GO + END + "</Parallel>",
                "<Inverter><Repeat num_cycles='-1'><Inverter>" + GO + "</Inverter></Repeat></Inverter>",
                "<Inverter><KeepRunningUntilFailure><Inverter>" + THRICE
                        + "</Inverter></KeepRunningUntilFailure></Inverter>"
            })
    void sleepsUntilWhatItReadChanges(String loop) {
        String id = submit(loop);
        write(id, "unread", 1);
        assertThat(ticksIn(id, 60_000)).isZero();

        write(id, "go", 0);
        assertThat(ticksIn(id, 1000)).isLessThan(30);
        write(id, "go", true);
        world.run(20);
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
        RecordCheck.of(world, id);
    }

    @Test
    void wakesForATimeoutAroundIt() {
        String id = submit("<Timeout msec='5000'>" + RETRY + THRICE + END + "</Timeout>");
        assertThat(ticksIn(id, 3900)).isZero();
        world.run(200);
        assertThat(world.state(id)).isEqualTo(MissionState.FAILED);
    }

    @Test
    void aTimeoutThatEachRoundStartsAnewNeverExpires() {
        String id = submit(RETRY + "<Timeout msec='500'><AsyncSequence _onHalted='x := 1'><AlwaysSuccess/>" + GO
                + "</AsyncSequence></Timeout>" + END);
        world.run(5000);
        assertThat(world.view(id).blackboard()).containsEntry("x", 0L);
    }

    @Test
    void aLoopThatCountsOrWaitsGoesOn() {
        String counting =
                submit(RETRY + "<Sequence><Script code='x += 1'/><ScriptCondition code='x == 500'/></Sequence>" + END);
        assertThat(world.state(counting)).isEqualTo(MissionState.SUCCEEDED);

        String id = submit(RETRY + "<Delay delay_msec='100'>" + GO + "</Delay>" + END);
        assertThat(ticksIn(id, 10_000)).isGreaterThanOrEqualTo(99);
    }

    @Test
    void aSafetyConditionInItIsStillAskedEveryPeriod() {
        String id = submit(RETRY + "<ScriptCondition code='go' _safety='true'/>" + END);
        assertThat(ticksIn(id, 1000)).isBetween(100L, 400L);
    }
}
