package dev.sortie.bench;

import dev.sortie.testing.SortieProcess;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** The service's metrics and CPU time at one moment. */
record Samples(Map<String, Double> values, long nanos) {
    private static final String LATENESS = "sortie_tick_lateness_seconds";
    private static final List<String> EDGES = List.of("0.001", "0.002", "0.005", "0.01");
    static final String CPU = "cpu seconds";

    static Samples of(SortieProcess sortie) {
        Map<String, Double> values = new TreeMap<>();
        String text = sortie.client().get("/actuator/prometheus").text();
        long nanos = System.nanoTime();
        text.lines()
                .filter(line -> line.startsWith("sortie_"))
                .forEach(line -> values.put(
                        StringUtils.substringBeforeLast(line, " "),
                        Double.valueOf(StringUtils.substringAfterLast(line, " "))));
        values.put(CPU, sortie.process().info().totalCpuDuration().orElseThrow().toMillis() / 1000.0);
        return new Samples(values, nanos);
    }

    double since(Samples before, String name) {
        return values.get(name) - before.values.get(name);
    }

    /** Prints what the ticks and the process did since an earlier moment. */
    void printSince(Samples before) {
        double seconds = (double) (nanos - before.nanos) / 1e9;
        ToDoubleFunction<String> rise = name -> since(before, name);
        values.forEach((name, value) -> {
            if (value > 0 && (name.startsWith("sortie_robots{") || name.startsWith("sortie_missions{"))) {
                System.out.printf("%s %.0f%n", name, value);
            }
        });
        double ticks = rise.applyAsDouble(LATENESS + "_count");
        System.out.printf(
                "%.0f ticks and %.0f overruns a second; the service used %.3f cores%n",
                ticks / seconds,
                rise.applyAsDouble("sortie_tick_overruns_total") / seconds,
                rise.applyAsDouble(CPU) / seconds);
        if (ticks > 0) {
            System.out.printf(
                    "a tick takes %.0f ns; late by at most %s%n",
                    rise.applyAsDouble("sortie_tick_duration_seconds_sum") / ticks * 1e9,
                    EDGES.stream()
                            .map(edge -> "%.0f ms: %.3f%%"
                                    .formatted(
                                            Double.parseDouble(edge) * 1000,
                                            rise.applyAsDouble(LATENESS + "_bucket{le=\"" + edge + "\"}")
                                                    / ticks
                                                    * 100))
                            .collect(Collectors.joining(", ")));
        }
    }
}
