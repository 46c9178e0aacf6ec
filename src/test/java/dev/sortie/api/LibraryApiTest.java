package dev.sortie.api;

import static dev.sortie.testing.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.library.LibraryFolder;
import dev.sortie.library.TreeLibrary;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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
        client.get("/nodes?robot=nobody").expect(422);
    }

    @Test
    void aBrokenTreeIsNotStored() {
        assertThat(client.xml("PUT", "/trees/broken", tree("<Inverter/>"))
                        .expect(422)
                        .get("diagnostics"))
                .hasSize(1);
        assertThat(client.get("/trees").expect(200).findValuesAsString("name")).doesNotContain("broken");
    }

    @Test
    void oneVersionIsDeletedAloneAndNoNumberComesTwice() {
        IntStream.rangeClosed(1, 3)
                .forEach(n -> client.xml("PUT", "/trees/leg", subtree("Leg", "<Script code='n := " + n + "'/>")));
        client.delete("/trees/leg?version=").expect(400);
        assertThat(client.delete("/trees/leg?version=2").status()).isEqualTo(204);
        client.delete("/trees/leg?version=2").expect(404);
        client.get("/trees/leg?version=1").expect(200);
        assertThat(client.delete("/trees/leg?version=3").status()).isEqualTo(204);
        assertThat(client.get("/trees/leg").expect(200).get("version").asInt()).isOne();

        String other = subtree("Leg", "<AlwaysSuccess/>");
        assertThat(client.xml("PUT", "/trees/leg", other)
                        .expect(200)
                        .get("version")
                        .asInt())
                .isEqualTo(4);
        assertThat(client.delete("/trees/leg").status()).isEqualTo(204);
        assertThat(client.xml("PUT", "/trees/leg", other)
                        .expect(201)
                        .get("version")
                        .asInt())
                .isEqualTo(5);
    }

    @Test
    void aMissionListsEveryVersionThatItUses() {
        client.xml("PUT", "/trees/inner", subtree("Inner", "<AlwaysFailure/>")).expect(201);
        client.xml("PUT", "/trees/middle", subtree("Middle", "<SubTree ID='Inner'/>"))
                .expect(201);
        client.xml("PUT", "/trees/outer", tree("<SubTree ID='Middle'/>")).expect(201);
        String before = client.json("POST", "/missions", Map.of("treeName", "outer"))
                .expect(201)
                .get("id")
                .asString();
        client.xml("PUT", "/trees/inner", subtree("Inner", "<AlwaysSuccess/>")).expect(200);

        assertThat(versions(client.awaitState(before, "FAILED"))).containsExactly("outer 1", "inner 1", "middle 1");
        assertThat(versions(client.json("POST", "/missions", Map.of("treeName", "outer"))
                        .expect(201)))
                .containsExactly("outer 1", "inner 2", "middle 1");
        assertThat(versions(client.xml("POST", "/missions", tree("<SubTree ID='Inner'/>"))
                        .expect(201)))
                .containsExactly("inner 2");
        assertThat(versions(client.post("/missions/" + before + "/retry").expect(201)))
                .containsExactly("outer 1", "inner 1", "middle 1");
    }

    @Test
    void aFolderGivesAFileAgainOnlyWhenItHasChanged(@TempDir Path first, @TempDir Path second) throws IOException {
        TreeLibrary library = Service.shared().context().getBean(TreeLibrary.class);
        Files.writeString(first.resolve("filed.xml"), subtree("Filed", "<Script code='n := 0'/>"));
        Path file = Files.writeString(second.resolve("filed.xml"), subtree("Filed", "<Script code='n := 1'/>"));
        LibraryFolder.load(List.of(first, second), library);
        client.xml("PUT", "/trees/filed", subtree("Filed", "<Script code='n := 2'/>"))
                .expect(200);
        assertThat(client.delete("/trees/filed?version=1").status()).isEqualTo(204);

        LibraryFolder.load(List.of(first, second), library);
        assertThat(client.get("/trees/filed").expect(200).get("tree").asString())
                .contains("n := 2");
        Files.writeString(file, subtree("Filed", "<Script code='n := 3'/>"));
        LibraryFolder.load(List.of(first, second), library);
        assertThat(client.get("/trees/filed").expect(200).get("version").asInt())
                .isEqualTo(3);
    }

    private static List<String> versions(JsonNode mission) {
        return mission.get("libraryTrees")
                .valueStream()
                .map(used -> used.get("name").asString() + " " + used.get("version"))
                .toList();
    }

    @Test
    void listsVersionsNewestFirstWithoutTheDeletedOnes() {
        IntStream.rangeClosed(1, 3)
                .forEach(n -> client.xml("PUT", "/trees/listed", subtree("Listed", "<Sleep msec='" + n + "'/>")));
        client.delete("/trees/listed?version=2");

        JsonNode versions = client.get("/trees/listed/versions").expect(200);
        assertThat(versions.findValuesAsString("version")).containsExactly("3", "1");
        assertThat(versions.findValuesAsString("createdBy")).containsOnly("anonymous");
        assertThat(client.get("/trees/lisetd/versions")
                        .expect(404)
                        .get("detail")
                        .asString())
                .contains("'listed'");
    }

    @Test
    void namesTheMainFileAndTheInputsOfAnEntry() {
        String main = """
                <root BTCPP_format='4'><BehaviorTree ID='Asking'><AlwaysSuccess/></BehaviorTree>
                  <TreeNodesModel><SubTree ID='Asking'>
                    <input_port name='to'>The ward</input_port>
                    <input_port name='laps' type='int' default='2'/>
                    <input_port name='item' default='{item}'/>
                    <output_port name='done'/>
                  </SubTree></TreeNodesModel></root>""";
        Map<String, String> files =
                Map.of("asking.xml", main, "beside.xml", subtree("BesideAsking", "<AlwaysSuccess/>"));
        client.json("PUT", "/trees/asking", Map.of("tree", main, "files", files))
                .expect(201);

        assertThat(client.get("/trees/asking").expect(200).get("mainFile").asString())
                .isEqualTo("asking.xml");
        JsonNode trees = client.json("POST", "/trees/validate?nodes=true", Map.of("treeName", "asking"))
                .expect(200)
                .get("mainTrees");
        assertThat(trees.findValuesAsString("id")).containsExactly("Asking");
        JsonNode inputs = trees.at("/0/inputs");
        assertThat(inputs.findValuesAsString("name")).containsExactly("to", "laps", "item");
        assertThat(inputs.get(0).get("required").asBoolean()).isTrue();
        assertThat(inputs.get(0).get("description").asString()).isEqualTo("The ward");
        assertThat(inputs.get(1).get("type").asString()).isEqualTo("INTEGER");
        assertThat(inputs.get(1).get("default").asString()).isEqualTo("2");
        assertThat(inputs.get(2).get("default").isNull()).isTrue();
    }
}
