package dev.sortie.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What a release has stored opens, whole, in every later one. */
class StoredFormatTest {
    @Test
    void aStoreOfFormat1GoesOn(@TempDir Path data) throws IOException, SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + data.resolve("sortie.db"));
                Statement statement = database.createStatement()) {
            statement.executeUpdate(Files.readString(Path.of("src/test/resources/stored/format-1.sql")));
        }
        try (Service service = new Service(data, "--sortie.retention.missions=36500d", "--sortie.resume-within=0")) {
            Client api = service.client();
            Map<String, String> ids = new HashMap<>();
            Map<String, String> states = new HashMap<>();
            for (JsonNode mission : api.get("/missions").expect(200).get("items")) {
                ids.put(mission.get("name").asString(), mission.get("id").asString());
                states.put(mission.get("name").asString(), mission.get("state").asString());
            }
            assertThat(states)
                    .isEqualTo(Map.of("asking", "RUNNING", "paused", "PAUSED", "queued", "QUEUED", "failed", "FAILED"));
            assertThat(api.get("/trees/ask").expect(200).get("tree").asString()).contains("AskOperator");
            assertThat(api.mission(ids.get("failed")).at("/blackboard/n").asDouble())
                    .isEqualTo(1.5);
            String failedTree =
                    "<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\"><BehaviorTree ID=\"Main\"><Sequence><ScanArea ms=\"1\"/><Script code=\"n := 1.5\"/><AlwaysFailure/></Sequence></BehaviorTree></root>";
            assertThat(api.with("Idempotency-Key", "order-1")
                            .json("POST", "/missions", Map.of("name", "failed", "robot", "sim-1", "tree", failedTree))
                            .expect(201)
                            .get("id")
                            .asString())
                    .isEqualTo(ids.get("failed"));

            assertThat(api.mission(ids.get("asking"))
                            .at("/questions/0/question")
                            .asString())
                    .isEqualTo("b");
            String answer = "/missions/" + ids.get("asking") + "/answer";
            api.json("POST", answer, Map.of("answer", "no")).expect(409);
            api.json("POST", answer, Map.of("answer", "no", "question", ids.get("asking") + "-2"))
                    .expect(200);
            assertThat(api.awaitState(ids.get("asking"), "SUCCEEDED")
                            .get("blackboard")
                            .toString())
                    .isEqualTo(
                            "{\"bay\":\"b\",\"bays\":[\"a\",\"b\"],\"count\":6,\"order\":{\"id\":9007199254740993,\"note\":\"grüß\"},\"said\":\"no\"}");

            api.post("/missions/" + ids.get("paused") + "/resume").expect(200);
            assertThat(api.get("/robots/kept").json().at("/hold/kind").asString())
                    .as("the sample is old")
                    .isEqualTo("outage");
            api.post("/fleet/resume").expect(200);
            api.awaitState(ids.get("queued"), "SUCCEEDED");
            assertThat(api.get("/missions/" + ids.get("paused") + "/tree")
                            .json()
                            .findValues("successes"))
                    .extracting(JsonNode::asInt)
                    .containsExactly(1, 1, 1);
            ids.values()
                    .forEach(id -> assertThat(api.post("/missions/" + id + "/replay")
                                    .expect(200)
                                    .get("matches")
                                    .asBoolean())
                            .isTrue());
        }
    }
}
