package dev.sortie.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.RecordingServer;
import dev.sortie.testing.SortieProcess;
import dev.sortie.testing.Tool;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the services of docker-compose.yml, all but Grafana, as processes on loopback with what the file gives them. */
class ComposeIT {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @TempDir
    Path root;

    private final List<Process> processes = new ArrayList<>();
    private final Map<String, String> hosts = new HashMap<>();

    @AutoClose
    private final RecordingServer doors = new RecordingServer();

    private JsonNode services;

    @BeforeEach
    void validate() {
        services = Image.parse(Tool.run("docker-compose", "--profile", "vda5050", "config")
                        .succeeded())
                .get(0)
                .get("services");
    }

    @AfterEach
    void stopProcesses() {
        for (Process process : processes) {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @Test
    void publishesOnLoopbackOnlyAndMountsFilesThatExist() {
        assertThat(services.findValues("ports").stream().flatMap(JsonNode::valueStream))
                .hasSize(4)
                .allSatisfy(port -> assertThat(port.toString()).contains("127.0.0.1"));
        assertThat(Pattern.compile("- \\./([^:]+):")
                        .matcher(read("docker-compose.yml"))
                        .results())
                .isNotEmpty()
                .allSatisfy(mount -> assertThat(Path.of(mount.group(1))).isRegularFile());
    }

    @Test
    void theEncryptionKeyOutlivesTheContainer() {
        assertThat(services.at("/sortie/volumes").toString()).contains("sortie", "/data");
    }

    @Test
    void theAlertsPassTheirTests() {
        Tool.run("promtool", "test", "rules", "src/test/resources/deploy/alerts-test.yaml")
                .succeeded();
    }

    @Test
    void theDemoGivesEveryQueryOfTheDashboardData() throws IOException {
        Tool.require("prometheus", "curl");
        startRobot("robot-http");
        startRobot("robot-grpc");
        Map<String, String> environment = environment("sortie");
        environment.replace("SPRING_DATASOURCE_URL", Postgres.shared().newDatabase());
        environment.put("SORTIE_SERVICES_DOORS_URL", doors.url());
        try (SortieProcess sortie = Image.run(root, environment).awaitReady()) {
            hosts.put("sortie:8080", "127.0.0.1:" + sortie.port());
            assertThat(Image.isHealthy(sortie.port())).isTrue();
            Client prometheus = startPrometheus();
            hosts.putAll(Map.of("/demo.sh", "deploy/demo.sh", "/patrol.xml", "trees/patrol.xml"));
            start("demo", words("demo", "entrypoint"));
            scheduleSiteWork(
                    sortie.client().with("Authorization", "Bearer " + environment.get("SORTIE_SECURITY_ADMIN_TOKEN")));

            Client viewer =
                    sortie.client().with("Authorization", "Bearer " + environment.get("SORTIE_SECURITY_VIEWER_TOKEN"));
            for (String robot : List.of("amr-http", "amr-grpc")) {
                await().atMost(PATIENCE)
                        .until(() -> !viewer.get("/missions?state=SUCCEEDED&robot=" + robot)
                                .json()
                                .get("items")
                                .isEmpty());
            }
            // The collector's metrics exist only once it has run.
            Tool.run("jcmd", String.valueOf(sortie.process().pid()), "GC.run").succeeded();
            List<String> queries =
                    new JsonMapper().readTree(read("helm/files/dashboard.json")).findValuesAsString("expr");
            assertThat(queries).hasSizeGreaterThan(20).allSatisfy(query -> assertHasData(prometheus, query));
            assertThat(prometheus.get("/api/v1/rules").expect(200).findValuesAsString("name"))
                    .contains("SortieTicksLate");

            assertThat(sortie.log()).doesNotContain("demo-token", "demo-password", Postgres.PASSWORD);
            assertThat(sortie.log().lines().filter(line -> line.startsWith("{")).map(new JsonMapper()::readTree))
                    .anyMatch(line -> line.has("mission")
                            && line.path("robot").asString("").equals("amr-grpc"));
            sortie.stop();
            assertThat(Image.isHealthy(sortie.port())).isFalse();
        }
    }

    /** The demo itself has no resource, service or schedule. */
    private static void scheduleSiteWork(Client admin) {
        admin.json("PUT", "/resources/lift", Map.of("capacity", 1)).expect(201);
        String tree = Client.tree("<WithResource name='lift'><HttpRequest service='doors'/></WithResource>");
        admin.json("PUT", "/schedules/rounds", Map.of("cron", "* * * * * *", "mission", Map.of("tree", tree)))
                .expect(201);
    }

    private static void assertHasData(Client prometheus, String query) {
        String filledIn = query.replace("$__rate_interval", "2m")
                .replace("$namespace", ".*")
                .replace("$instance", ".*");
        await().pollDelay(Duration.ZERO)
                .untilAsserted(() -> assertThat(prometheus
                                .get("/api/v1/query?query=" + URLEncoder.encode(filledIn, UTF_8))
                                .expect(200)
                                .at("/data/result"))
                        .as(query)
                        .anyMatch(series -> !series.at("/value/1").asString().equals("NaN")));
    }

    private void startRobot(String service) throws IOException {
        String port = String.valueOf(SortieProcess.freePort());
        hosts.put(service + ":9000", "127.0.0.1:" + port);
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(SortieProcess.QUICK_START);
        command.addAll(List.of("-jar", SortieProcess.JAR.toString()));
        words(service, "command")
                .forEach(word -> command.add(word.replace("9000", port).replace("0.0.0.0", "127.0.0.1")));
        start(service, command);
    }

    private Client startPrometheus() throws IOException {
        hosts.putAll(Map.of(
                "/tmp/viewer-token",
                root + "/token",
                "/etc/prometheus/",
                root + "/",
                "path=/prometheus",
                "path=" + root + "/tsdb"));
        Files.writeString(
                root.resolve("prometheus.yml"),
                local(read("deploy/prometheus.yml")).replace("interval: 5s", "interval: 1s"));
        Files.copy(Path.of("helm/files/alerts.yaml"), root.resolve("alerts.yaml"));
        String address = "127.0.0.1:" + SortieProcess.freePort();
        List<String> shell = words("prometheus", "entrypoint");
        start("prometheus", List.of(shell.get(0), shell.get(1), shell.get(2) + " --web.listen-address=" + address));
        Client prometheus = new Client("http://" + address);
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> prometheus.get("/api/v1/targets").text().contains("\"health\":\"up\""));
        return prometheus;
    }

    private void start(String service, List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(root.resolve(service + ".log").toFile());
        builder.environment().putAll(environment(service));
        processes.add(builder.start());
    }

    private List<String> words(String service, String field) {
        return services.get(service)
                .get(field)
                .valueStream()
                .map(word -> local(word.asString()))
                .toList();
    }

    private Map<String, String> environment(String service) {
        Map<String, String> environment = new HashMap<>();
        services.get(service)
                .get("environment")
                .forEachEntry((name, value) -> environment.put(name, local(value.asString())));
        return environment;
    }

    /** Replaces the containers' hosts and paths with this machine's. */
    private String local(String text) {
        return StringUtils.replaceEach(
                text, hosts.keySet().toArray(String[]::new), hosts.values().toArray(String[]::new));
    }

    private static String read(String file) {
        return contentOf(new File(file), UTF_8);
    }
}
