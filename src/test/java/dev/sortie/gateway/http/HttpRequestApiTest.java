package dev.sortie.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.executor.Pools;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.script.Values;
import dev.sortie.testing.Client;
import dev.sortie.testing.Events;
import dev.sortie.testing.RecordingServer;
import dev.sortie.testing.Service;
import dev.sortie.testing.SortieProcess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import tools.jackson.databind.JsonNode;

/** Missions call a server of the test's own, over real sockets. */
class HttpRequestApiTest {
    private static final String TOKEN = "t0ken/of+the=wms";
    private static final String KEY = "key-4711-secret";
    private static final String JSON = "application/json";
    private static final RecordingServer WMS = new RecordingServer();
    private static final Service SERVICE = new Service(
            "--sortie.services.wms.url=" + WMS.url() + "/api/",
            "--sortie.services.wms.token=" + TOKEN,
            "--sortie.services.wms.headers.X-Api-Key=" + KEY,
            "--sortie.services.wms.max-reply=64KB",
            "--sortie.services.named.url=" + WMS.url().replace("127.0.0.1", "localhost"),
            "--sortie.services.gone.url=http://127.0.0.1:" + SortieProcess.freePort());
    private static final Client API = SERVICE.client();

    @AfterAll
    static void stop() {
        SERVICE.close();
        WMS.close();
    }

    private static String node(String ports) {
        return Client.tree("<HttpRequest " + (ports.contains("service=") ? "" : "service='wms' ") + ports
                + " response='{reply}' status='{code}'/>");
    }

    private static JsonNode call(String ports, Map<String, Object> blackboard) {
        String id = API.json("POST", "/missions", Map.of("tree", node(ports), "blackboard", blackboard))
                .expect(201)
                .get("id")
                .asString();
        return API.awaitAt("/missions/" + id, mission -> mission.hasNonNull("endedAt"));
    }

    private static JsonNode call(String ports) {
        return call(ports, Map.of());
    }

    private static List<RecordingServer.Request> sent(JsonNode mission) {
        return WMS.requestsOf(mission.get("id").asString());
    }

    private static String error(JsonNode mission) {
        return mission.at("/error/message").asString("");
    }

    @Test
    void sendsJsonWithTheCredentialsAndWritesTheReply() {
        WMS.on("/api/pallets", 201, JSON, "{\"id\": 9007199254740993, \"slot\": \"Ä-1\"}");
        JsonNode mission =
                call("method='post' path='/pallets' body='{order}'", Map.of("order", Map.of("sku", "ü\"", "n", 2)));
        String id = mission.get("id").asString();

        assertThat(mission.get("state").asString()).as(error(mission)).isEqualTo("SUCCEEDED");
        assertThat(mission.at("/blackboard/reply/id").asLong()).isEqualTo(9007199254740993L);
        assertThat(mission.at("/blackboard/reply/slot").asString()).isEqualTo("Ä-1");
        assertThat(mission.at("/blackboard/code").asInt()).isEqualTo(201);
        assertThat(sent(mission)).singleElement().satisfies(request -> {
            assertThat(request.method()).isEqualTo("POST");
            assertThat(Values.parseJson(request.body())).isEqualTo(Map.of("sku", "ü\"", "n", 2L));
            assertThat(request.headers().get("Content-Type")).containsExactly(JSON);
            assertThat(request.headers().get("Authorization")).containsExactly("Bearer " + TOKEN);
            assertThat(request.headers().get("X-Api-Key")).containsExactly(KEY);
            assertThat(request.headers().get("Idempotency-Key")).containsExactly(id + "-1");
            assertThat(request.headers().get("Host")).containsExactly(WMS.url().substring("http://".length()));
        });
        assertThat(API.post("/missions/" + id + "/replay")
                        .expect(200)
                        .get("matches")
                        .asBoolean())
                .isTrue();
        assertThat(API.metric("sortie_service_call_seconds_count{outcome=\"succeeded\",service=\"wms\"}"))
                .isPositive();
    }

    @Test
    void valuesStayDataEverywhere() {
        String value = "a/b?c=1&d#e \"{v}\"%2";
        String encoded = "a%2Fb%3Fc%3D1%26d%23e%20%22%7Bv%7D%22%252";
        RecordingServer.Request request = sent(call(
                        "method='PUT' path='/p/{v}/x?q={v}' query='json:{\"r\": [\"{v}\", 2]}'"
                                + " headers='json:{\"X-Order\": \"<{v}>\"}'".replace("<", "&lt;")
                                + " body='json:{\"whole\": \"{n}\", \"part\": \"{v}!\"}'",
                        Map.of("v", value, "n", List.of(1))))
                .get(0);
        assertThat(request.target()).isEqualTo("/api/p/%1$s/x?q=%1$s&r=%1$s&r=2".formatted(encoded));
        assertThat(request.headers().get("X-Order")).containsExactly("<" + value + ">");
        assertThat(Values.parseJson(request.body())).isEqualTo(Map.of("whole", List.of(1L), "part", value + "!"));
    }

    @Test
    void sendsTextAndFormsAndAsksByName() {
        RecordingServer.Request text = sent(call("method='POST' body='{v}'", Map.of("v", "öffnen\r\n")))
                .get(0);
        assertThat(text.target() + " " + text.body()).isEqualTo("/api öffnen\r\n");
        assertThat(text.headers().getFirst("Content-Type")).startsWith("text/plain");

        String form = "method='POST' headers='json:{\"Content-Type\": \"application/x-www-form-urlencoded\"}'";
        assertThat(sent(call(form + " body='json:{\"a\": \"{v}\"}'", Map.of("v", "1&b=2")))
                        .get(0)
                        .body())
                .isEqualTo("a=1%26b%3D2");

        RecordingServer.Request get =
                sent(call("service='named' query='json:{\"a\": 1}'")).get(0);
        assertThat(get.target()).isEqualTo("/?a=1");
        assertThat(get.headers().getFirst("Host")).startsWith("localhost:");
        assertThat(get.headers()).doesNotContainKeys("Authorization", "Transfer-encoding");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"X-Api-Key", "x_api_key", "AUTHORIZATION", "Host", "Idempotency-Key", "X-HTTP-Method-Override"})
    void aTreeCannotSetWhatTheConfigurationOrSortieSets(String header) {
        JsonNode mission = call("headers='{h}'", Map.of("h", Map.of(header, "mine")));
        assertThat(error(mission)).contains("not sent", header);
        assertThat(mission.at("/blackboard/code").asInt(-1)).isZero();
        assertThat(sent(mission)).isEmpty();
    }

    @Test
    void anEchoedCredentialShowsNowhere() {
        WMS.on(
                "/api/echo",
                200,
                JSON,
                "{\"a\": \"Bearer " + TOKEN.replace("/", "\\/").replace("=", "\\u003d") + "\", \"b\": \"" + KEY
                        + "\"}");
        WMS.on("/api/denied", 401, "text/plain", "x".repeat(190) + TOKEN + " " + KEY);
        JsonNode echo = call("path='/echo'");
        assertThat(echo.at("/blackboard/reply").toString()).isEqualTo("{\"a\":\"Bearer ***\",\"b\":\"***\"}");
        for (JsonNode mission : List.of(echo, call("path='/denied'"))) {
            String path = "/missions/" + mission.get("id").asString();
            assertThat(List.of(path, path + "/log", path + "/tree", "/services", "/actuator/prometheus"))
                    .allSatisfy(
                            page -> assertThat(API.get(page).text()).doesNotContain("t0ken", "key-4711", WMS.url()));
        }
    }

    @Test
    void anotherStatusFailsAndIsWrittenWithItsReply() {
        WMS.on("/api/busy", 409, "application/problem+json", "{\"detail\": \"taken\"}");
        JsonNode mission = call("path='/busy'");
        assertThat(error(mission)).contains("wms answered 409", "taken");
        assertThat(mission.at("/blackboard/code").asInt()).isEqualTo(409);
        assertThat(mission.at("/blackboard/reply/detail").asString()).isEqualTo("taken");
    }

    @Test
    void followsNoRedirect() {
        WMS.on("/api/moved", (request, exchange) -> {
            exchange.getResponseHeaders().set("Location", WMS.url() + "/elsewhere");
            exchange.sendResponseHeaders(307, -1);
        });
        JsonNode mission = call("path='/moved'");
        assertThat(error(mission)).contains("307", "redirects are not followed");
        assertThat(sent(mission)).hasSize(1);
    }

    @Test
    void aReplyThatIsNotJsonIsText() {
        WMS.on(
                "/api/latin",
                (request, exchange) -> RecordingServer.reply(
                        exchange, 200, "text/plain; charset=ISO-8859-1", new byte[] {'1', (byte) 0xe4}));
        WMS.on("/api/broken", 200, JSON, "{\"a\":");
        assertThat(call("path='/latin'").at("/blackboard/reply").asString()).isEqualTo("1ä");
        assertThat(call("path='/broken'").at("/blackboard/reply").asString()).isEqualTo("{\"a\":");
        assertThat(call("path='/empty'", Map.of("reply", "old"))
                        .at("/blackboard/reply")
                        .asString())
                .isEmpty();
    }

    @Test
    void aReplyIsBoundedAndItsMemoryGivenBack() {
        WMS.on("/api/large", 200, "text/plain", "x".repeat(1 << 20));
        JsonNode mission = call("path='/large'");
        assertThat(error(mission)).contains("answered 200, but", "limit of 65536 bytes");
        assertThat(mission.at("/blackboard/code").asInt()).isEqualTo(200);
        API.awaitState(API.submit(Client.tree("<HttpRequest service='wms' path='/large'/>"), ""), "SUCCEEDED");
        MemoryBudget budget = SERVICE.context().getBean(MemoryBudget.class);
        await().until(() -> budget.used(MemoryBudget.Use.REQUESTS) == 0);
    }

    @Test
    void saysWhetherACallWithoutAnAnswerWasSent() {
        WMS.on("/api/hangs", (request, exchange) -> new CountDownLatch(1).await());
        WMS.on("/api/drops", (request, exchange) -> {});
        try (Events events = API.events("/events")) {
            assertThat(error(call("service='gone' method='POST'")))
                    .contains("not sent: gone cannot be reached")
                    .doesNotContain("127.0.0.1");
            assertThat(events.until(event -> event.type().equals("service")).toString())
                    .contains("\"gone\"", "\"answering\":false");
        }
        JsonNode slow = call("method='POST' path='/hangs' timeout_ms='1000'", Map.of("code", 200));
        assertThat(error(slow)).contains("outcome is unknown", "timeout of 1000 ms");
        assertThat(slow.at("/blackboard/code").asInt()).isZero();

        JsonNode dropped = call("method='POST' path='/drops'");
        assertThat(error(dropped)).contains("outcome is unknown", "closed");
        assertThat(sent(dropped)).hasSize(1);
    }

    @Test
    void noCallSharesAConnectionThatTheServiceMayBeClosing() {
        Set<Integer> ports = ConcurrentHashMap.newKeySet();
        WMS.on("/api/again", (request, exchange) -> {
            ports.add(exchange.getRemoteAddress().getPort());
            exchange.sendResponseHeaders(204, -1);
        });
        String thrice = "<Repeat num_cycles='3'><HttpRequest service='wms' method='POST' path='/again'/></Repeat>";
        API.awaitState(API.submit(Client.tree(thrice), ""), "SUCCEEDED");
        assertThat(ports).hasSize(3);
    }

    @Test
    void anUnknownServiceIsRefusedWithTheNearestName() {
        String tree = node("service='wsm'");
        assertThat(API.xml("POST", "/missions", tree).expect(422).toString())
                .contains("unknown-service", "Did you mean 'wms'?");
        assertThat(API.xml("POST", "/trees/validate?robot=sim-1", tree)
                        .json()
                        .get("valid")
                        .asBoolean())
                .isFalse();
        assertThat(API.xml("POST", "/trees/validate", tree)
                        .json()
                        .at("/diagnostics/0/severity")
                        .asString())
                .isEqualTo("warning");
        assertThat(error(call("service='{s}'", Map.of("s", "wsm")))).contains("not sent", "Did you mean 'wms'?");
    }

    @Test
    void isListedAndScriptedLikeAnyAction() {
        assertThat(API.get("/nodes").json().findValues("id"))
                .extracting(JsonNode::asString)
                .contains("HttpRequest");
        assertThat(API.get("/services").json().findValues("name"))
                .extracting(JsonNode::asString)
                .containsExactly("gone", "named", "wms");
        JsonNode result = API.json(
                        "POST",
                        "/simulations",
                        Map.of(
                                "tree", node("service='elsewhere' path='/p/{id}'"),
                                "blackboard", Map.of("id", "a b"),
                                "actions",
                                        Map.of(
                                                "HttpRequest",
                                                List.of(Map.of(
                                                        "ms",
                                                        50,
                                                        "status",
                                                        "FAILURE",
                                                        "outputs",
                                                        Map.of("status", 503))))))
                .expect(200);
        assertThat(result.get("status").asString()).isEqualTo("FAILURE");
        assertThat(result.at("/commands/0/inputs/path").asString()).isEqualTo("/p/a%20b");
        assertThat(result.at("/blackboard/code").asInt()).isEqualTo(503);
    }

    @ParameterizedTest
    @CsvSource({
        "url, http://user:hunter22@127.0.0.1, may not hold a user",
        "url, ftp://hunter22, must look like http",
        "token, hunter22 x, without spaces",
        "headers.X-Key, hunter22ä, printable ASCII",
        "headers.Host, hunter22, cannot be set",
        "max-reply, 5MB, 4MB"
    })
    void aBadSettingIsNamedAndNotQuoted(String name, String value, String reason) {
        Map<String, String> given = new HashMap<>(Map.of("sortie.services.wms.url", WMS.url()));
        given.put("sortie.services.wms." + name, value);
        GatewaySettings settings =
                new Binder(new MapConfigurationPropertySource(given)).bindOrCreate("sortie", GatewaySettings.class);
        assertThatThrownBy(() -> new GatewayConfiguration()
                        .serviceDirectory(
                                settings,
                                new MemoryBudget(1 << 30),
                                SERVICE.context().getBean(Pools.class)))
                .hasMessageContainingAll("sortie.services.wms", reason)
                .hasMessageNotContaining("hunter22");
    }
}
