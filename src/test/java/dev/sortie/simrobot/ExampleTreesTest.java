package dev.sortie.simrobot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.RobotLog;
import dev.sortie.testing.Service;
import dev.sortie.treetest.SavedTestsTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Runs each file of {@code trees/} as a newcomer would. They run side by side, each on a simulated robot of its own. */
class ExampleTreesTest {
    private static final Path TREES = Path.of("trees");
    private static final Client API = Service.shared().client();
    private static final Map<String, String> MISSIONS = new HashMap<>();
    private static final RobotLog PATROL = new RobotLog();
    private static String strandedPatrol;

    @BeforeAll
    static void submitAll() throws IOException {
        try (Stream<Path> files = Files.list(TREES)) {
            // Folders hold examples for other robots than the simulated one.
            for (Path file : files.filter(each -> each.toString().endsWith(".xml") && !each.endsWith("palette.xml"))
                    .toList()) {
                String name = file.getFileName().toString();
                addRobot(name);
                if (name.equals("patrol.xml")) {
                    Service.shared()
                            .context()
                            .getBean(SimAdapter.class)
                            .robot(name)
                            .observe(PATROL);
                }
                JsonNode mission = API.xml("POST", "/missions?robot=" + name, Files.readString(file))
                        .expect(201);
                assertThat(mission.path("diagnostics")).as(name).isEmpty();
                MISSIONS.put(name, mission.get("id").asString());
            }
        }
        // Its first mission runs the battery flat, and fails.
        API.json("PUT", "/robots/stranded", Map.of("adapter", "sim", "afterFailure", "continue"))
                .expect(201);
        API.awaitAt("/robots/stranded", robot -> robot.has("nodes"));
        API.submit(
                Client.tree("<Sequence><DriveTo goal=\"20;20\"/><DriveTo goal=\"-20;20\"/></Sequence>"),
                "robot=stranded");
        strandedPatrol = API.submit(Files.readString(TREES.resolve("patrol.xml")), "robot=stranded");
    }

    @Test
    void everyExampleSucceeds() {
        assertThat(MISSIONS.keySet()).contains("patrol.xml").allSatisfy(ExampleTreesTest::blackboardOf);
    }

    @Test
    void everyExampleCanBeSavedAsATestThatPasses() {
        for (String name : MISSIONS.keySet()) {
            blackboardOf(name);
            SavedTestsTest.save(API, MISSIONS.get(name));
        }
    }

    @Test
    void thePatrolChargesOnTheWayAndVisitsNoStopTwice() {
        blackboardOf("patrol.xml");

        assertThat(PATROL.lines())
                .containsSubsequence("DriveTo CANCELED", "Dock SUCCEEDED", "Charge SUCCEEDED", "DriveTo SUCCEEDED")
                .filteredOn("ScanArea SUCCEEDED"::equals)
                .hasSize(4);
    }

    @Test
    void thePatrolSucceedsWithAnEmptyBatteryFarFromTheDock() {
        API.awaitState(strandedPatrol, "SUCCEEDED");
    }

    @Test
    void theDeliveryFallsBackToTheSpareBay() {
        JsonNode entries = blackboardOf("delivery.xml");

        assertThat(entries.get("delivered").asString()).isEqualTo("slippery crate");
        assertThat(entries.get("delivered_to").asString()).isEqualTo("bay-1");
    }

    @Test
    void theInspectionFindsTheWarmPlaces() {
        assertThat(blackboardOf("inspection.xml").get("hot_spots").asInt()).isEqualTo(2);
    }

    @Test
    void theModesRunToTheLast() {
        assertThat(blackboardOf("modes.xml").get("mode").asString()).isEqualTo("done");
    }

    @Test
    void onlyTheReactiveArrangementsCheckAgain() {
        JsonNode counts = blackboardOf("memory-and-reactive.xml");

        assertThat(counts.get("with_memory").asInt()).isEqualTo(1);
        assertThat(counts.get("cached").asInt()).isEqualTo(1);
        assertThat(counts.get("throttled").asInt())
                .isBetween(2, counts.get("reactive").asInt() - 1);
    }

    @Test
    void thePaletteHasTheSimulatedRobotsLeavesAndPorts() throws IOException {
        String palette = Files.readString(TREES.resolve("palette.xml"));

        assertThat(Skills.LEAVES).allSatisfy(leaf -> {
            assertThat(palette).contains("<" + StringUtils.capitalize(leaf.kind()) + " ID=\"" + leaf.id() + "\"");
            String model = StringUtils.substringBetween(palette, "ID=\"" + leaf.id() + "\"", "</Action>");
            leaf.ports()
                    .forEach(port ->
                            assertThat(model).contains(port.direction() + "_port name=\"" + port.name() + "\""));
        });
    }

    private static void addRobot(String id) {
        API.json("PUT", "/robots/" + id, Map.of("adapter", "sim")).expect(201);
        API.awaitAt("/robots/" + id, robot -> robot.has("nodes"));
    }

    private static JsonNode blackboardOf(String example) {
        return API.awaitState(MISSIONS.get(example), "SUCCEEDED").get("blackboard");
    }
}
