package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.model.Command;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionState;
import dev.sortie.model.Wait;
import dev.sortie.store.Ids;
import dev.sortie.testing.Client;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of a call through pauses, halts, crashes and takeovers. The model service answers after a second. */
class ServiceCallTest {
    private static final String POST = "<HttpRequest service='wms' method='POST' path='/a' status='{code}'/>";

    private final World world = World.started();
    private final ModelServices services = world.services;

    private static String withCleanup(String work) {
        return "<Finally>" + work + "<HttpRequest service='wms' method='POST' path='/undo'/></Finally>";
    }

    private String submitUnstored(String nodes) {
        String id = world.submitWithoutRobot("<Sequence><Sleep msec='100'/>" + nodes + "</Sequence>");
        world.store.down = true;
        world.run(500);
        return id;
    }

    @Test
    void aCallIsSentOnlyAfterItsCommitAndNeedsNoRobot() {
        String id = submitUnstored(POST);
        assertThat(services.arrivals).isEmpty();
        world.store.down = false;
        world.run(2000);
        assertThat(services.arrivals).extracting(ModelServices.Arrival::key).containsExactly(id + "-1");
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
        assertThat(world.view(id).blackboard()).containsEntry("code", 200L);
        RecordCheck.of(world, id);
    }

    @Test
    void aPauseLetsACallFinishAndNeverRepeatsIt() {
        String id = world.submit("<Sequence>" + POST + "<HttpRequest service='wms' path='/b'/></Sequence>");
        world.command(id, Command.PAUSE);
        world.command(id, Command.RESUME);
        world.command(id, Command.PAUSE);
        world.restart(0);
        assertThat(services.targets()).containsExactly("/a");

        String other =
                world.submitWithoutRobot("<Sequence>" + POST + "<HttpRequest service='wms' path='/b'/></Sequence>");
        world.command(other, Command.PAUSE);
        world.run(5000);
        world.restart(0);
        assertThat(services.targets()).containsExactly("/a", "/a");
        world.command(other, Command.RESUME);
        world.run(2000);
        assertThat(services.targets()).containsExactly("/a", "/a", "/b");
        assertThat(world.state(other)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void aCallThatAHoldKeptBackSurvivesACrash() {
        String id = world.submit("<Sequence><Sleep msec='100'/>" + POST + "</Sequence>");
        world.store.down = true;
        world.run(500);
        var unused = world.fleet().hold(World.ROBOT, Hold.Kind.OPERATOR);
        world.run(10);
        world.store.down = false;
        world.run(2000);
        world.restart(100);
        world.run(2000);
        assertThat(services.arrivals).isEmpty();
        world.resumeRobot();
        world.run(2000);
        assertThat(services.targets()).containsExactly("/a");
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @ParameterizedTest
    @CsvSource({"wms, POST, false", "wms, PATCH, false", "wms, PUT, true", "wms, GET, true", "doors, POST, true"})
    void afterACrashOnlyAnIdempotentCallIsRepeated(String service, String method, boolean repeated) {
        String id = world.submitWithoutRobot("<HttpRequest service='%s' method='%s'/>".formatted(service, method));
        world.restart(100);
        world.run(2000);
        assertThat(services.arrivals)
                .extracting(ModelServices.Arrival::key)
                .isEqualTo(Collections.nCopies(repeated ? 2 : 1, id + "-1"));
        assertThat(world.state(id)).isEqualTo(repeated ? MissionState.SUCCEEDED : MissionState.FAILED);
        if (!repeated) {
            assertThat(world.summary(id).error().message()).contains("outcome is unknown", method);
        }
        RecordCheck.of(world, id);
    }

    @Test
    void aProcessThatWakesAfterATakeoverSendsNothing() {
        world.submitWithoutRobot("<Sequence><Sleep msec='100'/>" + POST + "</Sequence>");
        World.Instance frozen = world.instance;
        int[] commits = {0};
        world.store.afterCommit = () -> {
            if (world.store.missions.values().toString().contains("STARTING") && commits[0]++ == 0) {
                frozen.frozenUntil = world.now() + 8000;
            }
        };
        world.run(4000);
        world.boot();
        world.run(10_000);
        assertThat(commits[0]).isPositive();
        assertThat(services.arrivals).isEmpty();
    }

    @Test
    void aHandoverWaitsForTheAnswerAndPassesOnWhatIsUnsent() {
        String id = world.submit("<Sequence>" + POST + POST.replace("/a", "/b") + "</Sequence>");
        world.await(world.instance.shards.release(Ids.shardOf(World.ROBOT)));
        assertThat(services.targets()).containsExactly("/a");
        world.restart(0);
        world.run(2000);
        assertThat(services.targets()).containsExactly("/a", "/b");
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
    }

    @Test
    void callsBeyondTheLimitWaitAndAreNotInDoubtAfterACrash() {
        List<String> ids =
                Stream.generate(() -> world.submitWithoutRobot(POST)).limit(6).toList();
        assertThat(services.arrivals).hasSize(4);
        world.restart(0);
        world.run(2000);
        assertThat(services.arrivals)
                .extracting(ModelServices.Arrival::key)
                .hasSize(6)
                .doesNotHaveDuplicates();
        assertThat(ids.subList(4, 6)).allMatch(id -> world.state(id) == MissionState.SUCCEEDED);
    }

    @Test
    void theWaitForASlotHasATimeout() {
        services.answerMillis = () -> 5000;
        world.submitWithoutRobot("<ParallelAll>" + POST.repeat(4) + "</ParallelAll>");
        String late = world.submitWithoutRobot("<HttpRequest service='wms' timeout_ms='500'/>");
        world.run(600);
        assertThat(world.summary(late).error().message()).contains("not sent: wms had its limit of 4 calls");
        world.run(5000);
        assertThat(world.instance.directory.find("wms").slots().taken()).isZero();
    }

    @Test
    void aCancelDropsACallAtOnceUnlessACleanupCouldOvertakeIt() {
        String plain = world.submitWithoutRobot(POST);
        world.command(plain, Command.CANCEL);
        assertThat(world.state(plain)).isEqualTo(MissionState.CANCELED);

        String id = world.submitWithoutRobot(withCleanup(POST));
        world.command(id, Command.CANCEL);
        world.run(3000);
        assertThat(services.targets()).containsExactly("/a", "/a", "/undo");
        assertThat(services.arrivals.get(2).at() - services.arrivals.get(1).at())
                .isGreaterThanOrEqualTo(1000);
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELED);
        RecordCheck.of(world, id);
    }

    @Test
    void aForcedCancelWaitsForNoAnswer() {
        String id = world.submitWithoutRobot(withCleanup(POST));
        world.command(id, Command.FORCE_CANCEL);
        assertThat(world.state(id)).isEqualTo(MissionState.CANCELED);
        assertThat(services.targets()).containsExactly("/a");
    }

    @Test
    void aPreemptionDoesNotStartAPostOver() {
        String id = world.submit("<Restartable>" + POST + "</Restartable>");
        world.submit(World.mission("<Sleep msec='2000'/>", World.ROBOT, 5, true, null, null));
        world.run(4000);
        assertThat(services.targets()).containsExactly("/a");
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
        RecordCheck.of(world, id);
    }

    @Test
    void anotherTreeWaitsForTheAnswer() {
        String id = world.submitWithoutRobot("<Sequence>" + POST + "</Sequence>");
        world.command(id, Command.PAUSE);
        world.await(world.fleet().replaceTree(id, Client.tree("<Sequence>" + POST + "<AlwaysSuccess/></Sequence>")));
        world.command(id, Command.RESUME);
        assertThat(world.state(id)).isEqualTo(MissionState.SUCCEEDED);
        assertThat(services.targets()).containsExactly("/a");
    }

    @Test
    void onARestoredStoreAMissionWithoutARobotAsksBeforeItCalls() {
        String id = world.submitWithoutRobot("<Sequence><Sleep msec='500'/>" + POST + "</Sequence>");
        Runnable restore = world.store.backUp();
        world.run(3000);
        world.killAll();
        restore.run();
        world.store.markRestored();
        world.boot();
        world.run(100);
        world.restart(0);
        world.run(3000);
        assertThat(services.targets()).containsExactly("/a");
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.OPERATOR);
        assertThat(world.summary(id).waitingReason()).contains("restored");
    }

    @Test
    void aMissionThatWasParkedAtARestoreAsksOnceItCanRun() {
        String id =
                world.submitWithoutRobot("<Sequence><Sleep msec='500'/>" + POST + "<Sleep msec='9000'/></Sequence>");
        world.killAll();
        world.store.editCheckpoint(id, json -> json.replace("\"format\":1", "\"format\":99"));
        world.store.markRestored();
        world.restart(0);
        assertThat(world.summary(id).waitingFor()).isEqualTo(Wait.RECOVERY);
        world.restart(0);

        world.store.editCheckpoint(id, json -> json.replace("\"format\":99", "\"format\":1"));
        world.restart(0);
        world.run(3000);
        assertThat(services.targets()).isEmpty();
        assertThat(world.summary(id).waitingReason()).contains("restored");

        world.command(id, Command.RESUME);
        world.restart(0);
        world.run(3000);
        assertThat(services.targets()).containsExactly("/a");
    }
}
