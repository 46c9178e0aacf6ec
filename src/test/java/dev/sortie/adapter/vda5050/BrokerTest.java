package dev.sortie.adapter.vda5050;

import static dev.sortie.testing.Client.tree;
import static dev.sortie.testing.ModelFleet.robot;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.robot.Connection;
import dev.sortie.robot.RobotSpec;
import dev.sortie.testing.Client;
import dev.sortie.testing.Heard;
import dev.sortie.testing.ModelFleet;
import dev.sortie.testing.ModelVehicle;
import dev.sortie.testing.Mosquitto;
import dev.sortie.testing.Service;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.TestAuthority;
import dev.sortie.testing.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The service on a real broker, with model vehicles. */
class BrokerTest {
    private static final Client API = Service.shared().client();

    @TempDir
    static Path folder;

    private static Mosquitto broker;
    private static ModelFleet fleet;

    private final List<String> added = new ArrayList<>();

    @BeforeAll
    static void startBroker() throws IOException {
        broker = new Mosquitto(folder);
        fleet = new ModelFleet(broker.port());
        String hall = Files.readString(Path.of("trees/vda5050/hall.lif.json"));
        API.json("PUT", "/layouts/broker-hall", ModelVehicle.JSON.readTree(hall))
                .expect(201);
        API.json("PUT", "/layouts/broker-yard", ModelVehicle.JSON.readTree(hall.replace("\"hall\"", "\"yard\"")))
                .expect(201);
    }

    @AfterAll
    static void stopBroker() {
        Optional.ofNullable(fleet).ifPresent(ModelFleet::close);
        Optional.ofNullable(broker).ifPresent(Mosquitto::close);
    }

    @AfterEach
    void deleteRobots() {
        added.forEach(id -> API.delete("/robots/" + id));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.0.0", "2.1.0", "3.0.0"})
    void eachVersionDrivesAndActs(String version) {
        String id = "agv-" + version;
        fleet.add(id, version, 30);
        assertThat(online(id, robot(broker.url(), id, version, "layout", "broker-hall"))
                        .at("/telemetry/battery")
                        .asInt())
                .isEqualTo(80);

        String mission = API.submit(
                tree(
                        "<Sequence><DriveToStation station='dock'/><pick loadType='EPAL' result='{how}'/><beep/><DriveTo x='1' y='2'/></Sequence>"),
                "robot=" + id);

        assertThat(API.awaitState(mission, "SUCCEEDED").at("/blackboard/how").asString())
                .isEqualTo("done");
        assertThat(API.get("/robots/" + id).json().at("/telemetry/pose/y").asInt())
                .isEqualTo(2);
    }

    @Test
    void vehiclesShareAConnectionWhichAnOversizedMessageDoesNotEnd() throws Exception {
        try (Mosquitto own = new Mosquitto(folder);
                ModelFleet vehicles = new ModelFleet(own.port())) {
            for (String id : List.of("shared-1", "shared-2", "shared-3")) {
                vehicles.add(id, "2.1.0", 1000);
                online(id, robot(own.url(), id, "2.1.0"));
            }
            Heard heard = new Heard();
            Map<String, String> options = Map.of("manufacturer", "acme", "serialNumber", "talker", "version", "2.1.0");
            vehicles.add("talker", "2.1.0", 1000);
            Connection talker = Service.shared()
                    .context()
                    .getBean(Vda5050Adapter.class)
                    .connect(new RobotSpec("talker", "vda5050", own.url(), null, null, options), 1, heard);
            heard.nextReport();
            vehicles.publish("uagv/v2/acme/talker/state", "x".repeat(3 << 20));
            assertThat(heard.reason()).isEqualTo("the vehicle sent a state larger than the limit of 1 MiB");
            talker.close();
            API.awaitState(API.submit(tree("<beep/>"), "robot=shared-2"), "SUCCEEDED");
            assertThat(StringUtils.countMatches(own.log(), "New client connected"))
                    .as("Sortie's and the vehicles'")
                    .isEqualTo(2);
        }
    }

    @Test
    void anIdIsNotGivenToAnotherVehicleInTheMiddleOfAnOrder() {

        // It reports too rarely to finish.
        fleet.add("driving", "2.1.0", 20_000);
        fleet.add("standing", "2.1.0", 1000);
        online("driving", robot(broker.url(), "driving", "2.1.0", "layout", "broker-hall"));
        Map<String, Object> other = robot(broker.url(), "standing", "2.1.0", "layout", "broker-hall");
        String mission = API.submit(tree("<DriveToStation station='dock'/>"), "robot=driving");
        API.awaitAt(
                "/missions/" + mission,
                view -> view.at("/actions/0/state").asString("").equals("RUNNING"));

        Client.Reply reply = API.json("PUT", "/robots/driving", other);

        assertThat(reply.status()).isEqualTo(409);
        assertThat(reply.detail()).contains("present address");
        API.post("/missions/" + mission + "/cancel").expect(200);
        API.awaitState(mission, "CANCELED");
        API.json("PUT", "/robots/driving", other).expect(200);
    }

    @Test
    void aSecondIdForOneVehicleIsRefused() {
        fleet.add("single", "2.1.0", 1000);
        online("single", robot(broker.url(), "single", "2.1.0"));

        Client.Reply second =
                API.json("PUT", "/robots/twin", robot("mqtt://localhost:" + broker.port(), "single", "2.1.0"));

        assertThat(second.status()).isEqualTo(409);
        assertThat(second.detail()).contains("'single'");
        String alias = "mqtt://[::ffff:7f00:1]:" + broker.port();
        assertExplained("twin", robot(alias, "single", "2.1.0"), "it is the same vehicle as 'single'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            version     | 2.0.0       | the vehicle speaks version 2.1.0, but the option version is 2.0.0
            layout      | broker-hal  | There is no layout 'broker-hal'
            layout      | broker-yard | the vehicle is on the map 'hall', but its layout has only yard
            vehicleType | forklift    | set the option vehicleType to one of the layout's: acme.virtual""")
    void aMistakenOptionIsExplained(String option, String value, String explanation) {
        String id = "mistaken-" + value;
        fleet.add(id, "2.1.0", 1000);
        assertExplained(id, robot(broker.url(), id, "2.1.0", "layout", "broker-hall", option, value), explanation);
    }

    @Test
    void aWrongTopicIsExplainedByWhatTheBrokerHas() {
        Tool.run(
                        "mosquitto_pub",
                        "-h",
                        "127.0.0.1",
                        "-p",
                        "" + broker.port(),
                        "-r",
                        "-t",
                        "vda5050/v3/acme/lost/connection",
                        "-m",
                        "{}")
                .succeeded();
        assertExplained(
                "lost",
                robot(broker.url(), "lost", "2.1.0"),
                "no vehicle answers under the topic uagv/v2/acme/lost",
                "This broker has vda5050/v3/acme/lost");
    }

    @Test
    void aWrongBrokerIsExplained() {
        assertExplained(
                "no-broker",
                robot("mqtt://127.0.0.1:" + SortieProcess.freePort(), "v", "2.1.0"),
                "the broker cannot be reached");
        assertExplained("no-tls", robot("mqtts://127.0.0.1:" + broker.port(), "v", "2.1.0"), "mqtt:// or mqtts://");
        assertExplained("web-server", robot(API.base().replace("http", "mqtt"), "v", "2.1.0"), "broker");
    }

    @Test
    void tlsAndAPasswordAreBothChecked() throws IOException {
        TestAuthority authority = new TestAuthority();
        RobotSpec.Tls server = authority.identity("127.0.0.1");
        Path passwords = folder.resolve("passwords");
        Tool.run("mosquitto_passwd", "-b", "-c", passwords.toString(), "fleet", "pass word")
                .succeeded();
        try (Mosquitto secure = new Mosquitto(
                        folder,
                        "cafile " + Files.writeString(folder.resolve("ca.pem"), server.caCertificate()),
                        "certfile " + Files.writeString(folder.resolve("cert.pem"), server.certificate()),
                        "keyfile " + Files.writeString(folder.resolve("key.pem"), server.privateKey()),
                        "require_certificate true",
                        "password_file " + passwords);
                ModelFleet vehicles =
                        new ModelFleet(secure.port(), authority.identity("127.0.0.1"), "fleet", "pass word")) {
            vehicles.add("secure", "2.1.0", 1000);
            Map<String, Object> robot =
                    robot("mqtts://127.0.0.1:" + secure.port(), "secure", "2.1.0", "username", "fleet");
            robot.put("token", "pass word");
            assertExplained("secure", robot, "TLS failed");

            robot.putAll(Map.of("tls", authority.identity("127.0.0.1"), "token", "another"));
            assertExplained("secure", robot, "the broker refused the login");

            robot.put("token", "pass word");
            assertThat(online("secure", robot).toString()).doesNotContain("pass word");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            version      | 1.1.0 | must be 2.0.0, 2.1.0 or 3.0.0
            serialNumber | a/#   | none of / + # $
            topicPrefix  | a//b  | topicPrefix
            serial       | v1    | has no option 'serial'
            pollMs       | soon  | a whole number from 0 to 30000
            layout       | {}    | the name of a layout
            actions      | [{}]  | each with an actionType""")
    void badOptionsAreRefused(String option, String value, String explanation) {
        Client.Reply reply = API.json("PUT", "/robots/bad", robot(broker.url(), "bad", "2.1.0", option, value));
        assertThat(reply.status()).isEqualTo(422);
        assertThat(reply.detail()).contains(explanation);
    }

    private JsonNode online(String id, Map<String, Object> robot) {
        put(id, robot);
        return API.awaitAt(
                "/robots/" + id, view -> view.path("link").asString("").equals("ONLINE"));
    }

    private void assertExplained(String id, Map<String, Object> robot, String... parts) {
        put(id, robot);
        API.awaitAt(
                "/robots/" + id,
                view -> Stream.of(parts).allMatch(view.path("linkError").asString("")::contains));
    }

    private void put(String id, Map<String, Object> robot) {
        added.add(id);
        Client.Reply reply = API.json("PUT", "/robots/" + id, robot);
        assertThat(reply.status()).as(reply.text()).isIn(200, 201);
    }
}
