package dev.sortie.bench;

import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.RobotProcess;
import dev.sortie.testing.SortieProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;

/**
 * How late ticks are with many gRPC robots that each report ten times a second and each have a mission. The service is
 * the packaged jar; the robots share a second process. Arguments: robots (1000), seconds (30), and {@code safety} to tick
 * every mission every 10 ms rather than whenever its robot reports.
 */
public final class RobotFleetBenchmark {

    private static final String TREE = Client.tree("""
            <ReactiveSequence>
              <ScriptCondition code="robot.battery &gt; 5 &amp;&amp; robot.pose.x &lt; 19" _safety="%s"/>
              <Repeat num_cycles="-1">
                <Sequence><DriveTo goal="%d;3" speed="1"/><Dock/><Charge/></Sequence>
              </Repeat>
            </ReactiveSequence>""");

    private RobotFleetBenchmark() {}

    public static void main(String[] args) throws Exception {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 1000;
        int seconds = args.length > 1 ? Integer.parseInt(args[1]) : 30;
        boolean safety = List.of(args).contains("safety");
        Path folder = Files.createTempDirectory("sortie-bench-");
        String robots = "robot --grpc 0 --quiet --report-ms 100 --stop-after-ms 60000 --count " + count;
        try (RobotProcess fleet = RobotProcess.ofJar(folder, List.of("-XX:+UseSerialGC"), robots);
                SortieProcess sortie = new SortieProcess(
                        folder, SortieProcess.freePort(), List.of(), Map.of(), "--sortie.simulated-robots=0")) {
            Client api = sortie.awaitReady().client();
            String url = fleet.url();
            for (int i = 1; i <= count; i++) {
                api.json("PUT", "/robots/robot-" + i, Map.of("adapter", "grpc", "url", url))
                        .expect(201);
            }
            await().atMost(Duration.ofMinutes(5))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> api.metric("sortie_robots{link=\"ONLINE\"}") == count);
            for (int i = 1; i <= count; i++) {
                api.submit(TREE.formatted(safety, 3 + i % 8), "robot=robot-" + i);
            }
            measure(sortie, seconds);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    /** Warms up for as long as it then measures. */
    static void measure(SortieProcess sortie, int seconds) throws InterruptedException {
        TimeUnit.SECONDS.sleep(seconds);
        Samples before = Samples.of(sortie);
        int lost = StringUtils.countMatches(sortie.log(), "is offline");
        TimeUnit.SECONDS.sleep(seconds);
        Samples.of(sortie).printSince(before);
        System.out.printf("%d lost links%n", StringUtils.countMatches(sortie.log(), "is offline") - lost);
        JsonNode failed =
                sortie.client().get("/missions?state=FAILED&limit=3").json().get("items");
        if (!failed.isEmpty()) {
            throw new IllegalStateException("The figures do not count, since missions failed: " + failed);
        }
    }
}
