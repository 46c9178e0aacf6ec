package dev.sortie.adapter.vda5050;

import static dev.sortie.testing.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.ModelFleet;
import dev.sortie.testing.Mosquitto;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The packaged service drives the virtual vehicle of vda-5050-lib, over a real broker. Each test has a new vehicle. */
class VirtualVehicleIT {
    private static final Path SCRIPT = Path.of("deploy/virtual-vehicle/vehicle.js");
    private static final String TO_THE_DOCK = tree("<DriveToStation station='dock'/>");
    private static final String PICK = "<pick stationType='floor' loadType='EPAL' duration='%d'/>";

    @TempDir
    static Path folder;

    private static Mosquitto broker;
    private static SortieProcess sortie;
    private static Client api;

    private String robot;
    private Process vehicle;

    @BeforeAll
    static void startServices() throws IOException {
        Tool.require("node");
        Assumptions.assumeTrue(
                Files.isDirectory(SCRIPT.resolveSibling("node_modules")), "run npm ci in " + SCRIPT.getParent());
        broker = new Mosquitto(folder);
        startSortie();
        api.send("PUT", "/layouts/hall", "application/json", Files.readAllBytes(Path.of("trees/vda5050/hall.lif.json")))
                .expect(201);
    }

    private static void startSortie() {
        sortie = SortieProcess.start(folder, "--sortie.simulated-robots=0", "--sortie.after-failure=continue");
        api = sortie.client();
    }

    @AfterAll
    static void stopServices() {
        Optional.ofNullable(sortie).ifPresent(SortieProcess::close);
        Optional.ofNullable(broker).ifPresent(Mosquitto::close);
    }

    @BeforeEach
    void addVehicle(TestInfo test) throws IOException {
        robot = StringUtils.left(test.getTestMethod().orElseThrow().getName(), 40);
        startVehicle();
        api.json(
                        "PUT",
                        "/robots/" + robot,
                        ModelFleet.robot(broker.url(), robot, "2.0.0", "layout", "hall", "releaseNodes", "2"))
                .expect(201);
        awaitRobot("/link", "ONLINE");
    }

    @AfterEach
    void nothingRanTwice() throws IOException {
        vehicle.destroyForcibly().onExit().join();
        assertThat(done("")).doesNotHaveDuplicates();
    }

    @Test
    void theExamplePicksAndDropsAndTakesTheLongWayWhenLoaded() throws IOException {
        awaitEnd(submit(Files.readString(Path.of("trees/vda5050/transport.xml"))), "SUCCEEDED");

        assertThat(done("").stream().map(line -> line.split(" ", -1)[1]))
                .containsExactly("A-B", "B-C", "C-D", "D-E", "E-F", "pick", "F-G", "G-H", "drop", "H-I", "I-A");
        assertThat(api.get("/robots/" + robot).json().at("/telemetry/lastNode").asString())
                .isEqualTo("A");
    }

    @Test
    void aPauseStopsItBetweenNodesAndAResumeGoesOnFromThere() throws IOException {
        String mission = submit(tree("<DriveToStation station='rack'/>"));
        awaitDone("edge B-C");
        api.post("/missions/" + mission + "/pause").expect(200);
        api.awaitAt(
                "/missions/" + mission,
                view -> view.at("/actions/0/state").asString("").equals("SUSPENDED"));
        JsonNode stopped = api.get("/robots/" + robot).json().get("telemetry");
        assertThat(stopped.get("driving").asBoolean()).isFalse();
        assertThat(stopped.at("/pose/x").asDouble()).isLessThan(10);

        api.post("/missions/" + mission + "/resume").expect(200);
        awaitEnd(mission, "SUCCEEDED");
        assertThat(done("edge A-B")).hasSize(1);
        assertThat(api.get("/robots/" + robot).json().at("/telemetry/pose/x").asDouble())
                .isEqualTo(10);
    }

    /** If the cancel comes within one cycle of the start, this vehicle confirms it and then picks all the same. */
    @Test
    void aCancelJustAfterAStartEndsOnlyOnceNothingMoreWillHappen() throws IOException {
        String mission = submit(tree(PICK.formatted(2)));
        awaitDone("action pick");
        api.post("/missions/" + mission + "/cancel");
        awaitEnd(mission, "CANCELED");
        JsonNode loaded = api.get("/robots/" + robot).json().at("/telemetry/IsLoaded");

        awaitEnd(submit(tree("<DriveTo x='6' y='0'/>")), "SUCCEEDED");
        assertThat(api.get("/robots/" + robot).json().at("/telemetry/IsLoaded")).isEqualTo(loaded);
        assertThat(done("action pick")).hasSize(1);
    }

    @Test
    void aRestartedVehicleFailsItsActionAndDoesNotGetItAgain() throws IOException {
        String mission = submit(tree(PICK.formatted(600)));
        api.awaitAt(
                "/missions/" + mission,
                view -> view.at("/actions/0/state").asString("").equals("RUNNING"));
        vehicle.destroyForcibly().onExit().join();
        awaitRobot("/link", "OFFLINE");
        startVehicle();

        assertThat(awaitEnd(mission, "FAILED").get("error").toString()).contains("outcome unknown");
        assertThat(done("action pick")).hasSize(1);
    }

    @Test
    void manualModeEndsTheOrderAndHoldsTheNextOneBack() throws IOException {
        String first = submit(TO_THE_DOCK);
        awaitDone("edge A-B");
        switchMode();
        assertThat(awaitEnd(first, "FAILED").get("error").toString()).contains("the vehicle is in MANUAL mode");

        String second = submit(tree("<DriveTo x='1' y='0'/>"));
        api.awaitAt(
                "/missions/" + second,
                view -> view.at("/actions/0/state").asString("").equals("STARTING"));
        assertThat(done("edge sortie")).isEmpty();
        switchMode();
        awaitEnd(second, "SUCCEEDED");
    }

    @Test
    void withoutSortieItStopsAtTheEndOfItsBaseAndIsPickedUpAgain() throws IOException {
        String mission = submit(TO_THE_DOCK);
        awaitDone("edge A-B");
        sortie.kill();
        // In this time it would reach the last edge of its route.
        await().during(Duration.ofMillis(2500)).until(() -> done("edge").size() < 6);
        startSortie();

        awaitEnd(mission, "SUCCEEDED");
        assertThat(done("edge")).hasSize(6);
        assertThat(done("edge").stream().map(line -> line.split(" ", -1)[3]).distinct())
                .hasSize(1);
    }

    @Test
    void anOrderOutlivesItsBroker() throws IOException {
        String mission = submit(TO_THE_DOCK);
        awaitDone("edge A-B");
        broker.kill();
        api.awaitAt(
                "/robots/" + robot,
                view -> view.path("linkError").asString("").contains("the broker cannot be reached"));
        broker.start();

        awaitEnd(mission, "SUCCEEDED");
        assertThat(done("edge")).hasSize(6);
    }

    @Test
    void theVehiclesErrorsBecomeTheFailureAndInstantActionsWork() throws IOException {
        assertThat(awaitEnd(submit(tree("<pick stationType='shelf' loadType='EPAL'/>")), "FAILED")
                        .get("error")
                        .toString())
                .contains("orderError", "not executable");
        awaitEnd(submit(tree("<Sequence><startPause/><Paused/><stopPause/></Sequence>")), "SUCCEEDED");

        api.json("PUT", "/robots/" + robot, ModelFleet.robot(broker.url(), robot, "2.0.0", "legacyNames", "false"))
                .expect(200);
        api.awaitAt(
                "/robots/" + robot, view -> view.path("linkError").asString("").contains("legacyNames"));
    }

    private void startVehicle() throws IOException {
        Path log = folder.resolve(robot + ".log");
        long starts = Files.exists(log) ? 2 : 1;
        vehicle = new ProcessBuilder(
                        "node", SCRIPT.toString(), "--broker", broker.url(), "--serial", robot, "--speed", "5")
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        await().atMost(Duration.ofSeconds(60))
                .until(() -> Collections.frequency(Files.readAllLines(log), "ready") == starts);
    }

    private void switchMode() {
        Tool.run("sh", "-c", "kill -USR2 " + vehicle.pid()).succeeded();
    }

    /** The edges and actions that the vehicle has begun. */
    private List<String> done(String beginning) throws IOException {
        return Files.readAllLines(folder.resolve(robot + ".log")).stream()
                .filter(line -> line.startsWith(beginning) && !line.equals("ready"))
                .toList();
    }

    private void awaitDone(String beginning) {
        await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .until(() -> !done(beginning).isEmpty());
    }

    private void awaitRobot(String pointer, String value) {
        api.awaitAt("/robots/" + robot, view -> view.at(pointer).asString("").equals(value));
    }

    private String submit(String xml) {
        return api.submit(xml, "robot=" + robot);
    }

    private JsonNode awaitEnd(String mission, String state) {
        JsonNode ended = api.awaitAt("/missions/" + mission, view -> view.hasNonNull("endedAt"));
        assertThat(ended.get("state").asString()).as(ended.toString()).isEqualTo(state);
        return ended;
    }
}
