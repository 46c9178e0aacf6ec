package dev.sortie.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.archive.Archive;
import dev.sortie.robot.Answer;
import dev.sortie.shard.Shards;
import dev.sortie.simrobot.LiveRobot;
import dev.sortie.simrobot.server.GrpcRobotServer;
import dev.sortie.simrobot.server.HttpRobotServer;
import dev.sortie.simrobot.server.Listening;
import dev.sortie.store.Ids;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.TestRobot;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Robot ids that share a machine or a server, in shards whose epochs differ. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It needs a second loopback address")
class SharedMachineTest {
    @AutoClose
    private static final Service SERVICE = new Service();

    private static int ids;

    private final Client api = SERVICE.client();
    private final Shards shards = SERVICE.context().getBean(Shards.class);

    @AutoClose
    private final TestRobot robot = new TestRobot();

    @ParameterizedTest
    @ValueSource(strings = {"http", "grpc"})
    void aSecondIdWithAHigherEpochDoesNotLockTheFirstOut(String adapter) {
        Function<Listening, String> serve = adapter.equals("http") ? robot::serveHttp : robot::serveGrpc;
        String url = serve.apply(Listening.onLoopback());
        String second = idWithLowestEpoch();
        reload(second);
        String first = idWithLowestEpoch();
        put(first, adapter, url).expect(201);
        put(second, adapter, alias(url)).expect(201);
        String mission = drive(first);

        var unused = serve.apply(atAlias(url));

        api.awaitAt(
                "/robots/" + second, view -> view.path("linkError").asString("").contains("'" + first + "'"));
        cancel(mission);
        api.awaitState(api.submit(Client.tree("<Work ms='1'/>"), "robot=" + first), "SUCCEEDED");
        assertThat(api.get("/robots/" + second).json().get("link").asString()).isEqualTo("OFFLINE");
    }

    @Test
    void aSecondIdAtAnotherPortGivesWayWhenItSeesTheFirstOnesAction() {
        String first = idWithLowestEpoch();
        String second = idWithLowestEpoch();
        put(first, "http", robot.serveHttp()).expect(201);
        put(second, "grpc", robot.serveGrpc(Listening.onLoopback())).expect(201);
        api.awaitAt("/robots/" + second, view -> view.get("link").asString().equals("ONLINE"));

        String mission = drive(first);

        api.awaitAt(
                "/robots/" + second, view -> view.path("linkError").asString("").contains("'" + first + "'"));
        assertThat(robot.log.lines()).containsExactly("Work STARTED");
        cancel(mission);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aProbeThatFailsAtTheOwnersEpochDoesNotLockItOut(int failures) {
        reload(idWithLowestEpoch());
        String owner = idWithLowestEpoch();
        String url = robot.serveHttp();
        put(owner, "http", url).expect(201);
        String mission = drive(owner);

        try (HttpRobotServer server = failingAtFirst(atAlias(url), failures)) {
            put(idWithLowestEpoch(), "http", "http://127.0.0.2:" + server.port())
                    .expect(409);
        }

        if (failures == 1) {
            assertThat(robot.live
                            .cancel("none", epochOf(owner))
                            .toCompletableFuture()
                            .join())
                    .as("the robot has seen no higher epoch")
                    .isEqualTo(Answer.UNKNOWN);
        }
        cancel(mission);
    }

    @Test
    void aNewRobotIsNotLockedOutByItsOwnProbe() {
        reload(idWithLowestEpoch());
        String id = idWithLowestEpoch();
        try (HttpRobotServer server = failingAtFirst(Listening.onLoopback(), 2)) {
            put(id, "http", "http://127.0.0.1:" + server.port()).expect(201);
            cancel(drive(id));
        }
    }

    @Test
    void robotsOfOneServerGetNewTokensAfterARestart() {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), SortieProcess.freePort());
        try (TestRobot other = new TestRobot()) {
            Map<String, LiveRobot> served = Map.of("left", robot.live, "right", other.live);
            for (String token : List.of("old", "new")) {
                try (GrpcRobotServer server = new GrpcRobotServer(new Listening(address, token, null), served::get)) {
                    served.keySet().forEach(this::reload);
                    for (String id : served.keySet()) {
                        api.json(
                                        "PUT",
                                        "/robots/" + id,
                                        Map.of(
                                                "adapter",
                                                "grpc",
                                                "url",
                                                "grpc://127.0.0.1:" + server.port(),
                                                "token",
                                                token))
                                .expect(token.equals("old") ? 201 : 200);
                        api.awaitAt(
                                "/robots/" + id,
                                view -> view.get("link").asString().equals("ONLINE"));
                    }
                }
                await().ignoreExceptions().until(() -> isFree(address));
            }
        }
    }

    private static boolean isFree(InetSocketAddress address) throws IOException {
        try (ServerSocket socket = new ServerSocket(address.getPort(), 1, address.getAddress())) {
            return socket.isBound();
        }
    }

    private Client.Reply put(String id, String adapter, String url) {
        return api.json("PUT", "/robots/" + id, Map.of("adapter", adapter, "url", url));
    }

    private String drive(String id) {
        String mission = api.submit(Client.tree("<Work ms='600000'/>"), "robot=" + id);
        await().until(robot.log::isMoving);
        return mission;
    }

    private void cancel(String mission) {
        api.post("/missions/" + mission + "/cancel");
        await().untilAsserted(() -> assertThat(robot.log.lines()).containsExactly("Work STARTED", "Work CANCELED"));
        api.awaitState(mission, "CANCELED");
    }

    private HttpRobotServer failingAtFirst(Listening listening, int failures) {
        AtomicInteger requests = new AtomicInteger();
        return new HttpRobotServer(listening, id -> requests.incrementAndGet() > failures ? robot.live : null);
    }

    /** Loads the robot's shard from the store as a restart does, which raises its epoch. */
    private void reload(String id) {
        shards.release(Ids.shardOf(id)).join();
        shards.acquire(Ids.shardOf(id)).join();
    }

    private String idWithLowestEpoch() {
        long lowest = SERVICE.context().getBean(Archive.class).epochs().get(0);
        return Stream.generate(() -> "amr-" + ids++)
                .filter(id -> epochOf(id) == lowest)
                .findFirst()
                .orElseThrow();
    }

    private long epochOf(String id) {
        return shards.get(Ids.shardOf(id)).lease().epoch();
    }

    private static String alias(String url) {
        return url.replace("127.0.0.1", "127.0.0.2");
    }

    private static Listening atAlias(String url) {
        return new Listening(new InetSocketAddress("127.0.0.2", URI.create(url).getPort()), null, null);
    }
}
