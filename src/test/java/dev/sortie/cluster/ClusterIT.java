package dev.sortie.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.adapter.net.Certificates;
import dev.sortie.console.EveryView;
import dev.sortie.robot.RobotSpec;
import dev.sortie.store.Ids;
import dev.sortie.store.MissionStore;
import dev.sortie.testing.BusyRobots;
import dev.sortie.testing.Client;
import dev.sortie.testing.Events;
import dev.sortie.testing.Relay;
import dev.sortie.testing.Replicas;
import dev.sortie.testing.Replicas.Replica;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.Submitter;
import dev.sortie.testing.TestRobot;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** One cluster of three processes goes through all of this in order, while its robots keep working. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterIT {
    private static final Duration BETWEEN_SUBMISSIONS = Duration.ofMillis(100);
    private static final String WAITS = Client.tree("<Sleep msec=\"1000000\"/>");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    static Path folder;

    private static Replicas replicas;
    private static BusyRobots robots;

    @BeforeAll
    static void start() throws IOException {
        replicas = new Replicas(folder, SortieProcess.QUICK_START);
        robots = new BusyRobots();
        replicas.all().forEach(Replica::start);
        Replicas.awaitSharing(replicas.all());
        robots.start(replicas, 18, 400);
    }

    @AfterAll
    static void stop() throws IOException {
        replicas.close();
        robots.close();
    }

    @AfterEach
    void everyRobotGoesOnWithItsMission() {
        robots.awaitProgress();
    }

    @Test
    @Order(1)
    void everyReplicaGivesTheSameAnswers() {
        Map<String, Object> values = Map.of("half", 0.5, "list", List.of(1, "two", Map.of("ü\uD83E\uDD16", true)));
        String id = client(0)
                .json("POST", "/missions", Map.of("tree", WAITS, "blackboard", values))
                .expect(201)
                .get("id")
                .asString();
        client(1).post("/missions/" + id + "/pause").expect(200);

        assertThat(agreed(client -> client.get("/missions/" + id)).expect(200).get("blackboard"))
                .isEqualTo(new JsonMapper().valueToTree(values));
        agreed(client -> client.get("/missions/" + id + "/tree")).expect(200);
        agreed(client -> client.get("/robots/nobody")).expect(404);
        agreed(client -> client.get("/missions/nothing")).expect(404);
        agreed(client -> client.delete("/robots/amr-0")).expect(409);
        agreed(client -> client.send(
                        "PATCH",
                        "/missions/" + id + "/blackboard",
                        "application/json",
                        "{\"x\": 1e999}".getBytes(UTF_8)))
                .expect(422);
        String typo = Client.tree("<Wrok/>");
        assertThat(agreed(client -> client.xml("POST", "/missions?robot=amr-0", typo))
                        .expect(422)
                        .at("/diagnostics/0/message")
                        .asString())
                .contains("Work");
        agreed(client -> client.xml("POST", "/trees/validate?robot=amr-1", typo))
                .expect(200);
        for (Replica replica : replicas.all()) {
            assertThat(replica.client().get("/robots").expect(200).get("items").valueStream())
                    .extracting(robot -> robot.get("id").asString())
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .containsAll(robots.ids());
        }
        client(2).post("/missions/" + id + "/cancel").expect(200);
    }

    @Test
    @Order(1)
    void aBatchReachesTheMissionsOfEveryReplica() {
        client(0).xml("PUT", "/trees/batched", WAITS).expect(201);
        for (int i = 0; i < 24; i++) {
            client(i % 3)
                    .json("POST", "/missions", Map.of("treeName", "batched"))
                    .expect(201);
        }
        client(2).xml("PUT", "/trees/batched", WAITS + " ").expect(200);
        for (String command : List.of("pause", "upgrade", "resume", "cancel")) {
            assertThat(client(1)
                            .json(
                                    "POST",
                                    "/missions/batch",
                                    Map.of("filter", Map.of("tree", "batched"), "command", command))
                            .expect(200)
                            .findValuesAsString("status"))
                    .hasSize(24)
                    .containsOnly("200");
        }
        client(0)
                .awaitAt(
                        "/stats?tree=batched",
                        stats -> stats.at("/items/0/canceled").asInt(0) == 24);
        assertThat(client(2).get("/missions?tree=batched").expect(200).findValuesAsString("version"))
                .containsOnly("2");
    }

    @Test
    @Order(2)
    void keysTheLibraryAndEventsCoverTheCluster() {
        try (Events fleet = client(2).events("/events")) {
            client(0)
                    .xml("PUT", "/trees/brief", Client.tree("<AlwaysSuccess/>"))
                    .expect(201);
            List<String> ids = replicas.all().parallelStream()
                    .map(replica -> replica.client()
                            .with("Idempotency-Key", "once")
                            .json("POST", "/missions", Map.of("treeName", "brief"))
                            .json()
                            .get("id")
                            .asString())
                    .toList();
            assertThat(ids).containsOnly(ids.get(0));
            agreed(client -> client.with("Idempotency-Key", "once").xml("POST", "/missions?robot=sim-1", WAITS))
                    .expect(422);

            Set<String> unseen = IntStream.range(0, 60)
                    .mapToObj(unused -> client(0).submit(Client.tree("<AlwaysSuccess/>"), ""))
                    .collect(Collectors.toCollection(HashSet::new));
            assertThat(unseen.stream().map(Ids::shardOfMission).distinct().count())
                    .as("more shards than one replica has")
                    .isGreaterThan(MissionStore.SHARDS / 3 + 1);
            fleet.until(event -> event.data().path("state").asString("").equals("SUCCEEDED")
                    && unseen.remove(event.data().get("id").asString())
                    && unseen.isEmpty());
            assertThat(unseen).isEmpty();
        }
    }

    @Test
    @Order(3)
    void aLargeRequestIsPassedOn() {
        String large = Client.tree("<AlwaysSuccess/><!--" + "x".repeat(6 << 20) + "-->");
        for (int index = 0; index < 2; index++) {
            client(index).awaitState(client(index).submit(large, "robot=sim-1"), "SUCCEEDED");
        }
    }

    @Test
    @Order(4)
    void strangersAreKeptOut() throws IOException {
        String pem = Credentials.generate();
        for (RobotSpec.Tls identity : Arrays.asList(null, new RobotSpec.Tls(null, pem, pem))) {
            JdkSslContext stranger = (JdkSslContext) Certificates.build(Certificates.client(identity)
                    .trustManager(InsecureTrustManagerFactory.INSTANCE)
                    .sslProvider(SslProvider.JDK));
            for (int port : List.of(replicas.get(0).clusterPort, replicas.get(0).forwardPort)) {
                try (Socket socket =
                        stranger.context().getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
                    socket.setSoTimeout(8000);
                    assertThat(isTurnedAway(socket)).isTrue();
                }
            }
        }
        for (Replica replica : replicas.all()) {
            try (TestRobot impostor = new TestRobot()) {
                List<String> losses = impostor.dial("amr-2", "wrong", "grpc://127.0.0.1:" + replica.grpcPort, null);
                await().until(() -> losses.stream().anyMatch(reason -> reason.contains("UNAUTHENTICATED")));
            }
        }
    }

    @Test
    @Order(5)
    void aRollingRestartFailsNothing() throws InterruptedException {
        try (Submitter load = new Submitter(replicas.all(), BETWEEN_SUBMISSIONS)) {
            // Two are enough for a new replica to hand over in its turn. The benchmark restarts all three.
            for (Replica replica : replicas.all().subList(0, 2)) {
                replica.process().stop();
                replica.start();
                Replicas.awaitSharing(replicas.all());
            }
            load.verify(client(0));
        }
        assertThat(replicas.all()).allMatch(replica -> replica.client().metric("sortie_cluster_takeovers_total") == 0);
    }

    @Test
    @Order(6)
    void aFrozenReplicaWakesToFindItselfReplacedAndJoinsAgain() throws IOException, InterruptedException {
        Replica frozen = replicas.get(1);
        try (Submitter load = new Submitter(replicas.without(frozen), BETWEEN_SUBMISSIONS)) {
            frozen.freeze();
            Replicas.awaitSharing(replicas.without(frozen));
            robots.awaitProgress();
            frozen.wake();
            await().atMost(Replicas.PATIENCE).until(() -> frozen.client().metric("sortie_cluster_rejoins_total") > 0);
            Replicas.awaitSharing(replicas.all());
            load.verify(frozen.client());
        }
    }

    @Test
    @Order(7)
    void aReplicaThatIsCutOffLetsGoAndFoundsNoClusterOfItsOwn() {
        Replica alone = replicas.get(2);
        alone.fromPeers.freezeAfter(0);
        Replicas.awaitSharing(replicas.without(alone));
        await().atMost(Replicas.PATIENCE)
                .during(Duration.ofSeconds(2))
                .until(() -> alone.shards() == 0 && !alone.isReady());
        robots.awaitProgress();
        alone.fromPeers.thaw();
        Replicas.awaitSharing(replicas.all());
    }

    /** Both others have joined anew since the first was restarted, so it is the oldest. */
    @Test
    @Order(8)
    void whenTheOldestIsKilledItsClientsResumeElsewhere() throws InterruptedException {
        Replica oldest = replicas.get(0);
        Map<String, Long> seen = new HashMap<>();
        for (String mission : robots.missions()) {
            try (Events events = oldest.client().events("/missions/" + mission + "/events")) {
                seen.put(mission, events.next().id());
            }
        }
        try (Submitter load = new Submitter(replicas.without(oldest), BETWEEN_SUBMISSIONS)) {
            oldest.process().kill();
            seen.forEach((mission, id) -> {
                try (Events events =
                        client(1).with("Last-Event-ID", id.toString()).events("/missions/" + mission + "/events")) {
                    assertThat(events.until(event -> event.type().equals("action")))
                            .isNotEmpty()
                            .allMatch(event -> event.id() > id);
                }
            });
            Replicas.awaitSharing(replicas.without(oldest));
            load.verify(client(2));
        }
    }

    @Test
    @Order(9)
    void theLastSurvivorTakesEverythingAndTheConsoleGoesOn() throws IOException {
        try (Relay balancer = new Relay(port(1), port(2))) {
            balancer.avoid(port -> port == port(2));
            try (EveryView console = new EveryView("http://127.0.0.1:" + balancer.port(), client(2))) {
                replicas.get(1).process().kill();
                console.assertTellsOfTheLoss();
                balancer.avoid(port -> false);
                Replicas.awaitSharing(List.of(replicas.get(2)));
                console.assertFollows(client(2));
            }
        }
        assertThat(client(2).metric("sortie_cluster_takeovers_total"))
                .isGreaterThanOrEqualTo(MissionStore.SHARDS / 2.0);
        assertThat(robots.missions())
                .allMatch(id -> client(2).mission(id).get("state").asString().equals("RUNNING"));
    }

    private static int port(int index) {
        return URI.create(client(index).base()).getPort();
    }

    private static Client client(int index) {
        return replicas.get(index).client();
    }

    /** Sends a request to every replica, of which only one can be the owner. */
    private static Client.Reply agreed(Function<Client, Client.Reply> request) {
        List<Client.Reply> replies =
                replicas.all().stream().map(Replica::client).map(request).toList();
        assertThat(replies)
                .extracting(Client.Reply::text)
                .containsOnly(replies.get(0).text());
        return replies.get(0);
    }

    private static boolean isTurnedAway(Socket socket) {
        try {
            return socket.getInputStream().read() < 0;
        } catch (IOException e) {
            return !(e instanceof SocketTimeoutException);
        }
    }
}
