package dev.sortie.robot;

import static dev.sortie.testing.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.adapter.grpc.GrpcListener;
import dev.sortie.simrobot.LiveRobot;
import dev.sortie.simrobot.SimAdapter;
import dev.sortie.simrobot.server.Listening;
import dev.sortie.testing.Behaviors;
import dev.sortie.testing.Client;
import dev.sortie.testing.RobotLog;
import dev.sortie.testing.Service;
import dev.sortie.testing.TestRobot;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The robot protocol from the API down to a robot, over each adapter. The robot's own log is the witness. */
@ParameterizedClass
@EnumSource(ProtocolTest.Carrier.class)
class ProtocolTest {
    private static final String LONG_WORK = "<Work ms=\"60000\"/>";
    private static final String TOKEN = "s3cret";

    enum Carrier {
        SIMULATED,
        HTTP,
        GRPC_DIAL_OUT,
        GRPC_DIAL_IN
    }

    private static Service service;
    private static Client api;

    @Parameter
    Carrier carrier;

    private final String id = "amr-" + UUID.randomUUID();
    private final TestRobot outside = new TestRobot();
    private final RobotLog log = outside.log;
    private LiveRobot robot = outside.live;

    @BeforeAll
    static void startService() {
        service = new Service("--sortie.grpc.port=0", "--sortie.link-timeout=3s", "--sortie.cancel-timeout=2s");
        api = service.client();
    }

    @AfterAll
    static void stopService() {
        service.close();
    }

    @BeforeEach
    void connect() {
        Listening guarded = new Listening(Listening.onLoopback().address(), TOKEN, null);
        Map<String, String> settings = switch (carrier) {
            case SIMULATED -> Map.of("adapter", "sim");
            case HTTP -> Map.of("adapter", "http", "token", TOKEN, "url", outside.serveHttp(guarded));
            case GRPC_DIAL_OUT -> Map.of("adapter", "grpc", "token", TOKEN, "url", outside.serveGrpc(guarded));
            case GRPC_DIAL_IN -> Map.of("adapter", "grpc", "token", TOKEN);
        };
        api.json("PUT", "/robots/" + id, settings).expect(201);
        if (carrier == Carrier.SIMULATED) {
            robot = service.context().getBean(SimAdapter.class).robot(id);
            robot.observe(log);
        } else if (carrier == Carrier.GRPC_DIAL_IN) {
            outside.dial(
                    id,
                    TOKEN,
                    "127.0.0.1:" + service.context().getBean(GrpcListener.class).port(),
                    null);
        }
        awaitRobot("link", "ONLINE");
    }

    @AfterEach
    void disconnect() {
        api.delete("/robots/" + id);
        outside.close();
    }

    @Test
    void carriesValuesBothWaysAndKeepsTheTokenToItself() {
        Map<String, Object> order = Map.of(
                "ids", List.of(Long.MAX_VALUE, Long.MIN_VALUE, new java.math.BigInteger("18446744073709551615"), 3),
                "bay", Map.of("name", "Süd \"7\"\n", "depth", 1.5, "open", true, "tags", List.of(), "doors", Map.of()));
        String mission = api.json(
                        "POST",
                        "/missions",
                        Map.of(
                                "robot", id,
                                "blackboard", Map.of("order", order),
                                "tree", tree("<Work ms=\"0\" value=\"{order}\" result=\"{echo}\"/>")))
                .expect(201)
                .get("id")
                .asString();

        JsonNode echo = api.awaitState(mission, "SUCCEEDED").at("/blackboard/echo");

        JsonMapper json = new JsonMapper();
        assertThat(echo).isEqualTo(json.readTree(json.writeValueAsString(order)));
        assertThat(log.starts()).singleElement().extracting(Start::missionId).isEqualTo(mission);
        assertThat(api.get("/robots/" + id).text())
                .contains("\"battery\"", "DriveTo")
                .doesNotContain(TOKEN);
    }

    @Test
    void aRefusalAndAFailureComeWithTheRobotsMessage() {
        robot.behave(Behaviors.refusing(Set.of("Dock")));

        assertThat(failureOf(submit("<Dock/>"))).contains("Dock is switched off");
        assertThat(failureOf(submit("<Work ms=\"0\" fail=\"true\"/>"))).contains("the work failed, as asked");
        assertThat(log.lines()).containsExactly("Work STARTED", "Work FAILED");
    }

    @Test
    void aNewActionWaitsUntilTheOldOneHasStopped() {
        robot.behave(Behaviors.brakingFor(200));
        String mission =
                running("<ReactiveFallback><Sequence><Inverter><PathClear/></Inverter><Work ms=\"0\"/></Sequence>"
                        + "<DriveTo goal=\"gate\" speed=\"0.1\"/></ReactiveFallback>");

        robot.sense("PathClear", false);

        api.awaitState(mission, "SUCCEEDED");
        assertThat(log.lines())
                .containsExactly("DriveTo STARTED", "DriveTo CANCELED", "Work STARTED", "Work SUCCEEDED");
    }

    @Test
    void aHaltBeforeTheStartIsAnsweredStopsTheRobot() {
        robot.behave(Behaviors.delayedBy(400));
        AtomicInteger sent = new AtomicInteger();
        robot.filterCommands(() -> sent.incrementAndGet() > 0);

        String mission = submit(LONG_WORK);
        await().pollInterval(Duration.ofMillis(5)).until(() -> sent.get() > 0);

        command(mission, "cancel");

        api.awaitState(mission, "CANCELED");
        assertThat(log.lines()).containsExactly("Work STARTED", "Work CANCELED");
    }

    @Test
    void aLostLinkHoldsTheMissionWhichThenLearnsWhatHappened() {
        log.firstStart().thenRun(() -> robot.setReachable(false));
        String mission = submit("<Sequence><Work ms=\"200\" value=\"7\" result=\"{seven}\"/><Dock/></Sequence>");

        awaitMission(mission, "waitingFor", "link");
        await().until(() -> !log.isMoving());
        robot.setReachable(true);

        assertThat(api.awaitState(mission, "SUCCEEDED").at("/blackboard/seven").asInt())
                .isEqualTo(7);
        assertThat(log.lines()).containsExactly("Work STARTED", "Work SUCCEEDED", "Dock STARTED", "Dock SUCCEEDED");
    }

    @Test
    void aRobotThatStaysAwayFailsTheMissionAndIsStoppedWhenItIsBack() {
        robot.behave(Behaviors.stoppingAfter(60_000));
        String mission = running(LONG_WORK);

        robot.setReachable(false);
        assertThat(failureOf(mission)).contains("offline for 3 s");
        robot.setReachable(true);

        await().untilAsserted(() -> assertThat(log.lines()).containsExactly("Work STARTED", "Work CANCELED"));
    }

    @Test
    void aRestartOfTheRobotFailsItsActionAndDoesNotRepeatIt() {
        String mission = running(LONG_WORK);

        robot.reboot();

        assertThat(failureOf(mission)).contains("no longer knows the action");
        assertThat(log.starts()).hasSize(1);
    }

    @Test
    void aLostCancelIsSentAgain() {
        String mission = running(LONG_WORK);

        AtomicInteger sent = new AtomicInteger();
        robot.filterCommands(() -> sent.incrementAndGet() > 1);
        command(mission, "cancel");

        api.awaitState(mission, "CANCELED");
        assertThat(log.lines()).containsExactly("Work STARTED", "Work CANCELED");
    }

    @Test
    void anUnconfirmedCancelHoldsTheRobotUntilAnOperatorReleasesIt() {
        robot.behave(Behaviors.brakingFor(60_000));
        String stuck = running(LONG_WORK);
        String next = submit("<Dock/>");

        command(stuck, "cancel");
        assertThat(failureOf(stuck)).contains("confirm");
        awaitRobot("blocked", "true");
        assertThat(log.lines()).containsExactly("Work STARTED");
        api.post("/robots/" + id + "/release").expect(200);
        api.post("/robots/" + id + "/resume").expect(200);

        api.awaitState(next, "SUCCEEDED");
    }

    @Test
    void aPauseStopsTheRobotAndKeepsThePlaceInTheTree() {
        String mission = submit("<Sequence><Dock/>" + LONG_WORK + "</Sequence>");
        await().until(() -> log.starts().size() == 2);

        command(mission, "pause");
        api.awaitState(mission, "PAUSED");
        await().until(() -> !log.isMoving());
        command(mission, "resume");
        await().until(log::isMoving);
        command(mission, "cancel");

        api.awaitState(mission, "CANCELED");
        assertThat(log.lines())
                .containsExactly(
                        "Dock STARTED",
                        "Dock SUCCEEDED",
                        "Work STARTED",
                        "Work CANCELED",
                        "Work STARTED",
                        "Work CANCELED");
        assertThat(log.starts()).extracting(Start::id).doesNotHaveDuplicates();
    }

    @Test
    void anUrgentMissionBorrowsTheRobot() {
        robot.behave(Behaviors.brakingFor(50));
        String mission = running("<Restartable>" + LONG_WORK + "</Restartable>");

        api.awaitState(api.submit(tree("<Dock/>"), "priority=5&preempt=true&robot=" + id), "SUCCEEDED");
        await().until(log::isMoving);
        command(mission, "cancel");

        api.awaitState(mission, "CANCELED");
        assertThat(log.lines())
                .containsExactly(
                        "Work STARTED",
                        "Work CANCELED",
                        "Dock STARTED",
                        "Dock SUCCEEDED",
                        "Work STARTED",
                        "Work CANCELED");
    }

    @Test
    void aTimeoutCancelsEverythingThatRuns() {
        String mission =
                api.submit(tree("<Parallel>" + LONG_WORK.repeat(20) + "</Parallel>"), "timeoutMs=1000&robot=" + id);

        api.awaitState(mission, "FAILED");

        assertThat(log.starts()).isNotEmpty();
        assertThat(log.isMoving()).isFalse();
    }

    @Test
    void aBabblingRobotLosesItsLinkAndHarmsNoOther() {
        String bystander = api.submit(tree("<Work ms=\"300\"/>"), "robot=sim-1");

        api.awaitAt("/robots/" + id, view -> {
            IntStream.range(0, 1000).forEach(count -> robot.sense("count", count));
            return view.path("linkError").asString("").contains("more than the limit");
        });
        api.awaitState(bystander, "SUCCEEDED");

        awaitRobot("link", "ONLINE");
    }

    private String submit(String nodes) {
        return api.submit(tree(nodes), "robot=" + id);
    }

    private String running(String nodes) {
        String mission = submit(nodes);
        api.awaitAt(
                "/missions/" + mission,
                view -> view.at("/actions/0/state").asString("").equals("RUNNING"));
        return mission;
    }

    private static void command(String mission, String command) {
        assertThat(api.post("/missions/" + mission + "/" + command).status()).isBetween(200, 202);
    }

    private static String failureOf(String mission) {
        return api.awaitState(mission, "FAILED").at("/error/message").asString();
    }

    private static void awaitMission(String mission, String field, String value) {
        api.awaitAt(
                "/missions/" + mission, view -> view.path(field).asString("").equals(value));
    }

    private void awaitRobot(String field, String value) {
        api.awaitAt("/robots/" + id, view -> view.path(field).asString("").equals(value));
    }
}
