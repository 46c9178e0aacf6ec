package dev.sortie.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Events;
import dev.sortie.testing.Service;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ScheduleApiTest {
    private static final Client API = Service.shared().client();
    private static final String NEVER_SOON = "0 3 29 2 *";
    private static final Map<String, Object> QUICK = Map.of("tree", Client.tree("<AlwaysSuccess/>"));

    private static Client.Reply put(String name, String cron, Map<String, Object> mission) {
        return API.json("PUT", "/schedules/" + name, Map.of("cron", cron, "zone", "Europe/Berlin", "mission", mission));
    }

    @Test
    void firesTheLibrarysLatestTreeWithItsLabelAndShowsWhatItSkips() {
        API.xml("PUT", "/trees/scheduled", Client.tree("<Script code='version := 1'/>"))
                .expect(201);
        Map<String, Object> mission =
                Map.of("treeName", "scheduled", "labels", Map.of("ward", "3"), "blackboard", Map.of("n", 2));
        JsonNode made = put("rounds", NEVER_SOON, mission).expect(201);
        assertThat(made.get("next").asString()).endsWith("-02-29T02:00:00Z");
        assertThat(made.at("/mission/blackboard/n").asInt()).isEqualTo(2);
        API.xml(
                "PUT",
                "/trees/scheduled",
                Client.tree("<Sequence><Script code='version := 2'/><Sleep msec='600000'/></Sequence>"));

        try (Events events = API.events("/events")) {
            put("rounds", "* * * * * *", mission).expect(200);
            events.until(event -> event.type().equals("schedule")
                    && event.data().at("/run/skipped").asString("").equals("unfinished"));
        }
        JsonNode schedule = API.get("/schedules/rounds").expect(200);
        assertThat(API.delete("/schedules/rounds").status()).isEqualTo(204);
        String id = schedule.get("lastMission").asString();
        JsonNode running = API.mission(id);
        API.post("/missions/" + id + "/cancel").expect(200);

        assertThat(schedule.get("fired").asInt()).isOne();
        assertThat(schedule.at("/lastSkip/detail").asString()).contains(id);
        assertThat(schedule.get("runs").findValues("mission"))
                .extracting(JsonNode::asString)
                .containsExactly(id);
        assertThat(running.get("labels").toString()).isEqualTo("{\"schedule\":\"rounds\",\"ward\":\"3\"}");
        assertThat(running.at("/blackboard/version").asInt()).isEqualTo(2);
        assertThat(API.metric("sortie_schedules_fired_total")).isPositive();
        assertThat(API.metric("sortie_schedules_skipped_total{reason=\"unfinished\"}"))
                .isPositive();
        API.get("/schedules/rounds").expect(404);
        API.delete("/schedules/rounds").expect(404);
        API.delete("/trees/scheduled");
    }

    @Test
    void givesItsMissionToAPool() {
        Map<String, Object> pool = Map.of("labels", Map.of("kind", "no-such-kind"));
        put("pooled", "* * * * * *", Map.of("tree", Client.tree("<Mop/>"), "pool", pool))
                .expect(201);
        String id = API.awaitAt("/schedules/pooled", view -> view.hasNonNull("lastMission"))
                .get("lastMission")
                .asString();
        API.delete("/schedules/pooled");
        JsonNode waiting = API.mission(id);
        API.post("/missions/" + id + "/cancel").expect(200);
        assertThat(waiting.get("state").asString()).isEqualTo("QUEUED");
        assertThat(waiting.at("/pool/labels/kind").asString()).isEqualTo("no-such-kind");
    }

    @Test
    void listsInPages() {
        List.of("page-b", "page-a", "page-c")
                .forEach(name -> put(name, NEVER_SOON, QUICK).expect(201));
        JsonNode first = API.get("/schedules?cursor=page&limit=2").expect(200);
        assertThat(first.findValues("name")).extracting(JsonNode::asString).containsExactly("page-a", "page-b");
        assertThat(first.at("/items/0").has("mission")).isFalse();
        assertThat(API.get("/schedules?cursor=" + first.get("next").asString())
                        .json()
                        .at("/items/0/name")
                        .asString())
                .isEqualTo("page-c");
    }

    @Test
    void refusesWhatASubmissionWouldBeRefusedFor() {
        List<Map<String, Object>> faulty = List.of(
                Map.of(),
                Map.of("tree", Client.tree("<Sequense><AlwaysSuccess/></Sequense>")),
                Map.of("tree", Client.tree("<DriveTo/>"), "robot", "no-such-robot"),
                Map.of("tree", Client.tree("<HttpRequest service='wms'/>")),
                Map.of("tree", Client.tree("<Mop/>"), "pool", Map.of("when", "robot.battery >")),
                Map.of("treeName", "no-such-tree"));
        for (Map<String, Object> mission : faulty) {
            Client.Reply direct = API.json("POST", "/missions", mission);
            Client.Reply scheduled = put("faulty", NEVER_SOON, mission);
            assertThat(scheduled.status()).isEqualTo(direct.status()).isBetween(400, 422);
            assertThat(scheduled.detail()).isEqualTo(direct.detail());
        }
        assertThat(put("faulty", NEVER_SOON, Map.of("treeName", "x", "priorty", 1))
                        .detail())
                .contains("mission.priorty", "priority");
        assertThat(put("faulty", NEVER_SOON, Map.of("treeName", "x", "startBy", "2030-01-01T00:00:00Z"))
                        .detail())
                .contains("startBy");
        assertThat(put("faulty", NEVER_SOON, Map.of("tree", QUICK.get("tree"), "labels", Map.of("schedule", "mine")))
                        .expect(422)
                        .get("detail")
                        .asString())
                .contains("label 'schedule'");
        put("faulty", "daily", QUICK).expect(422);
        put("a@b", NEVER_SOON, QUICK).expect(422);
        API.json("PUT", "/schedules/faulty", Map.of("cron", NEVER_SOON)).expect(400);
        API.get("/schedules/faulty").expect(404);
    }

    @Test
    void aTimeIsRefusedAtOnceIfItsTreeOrItsRobotIsGone() {
        API.xml("PUT", "/trees/gone", Client.tree("<AlwaysSuccess/>")).expect(201);
        API.json("PUT", "/robots/gone", Map.of("adapter", "sim")).expect(201);
        put("no-tree", "* * * * * *", Map.of("treeName", "gone")).expect(201);
        put("no-robot", "* * * * * *", Map.of("tree", Client.tree("<AlwaysSuccess/>"), "robot", "gone"))
                .expect(201);
        API.delete("/trees/gone").expect(204);
        await().until(() -> API.delete("/robots/gone").status() == 204);

        for (String name : List.of("no-tree", "no-robot")) {
            JsonNode schedule = API.awaitAt(
                    "/schedules/" + name,
                    found -> found.at("/lastSkip/skipped").asString("").equals("refused"));
            API.delete("/schedules/" + name).expect(204);
            assertThat(schedule.at("/lastSkip/detail").asString()).contains("gone");
        }
    }
}
