package dev.sortie.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.layout.Layouts;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.store.LayoutStore;
import dev.sortie.testing.Client;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LayoutApiTest {
    private static final Path HALL = Path.of("trees/vda5050/hall.lif.json");

    @Test
    void aLayoutIsStoredCountedAndDeleted() throws IOException {
        try (Service service = new Service(
                "--sortie.simulated-robots=0",
                "--spring.datasource.url=" + Postgres.shared().newDatabase())) {
            Client api = service.client();
            MemoryBudget budget = service.context().getBean(MemoryBudget.class);
            Layouts otherReplica =
                    new Layouts(service.context().getBean(LayoutStore.class), new MemoryBudget(1L << 30));

            JsonNode stored = put(api, Files.readString(HALL)).expect(201);
            assertThat(stored.get("stations").toString()).isEqualTo("[\"dock\",\"parking\",\"rack\"]");
            assertThat(api.get("/layouts/hall").text()).isEqualTo(Files.readString(HALL));
            assertThat(otherReplica.get("hall").stations()).contains("rack");
            long counted = budget.used(MemoryBudget.Use.ROBOTS);
            assertThat(counted).isPositive();

            put(api, Files.readString(HALL).replace("rack", "rick")).expect(200);
            assertThat(put(api, "{}").expect(422).get("detail").asString()).startsWith("This is no LIF file");
            byte[] windows = Files.readString(HALL).replace("rack", "Süd").getBytes(StandardCharsets.ISO_8859_1);
            assertThat(api.send("PUT", "/layouts/hall", "application/json", windows)
                            .detail())
                    .contains("as UTF-8");
            String stuck =
                    Files.readString(HALL).replace("\"rotationAllowed\"", "\"maxSpeed\": 0, \"rotationAllowed\"");
            assertThat(put(api, stuck).detail()).startsWith("The edge").contains("maxSpeed");
            assertThat(otherReplica.get("hall").stations()).contains("rick");
            assertThat(budget.used(MemoryBudget.Use.ROBOTS)).isEqualTo(counted);
            assertThat(api.get("/layouts").json().findValuesAsString("name")).containsExactly("hall");

            assertThat(api.delete("/layouts/hall").status()).isEqualTo(204);
            api.get("/layouts/hall").expect(404);
            assertThat(budget.used(MemoryBudget.Use.ROBOTS)).isZero();
        }
    }

    @Test
    void aPlanHasEachElementOnceAndPointsAlongCurves() {
        Client api = Service.shared().client();
        String types = "[{'vehicleTypeId': 'tug'}, {'vehicleTypeId': 'cart'}]";
        String file = """
                {'layouts': [{
                  'nodes': [
                    {'nodeId': 'A', 'mapId': 'yard', 'nodePosition': {'x': '0', 'y': 0}, 'vehicleTypeNodeProperties': %1$s},
                    {'nodeId': 'B', 'mapId': 'yard', 'nodePosition': {'x': 4, 'y': 0}, 'vehicleTypeNodeProperties': %1$s}],
                  'edges': [
                    {'edgeId': 'back', 'startNodeId': 'B', 'endNodeId': 'A', 'vehicleTypeEdgeProperties': %1$s},
                    {'edgeId': 'bend', 'startNodeId': 'A', 'endNodeId': 'B', 'vehicleTypeEdgeProperties': [
                      {'vehicleTypeId': 'tug', 'trajectory': {'degree': 2, 'knotVector': [0, 0, 0, 1, 1, 1],
                        'controlPoints': [{'x': 0, 'y': 0}, {'x': 2, 'y': 2}, {'x': 4, 'y': 0}]}}]}],
                  'stations': [{'stationId': 'gate', 'interactionNodeIds': ['B']}]}]}""".formatted(types).replace('\'', '"');
        api.send("PUT", "/layouts/yard", "application/json", file.getBytes(StandardCharsets.UTF_8))
                .expect(201);

        JsonNode plan = api.get("/layouts/yard/plan").expect(200);

        assertThat(plan.get("nodes").findValuesAsString("id")).containsExactly("A", "B");
        assertThat(plan.at("/nodes/1").toString()).isEqualTo("{\"id\":\"B\",\"map\":\"yard\",\"x\":4.0,\"y\":0.0}");
        assertThat(plan.get("edges").findValuesAsString("id")).containsExactly("back", "bend");
        assertThat(plan.at("/edges/0/course")).isEmpty();
        assertThat(plan.at("/edges/1/course/9").toString()).isEqualTo("{\"x\":2.0,\"y\":1.0}");
        assertThat(plan.get("stations").toString()).isEqualTo("[{\"id\":\"gate\",\"nodes\":[\"B\"]}]");
        assertThat(api.delete("/layouts/yard").status()).isEqualTo(204);
        api.get("/layouts/yard/plan").expect(404);
    }

    private static Client.Reply put(Client api, String text) {
        return api.send("PUT", "/layouts/hall", "application/json", text.getBytes(StandardCharsets.UTF_8));
    }
}
