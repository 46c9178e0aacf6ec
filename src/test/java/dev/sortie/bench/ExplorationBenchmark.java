package dev.sortie.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs {@code sortie explore} from the packaged jar, each time in a new JVM, so the figures include its warm-up. The
 * arguments are the jar and, to include Nav2's default tree, the folder of a checkout of Nav2.
 */
public final class ExplorationBenchmark {
    private static final int RUNS = Integer.getInteger("runs", 3);

    private ExplorationBenchmark() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        String jar = arguments[0];
        String bench = "src/test/resources/bench/";
        measure(jar, "rounds", bench + "rounds.xml", "--rules", bench + "rounds.rules.json");
        measure(jar, "delivery", "trees/delivery.xml", "--rules", "trees/delivery.rules.json");
        if (arguments.length > 1) {
            measure(
                    jar,
                    "nav2",
                    arguments[1] + "/nav2_bt_navigator/behavior_trees/navigate_to_pose_w_replanning_and_recovery.xml",
                    arguments[1] + "/nav2_behavior_tree/nav2_tree_nodes.xml",
                    "--rules",
                    bench + "nav2.rules.json");
        }
    }

    private static void measure(String jar, String name, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("java", "-Xmx2g", "-jar", jar, "explore"));
        command.addAll(List.of(options));
        for (int run = 0; run < RUNS; run++) {
            long began = System.nanoTime();
            Process process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            JsonNode result = JsonMapper.shared().readTree(process.getInputStream());
            process.waitFor();
            double search = result.get("elapsedNanos").asDouble() / 1e9;
            System.out.printf(
                    "%-9s %-7s %,11d states %,12d ticks, search %5.2f s (%,.0f states/s, %,.0f ticks/s), process %5.2f s%n",
                    name,
                    result.get("verdict").asString(),
                    result.get("states").asLong(),
                    result.get("transitions").asLong(),
                    search,
                    result.get("states").asDouble() / search,
                    result.get("transitions").asDouble() / search,
                    (double) (System.nanoTime() - began) / 1e9);
        }
    }
}
