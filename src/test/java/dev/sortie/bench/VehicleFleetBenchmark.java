package dev.sortie.bench;

import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.ModelFleet;
import dev.sortie.testing.Mosquitto;
import dev.sortie.testing.SortieProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/**
 * How late ticks are with many VDA 5050 vehicles on one Mosquitto. Each sends a state every second, passes a node with
 * each, and has a mission that drives round the example's layout. The service is the packaged jar; the vehicles live in
 * this process. Arguments: vehicles (1000), seconds (30), and {@code safety} to tick every mission every 10 ms.
 */
public final class VehicleFleetBenchmark {
    private static final String TREE = Client.tree("""
            <ReactiveSequence>
              <ScriptCondition code="robot.battery &gt; 5 &amp;&amp; robot.pose.x &lt; 19" _safety="%s"/>
              <Repeat num_cycles="-1">
                <Sequence><DriveToStation station="rack"/><pick loadType="EPAL"/><DriveToStation station="parking"/></Sequence>
              </Repeat>
            </ReactiveSequence>""");

    private VehicleFleetBenchmark() {}

    public static void main(String[] args) throws Exception {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 1000;
        int seconds = args.length > 1 ? Integer.parseInt(args[1]) : 30;
        String tree = TREE.formatted(List.of(args).contains("safety"));
        Path folder = Files.createTempDirectory("sortie-bench-");
        try (Mosquitto broker = new Mosquitto(folder);
                ModelFleet fleet = new ModelFleet(broker.port());
                SortieProcess sortie = new SortieProcess(
                        folder, SortieProcess.freePort(), List.of(), Map.of(), "--sortie.simulated-robots=0")) {
            Client api = sortie.awaitReady().client();
            api.send(
                            "PUT",
                            "/layouts/hall",
                            "application/json",
                            Files.readAllBytes(Path.of("trees/vda5050/hall.lif.json")))
                    .expect(201);
            for (int i = 1; i <= count; i++) {
                fleet.add("v" + i, "2.1.0", 1000);
                api.json("PUT", "/robots/v" + i, ModelFleet.robot(broker.url(), "v" + i, "2.1.0", "layout", "hall"))
                        .expect(201);
            }
            await().atMost(Duration.ofMinutes(5))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> api.metric("sortie_robots{link=\"ONLINE\"}") == count);
            for (int i = 1; i <= count; i++) {
                api.submit(tree, "robot=v" + i);
            }
            RobotFleetBenchmark.measure(sortie, seconds, () -> {});
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
