package dev.sortie.robot;

import static dev.sortie.testing.Client.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.RobotProcess;
import dev.sortie.testing.SortieProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the docs offer robot authors, with the packaged jar. */
class RobotAuthorsIT {
    @TempDir
    static Path folder;

    private static final int GRPC_PORT = SortieProcess.freePort();
    private static SortieProcess sortie;
    private static Client api;

    @BeforeAll
    static void start() {
        sortie = SortieProcess.start(folder, "--sortie.grpc.port=" + GRPC_PORT);
        api = sortie.client();
    }

    @AfterAll
    static void stop() {
        sortie.close();
    }

    @Test
    void thePythonRobotOfTheDocsKeepsTheRulesAndRunsAMission() throws IOException {
        String source = StringUtils.substringBetween(
                Files.readString(Path.of("docs", "robot-protocol.md")), "```python", "```");
        assertThat(source).contains("PATIENCE = 25");
        source = source.replace("PATIENCE = 25", "PATIENCE = 3");
        int port = SortieProcess.freePort();
        String url = "http://127.0.0.1:" + port;
        try (RobotProcess robot = new RobotProcess(folder, List.of("python3", "-c", source, Integer.toString(port)))) {
            await().ignoreExceptions()
                    .until(() -> new Client(url).post("/heartbeat").status() == 204);
            try (RobotProcess check = jar("check-robot " + url + " --action Wait --input seconds=30")) {
                assertThat(check.exitCode()).as(check.output()).isZero();
                assertThat(check.output())
                        .contains("PASS  The robot stops when heartbeats cease")
                        .doesNotContain("WARN");
            }

            api.json("PUT", "/robots/py-1", Map.of("adapter", "http", "url", url))
                    .expect(201);
            String mission = api.submit(
                    tree("<Sequence><Ready/><Inverter><Timeout msec=\"200\"><Wait seconds=\"30\"/></Timeout></Inverter>"
                            + "<Wait seconds=\"0.1\"/></Sequence>"),
                    "robot=py-1");

            api.awaitState(mission, "SUCCEEDED");
            assertThat(robot.output()).isEmpty();
        }
    }

    @Test
    void theJarRunsSimulatedRobotsOverEachTransportWithFaults() throws IOException {
        try (RobotProcess http = jar("robot --http 0 --count 2 --refuse Work");
                RobotProcess grpc = jar("robot --grpc 0 --reboot-every-ms 1500");
                RobotProcess dialing = jar("robot --dial grpc://127.0.0.1:" + GRPC_PORT
                        + " --id nat-1 --token s3cret --drop-every-ms 1000 --drop-for-ms 200")) {
            String refused = work("http-2", Map.of("adapter", "http", "url", http.url() + "/robot-2"), 100);
            String forgotten = work("grpc-1", Map.of("adapter", "grpc", "url", grpc.url()), 60_000);
            String interrupted = work("nat-1", Map.of("adapter", "grpc", "token", "s3cret"), 2000);

            assertThat(api.awaitState(refused, "FAILED").toString()).contains("Work is switched off");
            assertThat(api.awaitState(forgotten, "FAILED").toString()).contains("restarted");
            api.awaitState(interrupted, "SUCCEEDED");
            assertThat(dialing.output()).containsOnlyOnce("Work STARTED").contains("out of reach");
            assertThat(sortie.log()).doesNotContain("s3cret");
        }
    }

    private static String work(String robot, Map<String, String> settings, int millis) {
        api.json("PUT", "/robots/" + robot, settings).expect(201);
        return api.submit(tree("<Work ms=\"" + millis + "\"/>"), "robot=" + robot);
    }

    private static RobotProcess jar(String arguments) throws IOException {
        return RobotProcess.ofJar(folder, SortieProcess.QUICK_START, arguments);
    }
}
