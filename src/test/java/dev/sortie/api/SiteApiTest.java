package dev.sortie.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SiteApiTest {
    private static final Client API = Service.shared().client();
    private static final String WORK = Client.tree("<Work ms='1'/>");

    private static Client.Reply submit(Map<String, Object> fields) {
        Map<String, Object> request = new HashMap<>(Map.of("tree", WORK));
        request.putAll(fields);
        return API.json("POST", "/missions", request);
    }

    @Test
    void anOrderWaitsWithAReasonUntilARobotIsLabelledForIt() {
        String id = submit(Map.of("pool", Map.of("labels", Map.of("kind", "crane"))))
                .expect(201)
                .get("id")
                .asString();
        JsonNode waiting = API.awaitAt("/missions/" + id, mission -> mission.has("waitingReason"));
        assertThat(waiting.get("robot").isNull()).isTrue();
        assertThat(waiting.get("waitingReason").asString()).contains("kind:crane");
        assertThat(API.json("PATCH", "/missions/" + id, Map.of("priority", 4))
                        .expect(200)
                        .get("priority")
                        .asInt())
                .isEqualTo(4);
        assertThat(API.json("PATCH", "/missions/" + id, Map.of("robot", "nobody"))
                        .detail())
                .contains("There is no robot 'nobody'");

        API.json("PUT", "/robots/crane", Map.of("adapter", "sim", "labels", Map.of("kind", "crane")))
                .expect(201);
        assertThat(API.awaitState(id, "SUCCEEDED").get("robot").asString()).isEqualTo("crane");
        assertThat(API.get("/missions?robot=crane").json().at("/items/0/id").asString())
                .isEqualTo(id);
        assertThat(API.post("/missions/" + id + "/replay")
                        .expect(200)
                        .get("matches")
                        .asBoolean())
                .isTrue();
        assertThat(API.json("PATCH", "/missions/" + id, Map.of("priority", 1)).status())
                .isEqualTo(409);
        assertThat(API.metric("sortie_pool_assigned_total")).isPositive();
    }

    @Test
    void faultyRequestsAreRefusedWithTheirCause() {
        assertThat(submit(Map.of("robot", "sim-1", "pool", Map.of())).detail()).contains("either 'robot' or 'pool'");
        assertThat(submit(Map.of("pool", Map.of("lables", Map.of()))).detail()).contains("lables");
        assertThat(submit(Map.of("pool", Map.of("labels", Collections.singletonMap("kind", null))))
                        .detail())
                .contains("kind");
        assertThat(submit(Map.of("pool", Map.of(), "overrideHold", true)).detail())
                .contains("must name its robot");
        assertThat(submit(Map.of("labels", Map.of("a:b", "c"))).detail()).contains("The label 'a:b'");
        assertThat(API.json("PUT", "/robots/idler", Map.of("adapter", "sim", "idle", Map.of("when", "true")))
                        .detail())
                .contains("treeName");
        assertThat(API.json("PUT", "/resources/empty", Map.of("capacity", 0)).status())
                .isEqualTo(400);
        assertThat(API.get("/resources/nowhere").status()).isEqualTo(404);
    }

    @Test
    void anIdleTreeThatIsMissingIsShownUntilItIsStored() {
        API.json("PUT", "/robots/idler", Map.of("adapter", "sim", "idle", Map.of("treeName", "rest")))
                .expect(201);
        assertThat(API.awaitAt("/robots/idler", robot -> robot.has("idleError"))
                        .get("idleError")
                        .asString())
                .contains("rest");
        API.xml("PUT", "/trees/rest", WORK).expect(201);
        API.post("/robots/idler/resume").expect(200);
        API.awaitAt(
                "/missions?robot=idler&state=SUCCEEDED",
                page -> page.at("/items/0/idle").asBoolean(false));
    }

    @Test
    void anOperatorSeesWhoHoldsAndWhoWaitsAndReleasesWhatIsKept() {
        API.json("PUT", "/resources/hoist", Map.of("capacity", 1)).expect(201);
        API.json("PUT", "/robots/hoisted", Map.of("adapter", "sim")).expect(201);
        String stuck = API.submit(
                Client.tree("<WithResource name='hoist'><Work fail='true'/></WithResource>"), "robot=hoisted");
        API.awaitState(stuck, "FAILED");
        String next = API.submit(Client.tree("<WithResource name='hoist'><AlwaysSuccess/></WithResource>"), "");

        JsonNode hoist =
                API.awaitAt("/resources/hoist", view -> view.get("waitingCount").asInt() == 1);
        assertThat(hoist.at("/holders/0/robot").asString()).isEqualTo("hoisted");
        assertThat(hoist.at("/waiting/0/mission").asString()).isEqualTo(next);
        assertThat(API.metric("sortie_resource_kept{resource=\"hoist\"}")).isEqualTo(1);
        assertThat(API.delete("/resources/hoist").status()).isEqualTo(409);
        API.json("POST", "/resources/hoist/release", Map.of("robot", "hoisted", "mission", stuck))
                .expect(200);
        API.awaitState(next, "SUCCEEDED");
        API.awaitAt("/resources/hoist", view -> view.get("holders").isEmpty());
        assertThat(API.delete("/resources/hoist").status()).isEqualTo(204);
    }
}
