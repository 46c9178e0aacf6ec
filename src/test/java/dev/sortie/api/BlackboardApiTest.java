package dev.sortie.api;

import static dev.sortie.testing.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class BlackboardApiTest {
    private static final Client API = Service.shared().client();
    private static final JsonMapper JSON = new JsonMapper();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            json             | {"o": {"id": 1, "to": "a"}}       | {"o.to": "b"}                     | {"o": {"id": 1, "to": "b"}}
            json             | {}                                | {"o.to.bay": 2}                   | {"o": {"to": {"bay": 2}}}
            json             | {"o": {"id": 1, "to": "a"}}       | {"@o.to": null, "o.x.y": null}    | {"o": {"id": 1}}
            json             | {"o": {"stops": [1, {"x": 1}]}}   | {"o.stops.1.x": 5}                | {"o": {"stops": [1, {"x": 5}]}}
            json             | {}                                | {"o.to": "b", "o": {"id": 1}}     | {"o": {"id": 1, "to": "b"}}
            json             | {"o": {"id": 1, "to": "a"}}       | {"o": {"to": "b"}}                | {"o": {"to": "b"}}
            json             | {"a..b": 1, ".a": 1, "a[0]": 1}   | {"a..b": 2, ".a": 2, "a[0]": 2}   | {"a..b": 2, ".a": 2, "a[0]": 2}
            json             | {"o": 1, "o.to": "a"}             | {"o.to": "b", "o.x": null}        | {"o": 1, "o.to": "b"}
            json             | {"bays": {}}                      | {"bays.7": 1}                     | {"bays": {"7": 1}}
            json             | {"o.to": "a"}                     | {"o.to": "b"}                     | {"o.to": "b"}
            json             | {"o.to": "a", "ox.to": 1}         | {"o": {"to": "b"}}                | {"o": {"to": "b"}, "ox.to": 1}
            json             | {"o": 1, "o.to": "a"}             | {"o": 2}                          | {"o": 2, "o.to": "a"}
            merge-patch+json | {"o": {"id": 1, "to": "a"}}       | {"o": {"to": "b"}}                | {"o": {"id": 1, "to": "b"}}
            merge-patch+json | {"o": {"a": {"b": 1, "c": 2}}}    | {"o": {"a": {"b": null}}}         | {"o": {"a": {"c": 2}}}
            merge-patch+json | {"o": [1], "p": {"a": [1, 2]}}    | {"o": {"a": null}, "p": {"a": [null]}} | {"o": {}, "p": {"a": [null]}}
            merge-patch+json | {"o": {"a": null}, "p": 1}        | {"o": {"b": 1}, "p": null}        | {"o": {"a": null, "b": 1}}
            merge-patch+json | {"o.to": "a", "o.id": 1}          | {"o": {"to": "b"}}                | {"o": {"to": "b"}, "o.id": 1}
            """)
    void aWriteChangesWhatTheTreeReads(String type, String before, String patch, String after) {
        String id = submit(before);
        assertThat(patch(id, type, patch).expect(200).get("blackboard")).isEqualTo(JSON.readTree(after));
        API.post("/missions/" + id + "/cancel").expect(200);
        API.awaitState(id, "CANCELED");
        assertThat(API.post("/missions/" + id + "/replay")
                        .expect(200)
                        .get("matches")
                        .asBoolean())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "o.stops.1, a list of 1",
        "o.stops.last, a list of 1",
        "o.id.x, is no object",
        "text.to, is no object",
        "o.stops[0], o.stops.0",
        "stops[0], stops.0",
        "o., a name on each side",
        ".a, a name on each side",
        "a..b, a name on each side",
        "o.legs.0, is not set",
        "legs.0, is not set",
        "p.stop.to, an entry of its own"
    })
    void aFieldThatCannotBeThereIsRefusedWithAllOthers(String key, String reason) {
        String before = "{\"o\": {\"id\": 1, \"stops\": [1]}, \"text\": \"A\", \"p.stop\": {\"to\": 1}}";
        String id = submit(before);
        assertThat(patch(id, "json", "{\"o.to\": 1, \"" + key + "\": 2}")
                        .expect(422)
                        .get("detail")
                        .asString())
                .contains(reason);
        assertThat(API.post("/missions/" + id + "/cancel").expect(200).get("blackboard"))
                .isEqualTo(JSON.readTree(before));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"o": "A-1042"}                  | <AlwaysSuccess/>                           | o.to
            {}                               | <AlwaysSuccess/>                           | o.0
            {"o": {"to": "a"}, "o.to": "b"}  | <AlwaysSuccess/>                           | o.to
            {"o": {"to": "a"}}               | <SetBlackboard output_key='o.to' value='b'/> | o.to
            """)
    void theTreeReadsWhatWasWrittenUnderANameOfItsOwn(String before, String first, String key) {
        String xml = tree(
                "<Sequence>" + first + "<Precondition if='go' else='RUNNING'><SetBlackboard output_key='went' value='{"
                        + key + "}'/></Precondition></Sequence>");
        ObjectNode blackboard = ((ObjectNode) JSON.readTree(before)).put("go", false);
        String id = API.json("POST", "/missions", Map.of("tree", xml, "blackboard", blackboard))
                .expect(201)
                .get("id")
                .asString();
        API.awaitAt("/missions/" + id, mission -> mission.get("ticks").asInt() > 0);

        patch(id, "json", "{\"go\": true, \"" + key + "\": \"w\"}").expect(200);

        assertThat(API.awaitState(id, "SUCCEEDED").at("/blackboard/went").asString())
                .isEqualTo("w");
    }

    @Test
    void aWriteGoesToTheEntryThatHidesAField() {
        String xml = tree("<Sequence><SetBlackboard output_key='o' value='{job}'/><Sleep msec='900000'/></Sequence>");
        Map<String, Object> blackboard = Map.of("job", Map.of("to", "a"), "o.to", "b");
        String id = API.json("POST", "/missions", Map.of("tree", xml, "blackboard", blackboard))
                .expect(201)
                .get("id")
                .asString();
        API.awaitAt("/missions/" + id, mission -> mission.get("blackboard").has("o"));

        JsonNode after = patch(id, "json", "{\"o.to\": \"w\"}").expect(200).get("blackboard");
        API.post("/missions/" + id + "/cancel").expect(200);

        assertThat(after.path("o.to").asString()).as("%s", after).isEqualTo("w");
        assertThat(after.at("/o/to").asString()).isEqualTo("a");
    }

    @Test
    void aSimulationWritesAsAMissionDoes() {
        JsonNode result = API.json(
                        "POST",
                        "/simulations",
                        Map.of(
                                "tree",
                                        tree(
                                                "<Sequence><Sleep msec='50'/><Script code='went := order.to'/></Sequence>"),
                                "writes",
                                        List.of(
                                                Map.of("atMs", 10, "key", "order.to", "value", "ward5"),
                                                Map.of("atMs", 20, "key", "order", "value", Map.of("to", "ward7")))))
                .expect(200);
        assertThat(result.at("/blackboard/went").asString()).isEqualTo("ward7");
    }

    @Test
    void aRunningActionIsShownWithWhatItWasSent() {
        API.json("PUT", "/robots/stale", Map.of("adapter", "sim")).expect(201);
        API.awaitAt("/robots/stale", robot -> robot.path("link").asString("").equals("ONLINE"));
        String id = API.json(
                        "POST",
                        "/missions",
                        Map.of(
                                "robot",
                                "stale",
                                "tree",
                                tree("<ScanArea ms='{job.ms}'/>"),
                                "blackboard",
                                Map.of("job", Map.of("ms", 900_000))))
                .expect(201)
                .get("id")
                .asString();
        API.awaitAt(
                "/missions/" + id,
                mission -> mission.at("/actions/0/state").asString("").equals("RUNNING"));
        assertThat(patch(id, "json", "{\"job.other\": 1, \"job.ms\": 9e5}")
                        .expect(200)
                        .get("diagnostics"))
                .isEmpty();

        JsonNode answer = patch(id, "json", "{\"job.ms\": 5}").expect(200);
        assertThat(answer.at("/actions/0/staleInputs").toString()).isEqualTo("[\"ms\"]");
        assertThat(answer.at("/diagnostics/0/message").asString())
                .contains(answer.at("/actions/0/id").asString(), "'ms'");
        JsonNode port = API.get("/missions/" + id + "/tree").expect(200).at("/nodes/0/ports/0");
        assertThat(port.get("value").asInt()).isEqualTo(900_000);
        assertThat(port.get("stale").asBoolean()).isTrue();

        API.post("/missions/" + id + "/cancel").expect(200);
        API.awaitState(id, "CANCELED");
        assertThat(API.get("/missions/" + id + "/tree")
                        .expect(200)
                        .at("/nodes/0/ports/0/value")
                        .asInt())
                .isEqualTo(5);
        API.delete("/robots/stale");
    }

    private static String submit(String blackboard) {
        return API.json(
                        "POST",
                        "/missions",
                        Map.of("tree", tree("<Sleep msec='900000'/>"), "blackboard", JSON.readTree(blackboard)))
                .expect(201)
                .get("id")
                .asString();
    }

    private static Client.Reply patch(String id, String type, String body) {
        return API.send("PATCH", "/missions/" + id + "/blackboard", "application/" + type, body.getBytes(UTF_8));
    }
}
