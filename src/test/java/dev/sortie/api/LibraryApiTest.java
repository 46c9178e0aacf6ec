package dev.sortie.api;

import static dev.sortie.testing.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LibraryApiTest {
    private final Client client = Service.shared().client();

    private static String subtree(String id, String nodes) {
        return "<root BTCPP_format='4'><BehaviorTree ID='" + id + "'>" + nodes + "</BehaviorTree></root>";
    }

    @Test
    void aMissionKeepsTheVersionsThatItBeganWith() {
        JsonNode main = client.xml(
                        "PUT",
                        "/trees/gated",
                        tree(
                                "<Sequence><Precondition if='go' else='RUNNING'><AlwaysSuccess/></Precondition><SubTree ID='Mark' _autoremap='true'/></Sequence>"))
                .expect(201);
        assertThat(main.get("diagnostics").findValuesAsString("code")).contains("unknown-tree");
        client.xml("PUT", "/trees/mark", subtree("Mark", "<Script code='mark := 1'/>"))
                .expect(201);
        String old = client.json("POST", "/missions", Map.of("treeName", "gated", "blackboard", Map.of("go", false)))
                .expect(201)
                .get("id")
                .asString();
        for (int repeat = 0; repeat < 2; repeat++) {
            assertThat(client.xml("PUT", "/trees/mark", subtree("Mark", "<Script code='mark := 2'/>"))
                            .expect(200)
                            .get("version")
                            .asInt())
                    .isEqualTo(2);
        }
        String fresh = client.json("POST", "/missions", Map.of("treeName", "gated", "blackboard", Map.of("go", true)))
                .expect(201)
                .get("id")
                .asString();
        assertThat(client.with("Accept", "application/xml")
                        .get("/trees/mark?version=1")
                        .text())
                .contains("mark := 1");
        assertThat(client.delete("/trees/mark").status()).isEqualTo(204);
        client.json("PATCH", "/missions/" + old + "/blackboard", Map.of("go", true))
                .expect(200);
        assertThat(client.awaitState(old, "SUCCEEDED").at("/blackboard/mark").asInt())
                .isOne();
        assertThat(client.awaitState(fresh, "SUCCEEDED").at("/blackboard/mark").asInt())
                .isEqualTo(2);
        assertThat(client.mission(old).get("libraryTree").toString()).isEqualTo("{\"name\":\"gated\",\"version\":1}");
        assertThat(client.get("/trees/mark").status()).isEqualTo(404);
    }

    @Test
    void aStoredPaletteDeclaresLeavesAndIsExported() {
        client.xml(
                        "PUT",
                        "/trees/arm-palette",
                        "<root BTCPP_format='4'><TreeNodesModel><Action ID='WaveArm'><input_port name='times' type='int'/></Action></TreeNodesModel></root>")
                .expect(201);
        assertThat(client.xml("POST", "/trees/validate", tree("<WaveArm times='2'/>"))
                        .expect(200)
                        .get("diagnostics"))
                .isEmpty();
        assertThat(client.xml("POST", "/trees/validate", tree("<WaveArm times='often'/>"))
                        .expect(200)
                        .get("valid")
                        .asBoolean())
                .isFalse();
        assertThat(client.with("Accept", "application/xml")
                        .get("/nodes?robot=sim-1")
                        .text())
                .contains("<TreeNodesModel>", "ID=\"WaveArm\"", "ID=\"Throttle\"", "ID=\"DriveTo\"");
        assertThat(client.get("/nodes").expect(200).findValuesAsString("id")).contains("Sequence", "WaveArm");
    }

    @Test
    void aBrokenTreeIsNotStored() {
        assertThat(client.xml("PUT", "/trees/broken", tree("<Inverter/>"))
                        .expect(422)
                        .get("diagnostics"))
                .hasSize(1);
        assertThat(client.get("/trees").expect(200).findValuesAsString("name")).doesNotContain("broken");
    }
}
