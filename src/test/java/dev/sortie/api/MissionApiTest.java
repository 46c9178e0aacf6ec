package dev.sortie.api;

import static dev.sortie.testing.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Reservation;
import dev.sortie.testing.Client;
import dev.sortie.testing.Events;
import dev.sortie.testing.LargeInputs;
import dev.sortie.testing.Service;
import dev.sortie.testing.SortieProcess;
import dev.sortie.tree.Trees;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class MissionApiTest {
    private static final String WAIT_FOR_GO =
            tree("<Precondition if='go' else='RUNNING'><Script code='n := 2'/></Precondition>");

    private final Client client = Service.shared().client();

    private String waitingMission() {
        return client.json("POST", "/missions", Map.of("tree", WAIT_FOR_GO, "blackboard", Map.of("go", false)))
                .expect(201)
                .get("id")
                .asString();
    }

    @Test
    void aMissionIsFollowedFromItsSnapshotToItsFinalState() {
        String id = waitingMission();
        String path = "/missions/" + id + "/events";
        List<Events.Event> events = new ArrayList<>();
        try (Events stream = client.events(path)) {
            events.add(stream.next());
            client.json("PATCH", "/missions/" + id + "/blackboard", Map.of("go", true))
                    .expect(200);
            events.addAll(stream.rest());
        }
        Events.Event last = events.get(events.size() - 1);
        assertThat(events)
                .extracting(Events.Event::type)
                .startsWith("snapshot")
                .contains("blackboard", "nodes")
                .endsWith("state");
        assertThat(last.data().get("state").asString()).isEqualTo("SUCCEEDED");
        try (Events resumed = client.with(
                                "Last-Event-ID", String.valueOf(events.get(1).id()))
                        .events(path);
                Events late = client.events(path)) {
            assertThat(resumed.rest()).isEqualTo(events.subList(2, events.size()));
            assertThat(late.rest()).extracting(Events.Event::type).containsExactly("snapshot", "state");
        }
        assertThat(client.with("Last-Event-ID", String.valueOf(last.id()))
                        .get(path)
                        .status())
                .isEqualTo(204);
        assertThat(client.mission(id).get("blackboard").toString()).isEqualTo("{\"go\":true,\"n\":2}");
        assertThat(client.get("/missions/" + id + "/tree")
                        .expect(200)
                        .at("/nodes/1/successes")
                        .asInt())
                .isOne();
        assertThat(client.metric("sortie_tick_lateness_seconds_bucket{le=\"0.005\"}"))
                .isNotNegative();
        assertThat(client.metric("sortie_tick_duration_seconds_count")).isPositive();
    }

    @Test
    void theFleetsStreamIsFilteredAndResumes() {
        client.json("PUT", "/robots/feed", Map.of("adapter", "sim")).expect(201);
        long seen;
        try (Events stream = client.events("/events?robot=feed")) {
            seen = stream.next().id();
        }
        client.submit(tree("<AlwaysFailure/>"), "");
        String id = client.submit(tree("<AlwaysSuccess/>"), "robot=feed");
        try (Events stream = client.with("Last-Event-ID", String.valueOf(seen)).events("/events?robot=feed")) {
            assertThat(stream.until(event -> event.data().has("finalEventId")))
                    .filteredOn(event -> event.type().equals("mission"))
                    .extracting(event -> event.data().get("id").asString() + " "
                            + event.data().get("state").asString())
                    .containsExactly(id + " QUEUED", id + " RUNNING", id + " SUCCEEDED");
        }
    }

    @Test
    void missionsAreListedNewestFirstInPages() {
        client.json("PUT", "/robots/lists", Map.of("adapter", "sim")).expect(201);
        List<String> ids = Stream.generate(() -> client.submit(tree("<Sleep msec='600000'/>"), "robot=lists"))
                .limit(4)
                .toList();
        JsonNode first =
                client.get("/missions?robot=lists&state=QUEUED&limit=2").expect(200);
        JsonNode second = client.unchecked()
                .get("/missions?robot=lists&state=queued&limit=2&cursor="
                        + first.get("next").asString())
                .expect(200);
        assertThat(first.findValuesAsString("id")).containsExactly(ids.get(3), ids.get(2));
        assertThat(second.findValuesAsString("id")).containsExactly(ids.get(1));
        assertThat(second.get("next").isNull()).isTrue();
        assertThat(client.delete("/robots/lists").status()).isEqualTo(409);
        ids.forEach(id -> assertThat(client.post("/missions/" + id + "/cancel")
                        .expect(200)
                        .get("state")
                        .asString())
                .isEqualTo("CANCELED"));
        assertThat(client.delete("/robots/lists").status()).isEqualTo(204);
    }

    @Test
    void oneKeyMakesOneMissionHoweverManyRequestsRace() {
        Client keyed = client.with("Idempotency-Key", "order 17");
        assertThat(IntStream.range(0, 16)
                        .parallel()
                        .mapToObj(unused -> keyed.submit(tree("<AlwaysSuccess/>"), "name=keyed"))
                        .distinct())
                .hasSize(1);
        assertThat(keyed.xml("POST", "/missions?name=keyed", tree("<AlwaysFailure/>"))
                        .expect(422)
                        .get("detail")
                        .asString())
                .contains("a different request");
    }

    @Test
    void aProjectIsUploadedWithItsOptions() {
        String body = part("name=\"tree\"; filename=\"main.xml\"", tree("<SubTree ID='Lap' _autoremap='true'/>"))
                + part(
                        "name=\"files\"; filename=\"läp.xml\"",
                        "<root BTCPP_format='4'><BehaviorTree ID='Lap'><Script code='laps += 1'/></BehaviorTree></root>")
                + part("name=\"blackboard\"", "{\"laps\": 2}") + part("name=\"name\"", "Runde ü") + "--cut--\r\n";
        String id = client.send("POST", "/missions", "multipart/form-data; boundary=cut", body.getBytes(UTF_8))
                .expect(201)
                .get("id")
                .asString();
        JsonNode mission = client.awaitState(id, "SUCCEEDED");
        assertThat(mission.at("/blackboard/laps").asInt()).isEqualTo(3);
        assertThat(mission.get("name").asString()).isEqualTo("Runde ü");
        assertThat(client.get("/missions/" + id + "/tree")
                        .json()
                        .at("/nodes/1/file")
                        .asString())
                .isEqualTo("läp.xml");
    }

    private static String part(String disposition, String content) {
        return "--cut\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + content + "\r\n";
    }

    @Test
    void aRefusedTreeGetsAllItsDiagnostics() {
        Client.Reply reply = client.with("Accept", "application/xml")
                .xml("POST", "/missions", tree("<Sequence>\n<Slep msec='1'/>\n<Script code='a :='/></Sequence>"));
        assertThat(reply.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(reply.expect(422).get("diagnostics").findValues("line"))
                .extracting(JsonNode::asInt)
                .containsExactly(2, 3);
        assertThat(reply.detail()).contains("Did you mean 'Sleep'?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /missions?robott=sim-1       | application/xml                   | TREE                                   | 400 | Did you mean 'robot'?
            /missions?robot=sim-9        | application/xml                   | TREE                                   | 422 | There is no robot 'sim-9'
            /missions?tickPeriodMs=0     | text/xml                          | TREE                                   | 400 | 'tickPeriodMs' must be greater
            /missions?priority=high      | text/xml                          | TREE                                   | 400 | 'priority' must be a whole number
            /missions?preempt=perhaps    | text/xml                          | TREE                                   | 400 | 'preempt' must be true or false
            /missions                    | application/x-www-form-urlencoded | TREE                                   | 415 | application/xml
            /missions                    | application/json                  | TREE                                   | 415 | The body is XML
            /missions                    | application/xml                   | {"tree": "TREE"}                       | 415 | The body is JSON
            /missions                    | nonsense                          | TREE                                   | 415 | nonsense
            /missions                    | multipart/form-data; boundary=x   | TREE                                   | 400 | boundary
            /missions                    | application/json                  | {"tree": "TREE",}                      | 400 | line 1
            /missions                    | application/json                  | []                                     | 400 | must be an object
            /missions                    | application/json                  | {}                                     | 400 | has no tree
            /missions                    | application/json                  | {"tree": "TREE", "timeoutMS": 5}       | 400 | Did you mean 'timeoutMs'?
            /missions                    | application/json                  | {"tree": "TREE", "tickPeriodMs": 2.5}  | 400 | 'tickPeriodMs' must be a whole number
            /missions?robot=sim-1        | application/json                  | {"tree": "TREE", "robot": "sim-2"}     | 400 | given twice
            /missions                    | application/json                  | {"treeName": "absent"}                 | 422 | The library has no tree 'absent'
            /missions                    | application/json                  | {"tree": "TREE", "blackboard": {"robot.battery": 1}} | 422 | telemetry
            /missions                    | application/json                  | {"tree": "TREE", "blackboard": {"a": 1e999}} | 422 | not a finite number
            /simulations                 | application/json                  | {"tree": "TREE", "actions": {"A": [{"status": "OK"}]}} | 400 | 'actions.A.0.status' must be one of
            /missions/nobody/cancel      | application/json                  | {}                                     | 404 | There is no mission 'nobody'
            /nowhere                     | application/json                  | {}                                     | 404 | no such route
            """)
    void aBadRequestIsToldWhatIsWrong(String path, String type, String body, int status, String detail) {
        String xml = "<root><BehaviorTree><AlwaysSuccess/></BehaviorTree></root>";
        assertThat(client.send("POST", path, type, body.replace("TREE", xml).getBytes(UTF_8))
                        .expect(status)
                        .get("detail")
                        .asString())
                .contains(detail);
    }

    @Test
    void aBodyPastTheLimitIsRefused() {
        assertThat(client.send("POST", "/missions", "application/xml", new byte[RequestLimits.MAX_BODY_BYTES + 1])
                        .expect(413)
                        .get("detail")
                        .asString())
                .contains("16 MiB");
    }

    @Test
    void aClientThatSendsAllBeforeItReadsGetsItsRefusalToo() throws IOException {
        URI service = URI.create(client.base());
        try (Socket socket = new Socket(service.getHost(), service.getPort())) {
            byte[] body = new byte[2 * RequestLimits.MAX_BODY_BYTES];
            socket.getOutputStream()
                    .write(
                            ("POST /missions HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Type: application/xml\r\nContent-Length: "
                                            + body.length + "\r\n\r\n")
                                    .getBytes(UTF_8));
            socket.getOutputStream().write(body);
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 413");
        }
    }

    @Test
    void aRobotsCredentialsAreNeverShownBack() {
        Client.Reply put = client.json(
                "PUT",
                "/robots/secretive",
                Map.of("adapter", "http", "url", "http://127.0.0.1:" + SortieProcess.freePort(), "token", "hunter2"));
        Client.Reply garbled =
                client.send("PUT", "/robots/secretive", "application/json", "{\"token\": hunter2}".getBytes(UTF_8));
        assertThat(List.of(put.status(), garbled.status())).containsExactly(201, 400);
        assertThat(put.text() + garbled.text() + client.get("/robots").text())
                .contains("secretive")
                .doesNotContain("hunter2");
        assertThat(client.delete("/robots/secretive").status()).isEqualTo(204);
        assertThat(client.json("PUT", "/robots/typo", Map.of("adapter", "htp"))
                        .expect(422)
                        .get("detail")
                        .asString())
                .contains("Did you mean 'http'?");
        assertThat(client.delete("/robots/sim-1").detail()).contains("configuration");
    }

    @Test
    void theDescriptionNamesTheRoutes() {
        assertThat(client.get("/openapi").expect(200).get("paths").propertyNames())
                .contains("/missions", "/missions/{id}/events", "/simulations", "/robots/{id}", "/trees/validate");
        assertThat(client.get("/docs").status()).isEqualTo(302);
    }

    @Test
    void aLargeReplyArrivesWhole() {
        Map<String, Object> blackboard = Map.of("text", "\u8def\ud83e\udd16".repeat(100_000), "list", List.of(1, 2.5));
        Client client = Service.shared().client();

        JsonNode mission = client.json(
                        "POST", "/missions", Map.of("tree", LargeInputs.file(""), "blackboard", blackboard))
                .expect(201);

        String id = mission.get("id").asString();
        assertThat(mission.at("/blackboard/text").asString()).isEqualTo(blackboard.get("text"));
        assertThat(client.mission(id).get("blackboard")).isEqualTo(mission.get("blackboard"));
        try (Events events = client.events("/missions/" + id + "/events")) {
            assertThat(events.next().data().get("blackboard")).isEqualTo(mission.get("blackboard"));
        }
        MemoryBudget budget = Service.shared().context().getBean(MemoryBudget.class);
        try (Reservation all = budget.reserve(MemoryBudget.Use.REQUESTS)) {
            all.force(budget.limit(MemoryBudget.Use.REQUESTS));

            client.get("/missions/" + id).expect(429);
            client.get("/missions?limit=1").expect(200);
            JsonNode paused = client.post("/missions/" + id + "/pause").expect(200);
            assertThat(paused.get("state").asString()).isEqualTo("PAUSED");
            assertThat(paused.has("blackboard")).isFalse();
            client.post("/missions/" + id + "/cancel").expect(200);
        }
    }

    /** Takes the room that small requests have of their own, too. */
    private static void withoutMemory(Runnable requests) {
        MemoryBudget budget = Service.shared().context().getBean(MemoryBudget.class);
        long limit = budget.limit(MemoryBudget.Use.REQUESTS);
        List<Reservation> taken = new ArrayList<>();
        try {
            for (long bytes = 0; bytes <= limit; bytes += MemoryBudget.SMALL_BYTES) {
                taken.add(budget.reserve(MemoryBudget.Use.REQUESTS));
                taken.get(taken.size() - 1).force(MemoryBudget.SMALL_BYTES);
            }
            requests.run();
        } finally {
            taken.forEach(Reservation::close);
        }
    }

    @Test
    void aHoldIsNotRefusedForWantOfMemory() {
        client.json("PUT", "/robots/full", Map.of("adapter", "sim")).expect(201);

        try {
            withoutMemory(() -> {
                client.get("/robots/full").expect(429);
                for (String path : List.of("/robots/full/hold", "/fleet/hold")) {
                    JsonNode held =
                            client.json("POST", path, Map.of("reason", "fire")).expect(200);
                    assertThat(held.at("/hold/reason").asString()).isEqualTo("fire");
                    client.unchecked()
                            .json("POST", path, Map.of("reason", "x".repeat(50_000)))
                            .expect(200);
                }
            });
        } finally {
            client.post("/fleet/resume").expect(200);
        }
    }

    @Test
    void norIsTheRepeatedCancelOfALargeMission() {
        Map<String, Object> blackboard = Map.of("go", false, "text", "x".repeat(500_000));
        String id = client.json("POST", "/missions", Map.of("tree", WAIT_FOR_GO, "blackboard", blackboard))
                .expect(201)
                .get("id")
                .asString();

        withoutMemory(() -> {
            client.post("/missions/" + id + "/cancel").expect(200);
            JsonNode again = client.post("/missions/" + id + "/cancel").expect(200);

            assertThat(again.get("state").asString()).isEqualTo("CANCELED");
            assertThat(again.has("blackboard")).isFalse();
            client.post("/missions/" + id + "/pause").expect(409);
        });
    }

    @Test
    void anUploadOfManyPartsIsRead() {
        IntFunction<byte[]> upload = count -> (LargeInputs.each(
                                count,
                                n -> "--cut\r\nContent-Disposition: form-data; name=\"files\"; filename=\"f" + n
                                        + ".xml\"\r\n\r\n<root BTCPP_format='4'>"
                                        + LargeInputs.tree("T" + n, "<AlwaysSuccess/>") + "</root>\r\n\r\n")
                        + "--cut--\r\n")
                .getBytes(UTF_8);
        Client client = Service.shared().client();
        String type = "multipart/form-data; boundary=\"cut\"";

        JsonNode checked = client.send("POST", "/trees/validate?mainTree=T1999", type, upload.apply(2000))
                .expect(200);

        assertThat(checked.get("valid").asBoolean()).isTrue();
        assertThat(client.send("POST", "/trees/validate", type, upload.apply(5000))
                        .detail())
                .contains("2000");
    }

    @Test
    void halfASurrogatePairIsShownAsItIs() {
        Client client = Service.shared().client();
        String body = "{\"tree\":\"" + LargeInputs.file("") + "\",\"blackboard\":{\"a\":\"x\\ud83ey\\udd16\\ud83e\"}}";

        JsonNode mission = client.send("POST", "/missions", "application/json", body.getBytes(UTF_8))
                .expect(201);

        assertThat(mission.at("/blackboard/a").asString()).isEqualTo("x\ud83ey\udd16\ud83e");
        client.post("/missions/" + mission.get("id").asString() + "/cancel").expect(200);
    }

    @Test
    void aMissionNeedsTheInputsThatItsTreeDeclares() {
        String tree = Trees.file(
                "<Script code='route := to .. via'/>",
                Trees.palette(
                        "<SubTree ID='Main'><input_port name='to'/><input_port name='via' default='007'/></SubTree>"));

        JsonNode refusal =
                client.json("POST", "/missions", Map.of("tree", tree)).expect(422);
        String id = client.json("POST", "/missions", Map.of("tree", tree, "blackboard", Map.of("to", "a")))
                .expect(201)
                .get("id")
                .asString();

        assertThat(refusal.at("/diagnostics/0/code").asString()).isEqualTo("missing-input");
        assertThat(client.awaitState(id, "SUCCEEDED").at("/blackboard/route").asString())
                .isEqualTo("a007");
    }
}
