package dev.sortie.api;

import static dev.sortie.testing.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class BatchApiTest {
    private static final Client API = Service.shared().client();
    private static final String ASLEEP = tree("<Sleep msec='900000'/>");

    @Test
    void commandsReachWhatTheFilterListsAndNothingElse() {
        String ended = API.submit(tree("<AlwaysSuccess/>"), "name=batch-in");
        API.awaitState(ended, "SUCCEEDED");
        String first = API.submit(ASLEEP, "name=batch-in");
        String second = API.submit(ASLEEP, "name=batch-in");
        String other = API.submit(ASLEEP, "name=batch-out");
        Map<String, Object> filter = Map.of("name", "batch-in");

        JsonNode trial = API.json(
                        "POST", "/missions/batch", Map.of("filter", filter, "command", "cancel", "dryRun", true))
                .expect(200);
        assertThat(trial.findValuesAsString("id")).containsExactly(second, first, ended);
        assertThat(API.mission(first).get("state").asString()).isEqualTo("RUNNING");

        JsonNode paused = batch(filter, "pause");
        assertThat(paused.findValuesAsString("state")).containsExactly("PAUSED", "PAUSED", "SUCCEEDED");
        assertThat(paused.findValuesAsString("status")).containsExactly("200", "200", "409");
        assertThat(paused.get("refused").asInt()).isOne();
        assertThat(paused.at("/items/2/detail").asString()).contains("has ended");

        assertThat(batch(Map.of("name", "batch-in", "state", "PAUSED"), "resume")
                        .findValuesAsString("state"))
                .containsExactly("RUNNING", "RUNNING");
        batch(Map.of("name", "batch-in", "state", List.of("RUNNING", "QUEUED")), "cancel");
        API.awaitState(first, "CANCELED");
        API.awaitState(second, "CANCELED");
        assertThat(API.mission(other).get("commands")).isEmpty();
        API.post("/missions/" + other + "/cancel").expect(200);
    }

    @Test
    void aCancelStartsNoneOfTheMissionsThatWait() {
        API.json("PUT", "/robots/batched", Map.of("adapter", "sim")).expect(201);
        String drive = tree("<ScanArea ms='900000'/>");
        List<String> queued = IntStream.range(0, 80)
                .mapToObj(i -> API.submit(drive, "robot=batched"))
                .skip(1)
                .toList();
        // The newest mission has the robot, and the oldest is next.
        String urgent = API.submit(drive, "robot=batched&priority=9&preempt=true");
        API.awaitState(urgent, "RUNNING");

        assertThat(batch(Map.of("robot", "batched"), "cancel").get("refused").asInt())
                .isZero();
        API.awaitState(urgent, "CANCELED");
        assertThat(queued)
                .allMatch(id -> API.awaitState(id, "CANCELED").get("startedAt").isNull());
        API.delete("/robots/batched");
    }

    @Test
    void anUpgradeTakesTheLatestOfEveryLibraryTree() {
        String wait = "<Precondition if='go' else='RUNNING'><AlwaysSuccess/></Precondition>";
        String job = tree("<Sequence>" + wait + "<SubTree ID='Stamp' _autoremap='true'/></Sequence>");
        API.xml("PUT", "/trees/stamp", stamp(1)).expect(201);
        API.xml("PUT", "/trees/stamped", job).expect(201);
        Map<String, Object> blackboard = Map.of("go", false);
        List<String> ids = List.of(
                submit(Map.of("name", "upgraded", "treeName", "stamped", "blackboard", blackboard)),
                submit(Map.of("name", "upgraded", "tree", job, "blackboard", blackboard)));
        Map<String, Object> filter = Map.of("name", "upgraded");
        assertThat(batch(filter, "upgrade").findValuesAsString("status"))
                .as("nothing is newer")
                .containsExactly("200", "200");

        API.xml("PUT", "/trees/stamp", stamp(2)).expect(200);
        API.xml("PUT", "/trees/stamped", job + " ").expect(200);
        assertThat(batch(filter, "upgrade").findValuesAsString("status"))
                .as("they are running")
                .containsExactly("409", "409");
        batch(filter, "pause");
        assertThat(batch(filter, "upgrade").findValuesAsString("status")).containsExactly("200", "200");
        assertThat(API.mission(ids.get(0)).get("libraryTrees").toString())
                .isEqualTo("[{\"name\":\"stamped\",\"version\":2},{\"name\":\"stamp\",\"version\":2}]");
        assertThat(batch(Map.of("tree", "stamped"), "resume").findValuesAsString("id"))
                .containsExactly(ids.get(0));
        batch(filter, "resume");
        for (String id : ids) {
            API.json("PATCH", "/missions/" + id + "/blackboard", Map.of("go", true))
                    .expect(200);
            assertThat(API.awaitState(id, "SUCCEEDED").at("/blackboard/stamp").asInt())
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            null                               | 'filter'
            {}                                 | 'filter' is empty
            {"robot": ""}                      | 'filter.robot' is empty
            {"robot": null}                    | 'filter.robot' is empty
            {"name": " "}                      | 'filter.name' is empty
            {"state": []}                      | 'filter.state' is empty
            {"state": ","}                     | 'filter.state' is empty
            {"label": [""]}                    | 'filter.label' is empty
            {"state": "RUNNING", "tree": ""}   | 'filter.tree' is empty
            {"robt": "sim-1"}                  | 'filter.robt'
            {"limit": 5}                       | 'filter.limit'
            """)
    void aFilterThatMayBeWiderThanWasMeantIsRefused(String filter, String detail) {
        String body = "{\"command\": \"pause\", \"dryRun\": true, \"filter\": " + filter + "}";
        assertThat(API.send("POST", "/missions/batch", "application/json", body.getBytes(UTF_8))
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains(detail);
    }

    private static String stamp(int value) {
        return tree("<Script code='stamp := " + value + "'/>").replace("Main", "Stamp");
    }

    private static String submit(Map<String, Object> body) {
        return API.json("POST", "/missions", body).expect(201).get("id").asString();
    }

    private static JsonNode batch(Map<String, Object> filter, String command) {
        return API.json("POST", "/missions/batch", Map.of("filter", filter, "command", command))
                .expect(200);
    }
}
