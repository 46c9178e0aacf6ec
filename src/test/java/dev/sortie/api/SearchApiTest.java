package dev.sortie.api;

import static dev.sortie.testing.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.archive.OutcomeTally;
import dev.sortie.model.OutcomeGroup;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SearchApiTest {
    private static final Client API = Service.shared().client();

    private static JsonNode succeeded;
    private static JsonNode failed;
    private static JsonNode asking;

    @BeforeAll
    static void run() {
        API.xml("PUT", "/trees/sought", tree("<ScriptCondition name='Check' code='ok'/>"))
                .expect(201);
        succeeded = API.awaitState(
                submit("Grüße 100%", "A,1", Map.of("treeName", "sought", "blackboard", Map.of("ok", true))),
                "SUCCEEDED");
        failed = API.awaitState(
                submit("Grüße 1000", "A:2", Map.of("treeName", "sought", "blackboard", Map.of("ok", false))), "FAILED");
        asking = API.awaitAt(
                "/missions/" + submit("Question", "A,1", Map.of("tree", tree("<AskOperator question='Go?'/>"))),
                mission -> mission.path("waitingFor").asString("").equals("operator"));
        API.awaitAt(
                "/missions?waitingFor=operator&label=suite:search",
                page -> !page.get("items").isEmpty());
    }

    @Test
    void eachFilterFindsItsMissions() {
        assertThat(found("")).containsExactly(id(asking), id(failed), id(succeeded));
        assertThat(found("name=GR%C3%9CSSE")).containsExactly(id(failed), id(succeeded));
        assertThat(found("name=100%25")).containsExactly(id(succeeded));
        assertThat(found("label=order:A,1")).containsExactly(id(asking), id(succeeded));
        assertThat(found("label=order:A:2")).containsExactly(id(failed));
        assertThat(found("label=order:A:2&label=order:A,1")).isEmpty();
        assertThat(found("tree=sought&state=FAILED,CANCELED")).containsExactly(id(failed));
        assertThat(found("waitingFor=operator&waitingFor=link")).containsExactly(id(asking));
        assertThat(found("createdAfter=" + succeeded.get("createdAt").asString()))
                .containsExactly(id(asking), id(failed));
        assertThat(found("createdBefore=" + failed.get("createdAt").asString())).containsExactly(id(succeeded));
        assertThat(found("endedAfter=" + succeeded.get("endedAt").asString())).containsExactly(id(failed));
        assertThat(found("endedAfter=2020-01-01T00:00:00+01:00&state=&robot=&limit=&cursor="))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text/event-stream", "application/x-ndjson"})
    void aReplyComesInNoTypeButJson(String type) {
        for (String path : List.of("/missions?label=suite:search", "/missions/" + id(failed), "/schedules")) {
            API.with("Accept", type).get(path).expect(406);
            assertThat(API.with("Accept", type + ", */*;q=0.1")
                            .get(path)
                            .headers()
                            .firstValue("Content-Type"))
                    .contains("application/json");
        }
    }

    @Test
    void pagesFollowOneAnother() {
        JsonNode first = API.get("/missions?label=suite:search&limit=2").expect(200);
        assertThat(first.get("next").asString()).isEqualTo(id(failed));
        assertThat(found("cursor=" + id(failed))).containsExactly(id(succeeded));
    }

    @Test
    void statisticsCountWhatHasEnded() {
        JsonNode byTree =
                API.get("/stats?groupBy=tree&label=suite:search").expect(200).get("items");
        assertThat(byTree.toString())
                .matches(
                        "\\[\\{\"key\":\"sought\",\"succeeded\":1,\"failed\":1,\"canceled\":0,\"medianMs\":\\d+,\"p95Ms\":\\d+}]");
        assertThat(API.get("/stats?groupBy=robot&tree=sought")
                        .expect(200)
                        .at("/items/0/key")
                        .isNull())
                .isTrue();
        assertThat(API.get("/stats?groupBy=failedNode&tree=sought").expect(200).findValuesAsString("key"))
                .containsExactly(failed.at("/error/node").asString());
        String node = URLEncoder.encode(failed.at("/error/node").asString(), StandardCharsets.UTF_8);
        assertThat(found("failedNode=" + node)).containsExactly(id(failed));
        assertThat(found("failedNode=elsewhere")).isEmpty();

        Client.Reply csv = API.with("Accept", "text/csv").get("/stats?tree=sought&state=FAILED");
        assertThat(csv.headers().firstValue("Content-Type")).contains("text/csv;charset=UTF-8");
        assertThat(csv.text())
                .startsWith("key,succeeded,failed,canceled,medianMs,p95Ms\r\n\"sought\",0,1,0,")
                .isEqualTo(API.get("/stats?tree=sought&state=FAILED&format=csv").text());
    }

    @Test
    void percentilesAreExactAndLeaveOutWhatNeverStarted() {
        OutcomeTally tally = new OutcomeTally();
        IntStream.range(0, 100).forEach(i -> tally.add("a", "SUCCEEDED", 1000 - 10L * i));
        tally.add("a", "CANCELED", -1);
        tally.add(null, "FAILED", 7);
        tally.add("b", "CANCELED", -1);
        assertThat(tally.groups())
                .containsExactly(
                        new OutcomeGroup("a", 100, 0, 1, 505L, 950L),
                        new OutcomeGroup("b", 0, 0, 1, null, null),
                        new OutcomeGroup(null, 0, 1, 0, 7L, 7L));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            =SUM(A1)  | "'=SUM(A1)"
            -2+3      | "'-2+3"
            @cmd      | "'@cmd"
            007       | "'007"
            MARCH1    | "'MARCH1"
            True      | "'True"
            sim-1     | "sim-1"
            a,"b";=c  | "a,""b"";=c"
            """)
    void aCellStaysText(String key, String cell) {
        assertThat(OutcomeCsv.write(List.of(new OutcomeGroup(key, 1, 2, 3, null, null))))
                .endsWith("\n" + cell + ",1,2,3,,\r\n");
    }

    @Test
    void metricsCountEndingsByTree() {
        assertThat(API.metric("sortie_tree_missions_total{outcome=\"FAILED\",tree=\"sought\"}"))
                .isOne();
        assertThat(API.metric("sortie_mission_duration_seconds_count{outcome=\"SUCCEEDED\",tree=\"sought\"}"))
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({
        "/missions?label=order, key:value",
        "/missions?waitingFor=lift, operator",
        "/missions?createdAfter=yesterday, 'createdAfter'",
        "/missions?tree=a&tree=b, more than once",
        "/missions?label=, is empty",
        "/missions?label=a:b&label, is empty",
        "/missions?name=, is empty",
        "/missions?name, is empty",
        "/missions?tree=%20, is empty",
        "/missions?waitingFor=%2C, is empty",
        "/missions?createdAfter=, is empty",
        "/missions?createdBefore=, is empty",
        "/stats?endedAfter=, is empty",
        "/stats?label=, is empty",
        "/missions?limit=ten, must be a whole number",
        "/missions?limit=1e30, up to 2147483647",
        "/stats?groupBy=name, failedNode",
        "/stats?format=xlsx, csv",
        "/stats?limit=5, no parameter"
    })
    void aBadFilterIsRefused(String path, String hint) {
        assertThat(API.get(path).expect(400).get("detail").asString()).contains(hint);
    }

    private static String submit(String name, String order, Map<String, Object> tree) {
        Map<String, Object> body = new HashMap<>(tree);
        body.putAll(Map.of("name", name, "labels", Map.of("suite", "search", "order", order)));
        return id(API.json("POST", "/missions", body).expect(201));
    }

    private static List<String> found(String query) {
        return API.get("/missions?label=suite:search&" + query)
                .expect(200)
                .get("items")
                .valueStream()
                .map(SearchApiTest::id)
                .toList();
    }

    private static String id(JsonNode mission) {
        return mission.get("id").asString();
    }
}
