package dev.sortie.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.memory.MemoryBudget;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class TryingTreesApiTest {
    private static final Client API = Service.shared().client();
    private static final String CARRY = Client.tree("<Sequence><Pick/><DriveTo/><Drop/></Sequence>");
    private static final List<Map<String, String>> RULES =
            List.of(Map.of("name", "never left loaded", "atEnd", "!succeeded.Pick || started.Drop"));

    @Test
    void aCounterexampleIsABodyForASimulation() {
        API.xml("PUT", "/trees/explored-carry", CARRY);
        for (Map.Entry<String, Object> tree : Map.<String, Object>of(
                        "tree", CARRY, "treeName", "explored-carry", "files", Map.of("a/b.xml", CARRY))
                .entrySet()) {
            JsonNode found = API.json(
                            "POST",
                            "/explorations",
                            Map.of(tree.getKey(), tree.getValue(), "cancel", true, "rules", RULES))
                    .expect(200);
            assertThat(found.get("verdict").asString()).isEqualTo("broken");
            assertThat(found.get("rule").asString()).isEqualTo("never left loaded");
            JsonNode shown =
                    API.json("POST", "/simulations", found.get("scenario")).expect(200);
            assertThat(shown.get("status").asString()).isEqualTo("CANCELED");
            assertThat(shown.get("commands")).isEqualTo(found.get("commands"));
        }
    }

    @Test
    void anExplorationGivesItsMemoryBack() {
        String endless = Client.tree("<Repeat num_cycles='-1'><Script code='n += 1'/></Repeat>");
        JsonNode found = API.json(
                        "POST",
                        "/explorations",
                        Map.of("tree", endless, "blackboard", Map.of("n", 0), "maxStates", 300_000))
                .expect(200);
        assertThat(found.get("verdict").asString()).isEqualTo("unknown");
        MemoryBudget budget = Service.shared().context().getBean(MemoryBudget.class);
        await().until(() -> budget.used(MemoryBudget.Use.REQUESTS) < 4 << 20);
    }

    @Test
    void wrongNamesAndLimitsAreRefused() {
        Client.Reply rule = API.json(
                "POST",
                "/explorations",
                Map.of("tree", CARRY, "rules", List.of(Map.of("name", "r", "always", "started.Pik"))));
        assertThat(rule.expect(422).get("detail").asString()).contains("Did you mean 'Pick'?");
        Client.Reply action = API.json(
                "POST", "/simulations", Map.of("tree", CARRY, "actions", Map.of("Driveto", List.of(Map.of()))));
        assertThat(action.expect(422).get("detail").asString()).contains("Did you mean 'DriveTo'?");
        API.json("POST", "/explorations", Map.of("tree", CARRY, "maxSeconds", 61))
                .expect(400);
        API.json("POST", "/explorations", Map.of("tree", CARRY, "telemetry", Map.of("battery", List.of())))
                .expect(400);
    }

    @Test
    void aSimulationReturnsItsLog() {
        JsonNode log = API.json("POST", "/simulations", Map.of("tree", CARRY, "log", true))
                .expect(200)
                .get("log");
        assertThat(log.get(0).get("type").asString()).isEqualTo("mission");
        assertThat(log.get(log.size() - 1).get("state").asString()).isEqualTo("SUCCEEDED");
        assertThat(log.valueStream()
                        .filter(line -> line.path("phase").asString("").equals("started")))
                .hasSize(3);
    }

    @Test
    void anActionThatOnlyAHaltStartsIsRefusedInAMissionAndWarnedOfInASimulation() {
        String tree = Client.tree(
                "<Timeout msec='20'><TryCatch catch_on_halt='true'><Sleep msec='100'/><Dock/></TryCatch></Timeout>");
        for (JsonNode refused : List.of(
                API.xml("POST", "/missions?robot=sim-1", tree).expect(422),
                API.xml("POST", "/explorations", tree).expect(422),
                API.xml("POST", "/trees/validate?robot=sim-1", tree).expect(200))) {
            assertThat(refused.at("/diagnostics/0/severity").asString()).isEqualTo("error");
            assertThat(refused.at("/diagnostics/0/message").asString()).contains("Finally");
        }
        JsonNode simulated = API.json(
                        "POST",
                        "/simulations",
                        Map.of("tree", tree, "actions", Map.of("Dock", List.of(Map.of("ms", 50)))))
                .expect(200);
        assertThat(simulated.at("/commands/0/start").asString()).isEqualTo("Dock");
        assertThat(simulated.at("/diagnostics/0/code").asString()).isEqualTo("action-on-halt");
    }

    @Test
    void answersWithAFileAsItWasDecoded() {
        String text = "<?xml version='1.0' encoding='ISO-8859-1'?>\r\n<root>Tür";
        JsonNode answer = API.send(
                        "POST",
                        "/trees/validate?texts=true",
                        "application/xml",
                        text.getBytes(StandardCharsets.ISO_8859_1))
                .expect(200);

        assertThat(answer.get("valid").asBoolean()).isFalse();
        assertThat(answer.at("/files/tree.xml").asString()).isEqualTo(text);
    }

    @Test
    void aSimulationListsItsNodesIfAsked() {
        Map<String, Object> body = Map.of("tree", Client.tree("<Dock goal='{bay}'/>"), "blackboard", Map.of("bay", 7));
        JsonNode dock =
                API.json("POST", "/simulations?nodes=true", body).expect(200).at("/nodes/0");

        assertThat(dock.get("successes").asInt()).isOne();
        assertThat(dock.at("/ports/0/entry/key").asString()).isEqualTo("bay");
        assertThat(API.json("POST", "/simulations", body).expect(200).has("nodes"))
                .isFalse();
    }
}
