package dev.sortie.api;

import static dev.sortie.testing.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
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
        assertThat(trial.has("refused")).as("nothing was tried").isFalse();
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
    void idsNarrowABatchAndNeverWidenIt() {
        String sleep = tree("<Sleep msec='900000'/>");
        String named = API.submit(sleep, "name=batch-ids");
        String unnamed = API.submit(sleep, "name=batch-ids");
        String outside = API.submit(sleep, "name=batch-outside");
        Map<String, Object> body = new HashMap<>(Map.of("filter", Map.of("name", "batch-ids"), "command", "cancel"));

        body.put("ids", null);
        assertThat(API.unchecked()
                        .json("POST", "/missions/batch", body)
                        .expect(400)
                        .toString())
                .contains("ids");
        body.put("ids", List.of());
        assertThat(API.json("POST", "/missions/batch", body).expect(200).get("items"))
                .isEmpty();
        body.put("ids", List.of(named, outside));
        assertThat(API.json("POST", "/missions/batch", body).expect(200).findValuesAsString("id"))
                .containsExactly(named);

        for (String id : List.of(unnamed, outside)) {
            assertThat(API.mission(id).get("commands")).isEmpty();
            API.post("/missions/" + id + "/cancel").expect(200);
        }
    }

    @Test
    void aCancelStartsNoneOfTheMissionsThatWait() {
        API.json("PUT", "/robots/batched", Map.of("adapter", "sim")).expect(201);
        String drive = tree("<ScanArea ms='900000'/>");
        List<String> queued = IntStream.range(0, 80)
                .mapToObj(i -> API.submit(drive, "robot=batched"))
                .skip(1)
                .toList();
        assertThat(API.post("/missions/" + queued.get(0) + "/pause").detail()).endsWith("cannot be paused or resumed.");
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
    void aCancelLetsNoneOfItsMissionsIntoAResource() {
        API.json("PUT", "/resources/batch-lift", Map.of("capacity", 1)).expect(201);
        String ride = tree("<WithResource name='batch-lift'><Sequence><Script code='rode := true'/>"
                + "<Sleep msec='900000'/></Sequence></WithResource>");
        String before = API.submit(ride, "name=earlier");
        API.awaitAt("/missions/" + before, mission -> mission.get("blackboard").has("rode"));
        List<String> waiting = IntStream.range(0, 200)
                .mapToObj(i -> API.submit(ride, "name=batch-rider"))
                .toList();
        // The newest mission has the lift, and the oldest is next.
        String holder = API.submit(ride, "name=batch-rider&priority=9");

        String waiters = "/missions?name=batch-rider&waitingFor=resource&limit=1000";
        API.awaitAt(waiters, page -> page.get("items").size() > waiting.size());
        API.post("/missions/" + before + "/cancel").expect(200);
        API.awaitAt(waiters, page -> page.get("items").size() == waiting.size());

        batch(Map.of("name", "batch-rider"), "cancel");
        API.awaitState(holder, "CANCELED");
        assertThat(waiting)
                .noneMatch(
                        id -> API.awaitState(id, "CANCELED").get("blackboard").has("rode"));
        API.delete("/resources/batch-lift");
    }

    @Test
    void aLongHistoryKeepsNoCommandFromTheUnfinishedMissions() throws SQLException {
        API.json("PUT", "/robots/veteran", Map.of("adapter", "sim")).expect(201);
        String ended = API.submit(tree("<AlwaysSuccess/>"), "robot=veteran");
        API.awaitState(ended, "SUCCEEDED");
        String running = API.submit(ASLEEP, "robot=veteran");
        API.awaitState(running, "RUNNING");
        Map<String, Object> filter = Map.of("robot", "veteran");
        assertThat(batch(filter, "resume").get("moreEnded").asBoolean()).isFalse();

        try (Connection store = store();
                Statement sql = store.createStatement()) {
            sql.executeUpdate("""
                    with recursive numbers (n) as (select 1 union all select n + 1 from numbers limit 10001),
                        copies (id) as (select format('00000000-%%04x-', n) || substr('%1$s', 15) from numbers)
                    insert into missions (id, shard, robot, state, ended_at, recipe, summary, checkpoint)
                    select c.id, shard, robot, state, ended_at, recipe, replace(summary, m.id, c.id), checkpoint
                    from copies c, missions m where m.id = '%1$s'
                    """.formatted(ended));
            try {
                JsonNode reply = batch(filter, "cancel");
                assertThat(reply.findValuesAsString("id")).hasSize(1001).startsWith(running, ended);
                assertThat(reply.get("moreEnded").asBoolean()).isTrue();
                API.awaitState(running, "CANCELED");
            } finally {
                sql.executeUpdate("delete from missions where id like '00000000-%' and robot = 'veteran'");
            }
        }
        API.delete("/robots/veteran");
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

        assertThat(batch(filter, "upgrade").findValuesAsString("changed")).containsExactly("0", "false", "false");

        API.xml("PUT", "/trees/stamp", stamp(2)).expect(200);
        API.xml("PUT", "/trees/stamped", job + " ").expect(200);
        assertThat(batch(filter, "upgrade").findValuesAsString("status"))
                .as("they are running")
                .containsExactly("409", "409");
        Map<String, Object> trial = Map.of("filter", filter, "command", "upgrade", "dryRun", true);
        assertThat(API.json("POST", "/missions/batch", trial)
                        .expect(200)
                        .get("refused")
                        .asInt())
                .isEqualTo(2);
        batch(filter, "pause");
        assertThat(API.json("POST", "/missions/batch", trial).expect(200).findValuesAsString("changed"))
                .containsExactly("2", "true", "true");
        assertThat(API.mission(ids.get(0)).at("/libraryTree/version").asInt()).isOne();
        assertThat(batch(filter, "upgrade").findValuesAsString("changed")).containsExactly("2", "true", "true");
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

    @Test
    void anUpgradeLeavesAloneAnUpToDateMissionOfAnEarlierRelease() throws SQLException {
        API.xml("PUT", "/trees/elder", tree("<AlwaysSuccess/>").replace("Main", "Elder"))
                .expect(201);
        String id = API.submit(tree("<SubTree ID='Elder'/>"), "name=batch-elder");
        API.awaitState(id, "SUCCEEDED");
        try (Connection store = store();
                Statement sql = store.createStatement()) {
            sql.executeUpdate(
                    "update missions set summary = json_remove(summary, '$.libraryTrees') where id = '" + id + "'");
        }
        assertThat(batch(Map.of("name", "batch-elder"), "upgrade").findValuesAsString("status"))
                .containsExactly("200");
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

    @Test
    void aNullIsNeitherTakenNorDescribed() {
        String body = "{\"command\": \"pause\", \"dryRun\": null, \"filter\": {\"name\": \"nobody\"}}";
        API.send("POST", "/missions/batch", "application/json", body.getBytes(UTF_8))
                .expect(400);

        JsonNode schemas = API.get("/openapi").expect(200).at("/components/schemas");
        assertThat(schemas.at("/BatchRequest/properties/dryRun/type").toString())
                .isEqualTo("\"boolean\"");
        String filter =
                schemas.at("/BatchRequest/properties/filter/$ref").asString().replace("#/components/schemas", "");
        assertThat(schemas.at(filter + "/properties/robot/type").toString()).isEqualTo("\"string\"");
    }

    private static Connection store() throws SQLException {
        String data = Service.shared().context().getEnvironment().getProperty("sortie.data-dir");
        return DriverManager.getConnection("jdbc:sqlite:" + Path.of(data, "sortie.db"));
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
