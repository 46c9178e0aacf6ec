package dev.sortie.history;

import static dev.sortie.testing.Client.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.archive.Recipes;
import dev.sortie.store.MissionStore;
import dev.sortie.testing.Client;
import dev.sortie.testing.Logs;
import dev.sortie.testing.Service;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LogTest {
    private final Client api = Service.shared().client();

    @Test
    void aBtlogHoldsWhatTheLibraryWritesForTheSameTree() throws Exception {
        String id = finished(Files.readString(Path.of("src/test/resources/history/btlog.xml")), "SUCCEEDED");
        HttpRequest request = HttpRequest.newBuilder(URI.create(api.base() + "/missions/" + id + "/log"))
                .header("Accept", "application/octet-stream")
                .build();
        ByteBuffer file = ByteBuffer.wrap(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.ofByteArray())
                        .body())
                .order(ByteOrder.LITTLE_ENDIAN);

        assertThat(text(file, 19)).isEqualTo("BTCPP4-FileLogger2\1");
        assertThat(text(file, file.getInt()))
                .containsSubsequence(
                        "<root BTCPP_format=\"4\">",
                        "<BehaviorTree ID=\"Main\" _fullpath=\"\">",
                        "<SubTree ID=\"Nap\" _fullpath=\"first\" _uid=\"5\"/>",
                        "<AlwaysFailure name=\"AlwaysFailure\" _uid=\"9\" _skipIf=\"n == 1\"/>",
                        "<BehaviorTree ID=\"Nap\" _fullpath=\"first\">",
                        "<BehaviorTree ID=\"Nap\" _fullpath=\"Nap::11\">",
                        "<Sleep name=\"Sleep\" _uid=\"14\" msec=\"200\"/>",
                        "<TreeNodesModel>",
                        "<Control ID=\"Parallel\">");
        assertThat(file.getLong() / 1000)
                .isEqualTo(Instant.parse(api.mission(id).get("startedAt").asString())
                        .toEpochMilli());
        List<Long> times = new ArrayList<>();
        List<String> transitions = new ArrayList<>();
        while (file.hasRemaining()) {
            long packed = file.getLong();
            times.add(packed & 0xFFFF_FFFF_FFFFL);
            transitions.add((packed >>> 48) + "" + "IRSF".charAt(file.get()));
        }
        assertThat(times).isSorted().doesNotHaveDuplicates();
        // As BehaviorTree.CPP 4.10 logged them: each node's uid, then Idle, Running, Success or Failure.
        assertThat(String.join(" ", transitions))
                .isEqualTo("1R 2S 3R 4F 5R 6R 7S 8R 8S 7I 8I 6S 6I 5S 4I 5I 3S 10R 11R 12R 13S 14R 15R 15S 13I 14I 12I"
                        + " 11I 15I 10S 16R 17F 17I 16S 2I 3I 10I 16I 1S 1I");
    }

    @Test
    void linesTellOfActionsEntriesStatesAndCommands() {
        api.json("PUT", "/robots/log-1", Map.of("adapter", "sim"));
        String id = api.submit(
                tree("<Sequence><ScriptCondition code='robot.battery > 1'/><Work ms='1' value='7' result='{got}'/>"
                        + "<Work ms='600000'/></Sequence>"),
                "robot=log-1");
        api.awaitAt(
                "/missions/" + id, mission -> mission.at("/actions/0/nodeId").asInt(0) == 4);
        api.json("PATCH", "/missions/" + id + "/blackboard", Map.of("note", "a\nb"))
                .expect(200);
        api.post("/missions/" + id + "/cancel").expect(200);
        api.awaitState(id, "CANCELED");

        List<JsonNode> lines = log(id, "");
        assertThat(field(lines, "action", "phase"))
                .containsExactly("started", "ended", "outputs", "started", "halted", "ended");
        assertThat(field(lines, "blackboard", "entries")).last().isEqualTo("{\"note\":\"a\\nb\"}");
        assertThat(field(lines, "telemetry", "values")).first().asString().contains("battery");
        assertThat(field(lines, "command", "command")).containsExactly("write", "cancel");
        assertThat(log(id, "?types=command"))
                .extracting(line -> line.get("type").asString())
                .containsExactly("mission", "command", "command");
        assertThat(field(lines, "command", "by")).containsOnly("anonymous");
        assertThat(field(lines, "state", "state")).containsSubsequence("CANCELING", "CANCELED");
        assertThat(lines)
                .filteredOn(line -> line.has("halted"))
                .extracting(line -> line.get("nodeId").asInt())
                .containsExactly(4, 1);
        assertThat(lines).extracting(line -> line.get("at").asString()).isSorted();
    }

    @Test
    void aLeafThatNothingProvidesShowsAsAnAction() {
        api.json("PUT", "/robots/log-2", Map.of("adapter", "sim"));
        String id = api.submit(tree("<Wave hand='left'/>"), "robot=log-2");
        api.awaitState(id, "SUCCEEDED");

        assertThat(field(log(id, ""), "action", "inputs")).containsExactly("{\"hand\":\"left\"}");
        assertThat(field(log(id, ""), "action", "message")).containsExactly("not simulated");
    }

    @Test
    void anErrorShowsAtItsNode() {
        String id = finished(tree("<Sequence><AlwaysSuccess/><Script code='x := missing'/></Sequence>"), "FAILED");

        assertThat(moves(log(id, "")))
                .containsExactly("1 RUNNING", "2 SUCCESS", "3 FAILURE", "2 IDLE", "3 IDLE", "1 IDLE");
        assertThat(api.get("/missions/" + id + "/log").text()).contains("missing");
    }

    @Test
    void runsWithinOneTickAreCounted() {
        String id = finished(
                tree("<RecoveryNode number_of_retries='3'><AlwaysFailure/><AlwaysSuccess/></RecoveryNode>"), "FAILED");

        assertThat(field(log(id, ""), "node", "times")).containsExactly("4", "3");
    }

    @Test
    void aLogFromALaterTickOpensWithWhereTheTreeStood() {
        String id = finished(
                tree(
                        "<Sequence><Script code='n := 0'/><Repeat num_cycles='5'><Script code='n += 1'/></Repeat></Sequence>"),
                "SUCCEEDED");

        List<JsonNode> lines = log(id, "?fromTick=4");
        assertThat(moves(lines)).startsWith("2 SUCCESS", "3 RUNNING", "1 RUNNING", "4 SUCCESS", "4 IDLE");
        assertThat(field(lines, "blackboard", "entries")).containsExactly("{\"n\":3}", "{\"n\":4}", "{\"n\":5}");
    }

    @Test
    void aLogThatRunsOutOfTimeSaysSo() {
        String id = finished(tree("<AlwaysSuccess/>"), "SUCCEEDED");
        ApplicationContext beans = Service.shared().context();
        History hurried = new History(beans.getBean(MissionStore.class), beans.getBean(Recipes.class), Duration.ZERO);

        Log log = hurried.log(id, Logs.ALL_LINES);
        assertThat(new String(log.next(), UTF_8).lines()).last().asString().contains("\"truncated\"", "CPU time");
        assertThat(log.next()).isNull();
        assertThat(hurried.replay(id, null, RecordPoint.START).matches()).isNull();
    }

    @Test
    void badRequestsAreRefused() {
        String id = finished(tree("<AlwaysSuccess/>"), "SUCCEEDED");

        assertThat(api.get("/missions/" + id + "/log?format=csv")
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains("jsonl or btlog");
        api.get("/missions/" + id + "/log?types=nodes").expect(400);
        // More than can be open at once, so that a refusal is seen to give its place back.
        for (int i = 0; i < 40; i++) {
            api.get("/missions/none/log").expect(404);
        }
    }

    private String finished(String xml, String state) {
        String id = api.submit(xml, "");
        api.awaitState(id, state);
        return id;
    }

    private List<JsonNode> log(String id, String query) {
        Client.Reply reply = api.get("/missions/" + id + "/log" + query);
        assertThat(reply.headers().firstValue("Content-Type")).hasValue("application/x-ndjson");
        return reply.text().lines().map(JsonMapper.shared()::readTree).toList();
    }

    private static List<String> field(List<JsonNode> lines, String type, String name) {
        return lines.stream()
                .filter(line -> line.get("type").asString().equals(type) && line.has(name))
                .map(line -> line.get(name))
                .map(value -> value.isString() ? value.asString() : value.toString())
                .toList();
    }

    private static List<String> moves(List<JsonNode> lines) {
        return lines.stream()
                .filter(line -> line.has("status"))
                .map(line -> line.get("nodeId") + " " + line.get("status").asString())
                .toList();
    }

    private static String text(ByteBuffer file, int length) {
        byte[] bytes = new byte[length];
        file.get(bytes);
        return new String(bytes, UTF_8);
    }
}
