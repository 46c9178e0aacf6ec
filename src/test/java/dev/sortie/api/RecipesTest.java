package dev.sortie.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.common.Json;
import dev.sortie.testing.Client;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import tools.jackson.databind.JsonNode;

/** Runs the commands of docs/recipes.md in a shell, block by block. */
@EnabledOnOs(
        value = {OS.LINUX, OS.MAC},
        disabledReason = "The recipes need bash and curl")
class RecipesTest {
    private static final Service SERVICE = new Service();
    private static final Client API = SERVICE.client();

    private final Map<String, String> variables = new HashMap<>();
    private Iterator<String> blocks;
    private String output;

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @Test
    void setTheLoadDownOnCancel() throws Exception {
        begin("Set the load down on cancel");
        awaitAction("DriveTo");
        nextBlock();

        API.awaitState(id("mission"), "CANCELED");
        assertThat(API.get("/robots/sim-1").json().at("/telemetry/IsLoaded").asBoolean())
                .isFalse();
        assertThat(started("mission")).containsExactly("PickUp", "DriveTo", "DropOff");
    }

    @Test
    void changeTheDestinationUnderWay() throws Exception {
        begin("Change the destination under way");
        awaitAction("DriveTo");
        nextBlock();

        API.awaitState(id("mission"), "SUCCEEDED");
        assertThat(started("mission")).containsExactly("DriveTo", "DriveTo");
    }

    @Test
    void anUrgentOrder() throws Exception {
        begin("An urgent order");
        awaitAction("DriveTo");
        nextBlock();

        API.awaitState(id("mission"), "SUCCEEDED");
        assertThat(started("urgent")).containsExactly("DriveTo");
        assertThat(started("mission")).containsExactly("DriveTo", "DriveTo", "TakePhoto");
    }

    @Test
    void aFireAlarm() throws Exception {
        begin("A fire alarm");
        nextBlock();
        API.awaitState(id("urgent"), "SUCCEEDED");
        assertThat(API.get("/robots").json().findValues("hold"))
                .extracting(hold -> hold.get("reason").asString())
                .containsOnly("Fire alarm")
                .hasSize(3);
        assertThat(API.metric("sortie_robots_held{kind=\"fleet\"}")).isEqualTo(3);
        assertThat(API.mission(id("mission")).get("waitingFor").asString()).isEqualTo("hold");
        nextBlock();

        API.awaitState(id("mission"), "SUCCEEDED");
        assertThat(API.get("/fleet").json().get("hold").isNull()).isTrue();
    }

    @Test
    void aRobotInMaintenance() throws Exception {
        begin("A robot in maintenance");
        assertThat(API.mission(id("mission")).get("waitingFor").asString()).isEqualTo("hold");
        nextBlock();

        API.awaitState(id("mission"), "SUCCEEDED");
    }

    @Test
    void aFixedTreeForWaitingMissions() throws Exception {
        begin("A fixed tree for waiting missions");
        API.awaitState(id("failed"), "FAILED");
        assertThat(API.mission(id("mission")).get("waitingFor").asString()).isEqualTo("hold");
        variables.put(
                "retry",
                "/"
                        + API.post("/missions/" + id("failed") + "/retry")
                                .expect(201)
                                .get("id")
                                .asString());
        API.awaitState(id("retry"), "FAILED");
        assertThat(started("retry")).containsExactly("OpenDoor");
        nextBlock();

        API.awaitState(id("mission"), "SUCCEEDED");
        assertThat(API.post("/missions/" + id("mission") + "/replay")
                        .expect(200)
                        .get("matches")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void waitForADoor() throws Exception {
        begin("Wait for a door");
        assertThat(output).contains("\"status\":\"SUCCESS\"");
        assertThat(StringUtils.countMatches(output, "\"path\":\"/doors/ward%203\""))
                .isEqualTo(4);
    }

    @Test
    void aRoundEveryNight() throws Exception {
        begin("A round every night");
        assertThat(API.get("/schedules/night-patrol").expect(200).get("next").asString())
                .matches(".*T0[01]:00:00Z");
        API.delete("/schedules/night-patrol");
    }

    @Test
    void takeARobotOutOfAPool() throws Exception {
        begin("Take a robot out of a pool");
        assertThat(API.awaitState(id("mission"), "SUCCEEDED").at("/pool/prefer").asString())
                .isEqualTo("robot.battery");
    }

    @Test
    void freeALiftThatARobotIsStuckIn() throws Exception {
        begin("Free a lift that a robot is stuck in");
        API.awaitAt("/resources/lift-2", lift -> lift.at("/holders/0/kept").asBoolean(false));
        nextBlock();
        API.awaitState(id("mission"), "SUCCEEDED");
        API.awaitAt("/resources/lift-2", lift -> lift.get("holders").isEmpty());
    }

    @Test
    void twoRobotsThatWaitForEachOther() throws Exception {
        begin("Two robots that wait for each other");
        API.awaitState(id("mission"), "SUCCEEDED");
        API.awaitState(id("urgent"), "SUCCEEDED");
    }

    private void begin(String heading) throws Exception {
        blocks = blocksOf(StringUtils.substringBetween(page() + "\n## ", "## " + heading, "\n## "))
                .iterator();
        nextBlock();
    }

    private void nextBlock() throws Exception {
        String script =
                blocksOf(page()).get(0) + blocks.next() + "printf '\\n%s,%s,%s' \"$mission\" \"$urgent\" \"$failed\"";
        ProcessBuilder shell = new ProcessBuilder("bash", "-ec", script.replace("localhost:8080", API.base()))
                .redirectErrorStream(true);
        shell.environment().putAll(variables);
        Process process = shell.start();
        output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        String[] values = StringUtils.substringAfterLast(output, "\n").split(",", -1);
        variables.putAll(Map.of("mission", values[0], "urgent", values[1], "failed", values[2]));
    }

    private void awaitAction(String type) {
        API.awaitAt(
                "/missions/" + id("mission"),
                mission -> mission.at("/actions/0/type").asString("").equals(type)
                        && mission.at("/actions/0/state").asString("").equals("RUNNING"));
    }

    private String id(String variable) {
        return StringUtils.substringAfterLast(variables.get(variable), "/");
    }

    private List<String> started(String variable) {
        return API.get("/missions/" + id(variable) + "/log?types=action")
                .text()
                .lines()
                .map(line -> Json.read(line, JsonNode.class))
                .filter(line -> line.path("phase").asString("").equals("started"))
                .map(line -> line.get("action").asString())
                .toList();
    }

    private static String page() throws IOException {
        return Files.readString(Path.of("docs/recipes.md"));
    }

    private static List<String> blocksOf(String text) {
        return List.of(StringUtils.substringsBetween(text, "```sh\n", "```"));
    }
}
