package dev.sortie.bench;

import static dev.sortie.testing.LargeInputs.each;
import static dev.sortie.testing.LargeInputs.file;
import static dev.sortie.testing.LargeInputs.join;
import static dev.sortie.testing.LargeInputs.name;
import static dev.sortie.testing.LargeInputs.script;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.LargeInputs;
import dev.sortie.testing.ReportingRobots;
import dev.sortie.tree.TreeLimits;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.json.JsonMapper;

/** The requests of {@link MemoryBenchmark}, each at nine tenths of a limit. */
final class LimitShapes {
    private static final LargeInputs LARGE = new LargeInputs(0.9);
    private static final JsonMapper JSON = new JsonMapper();
    private static final String WAITS = file("");

    private final MemoryBenchmark run;
    private final Client api;
    private final Burst http;

    LimitShapes(MemoryBenchmark run, Client api, Burst http) {
        this.run = run;
        this.api = api;
        this.http = http;
    }

    void all() throws IOException {
        trees();
        projects();
        values();
        simulations();
        views("108,000 nodes", () -> run.submit(LARGE.trees().get("plain nodes").get(), "{}"));
        views("a full blackboard", () -> run.submit(WAITS, fullBlackboard()));
        library();
        robots();
    }

    private void trees() {
        LARGE.trees().forEach((shape, tree) -> {
            Supplier<String> xml = once(tree);
            run.burst("submit " + shape, i -> http.xml("POST", "/missions", distinct(xml.get(), i)));
        });
        for (String shape : List.of("a script in each node", "scripts that assign")) {
            Supplier<String> xml = once(LARGE.trees().get(shape));
            run.burst("validate " + shape, i -> http.xml("POST", "/trees/validate?nodes=true", distinct(xml.get(), i)));
        }
    }

    private void projects() {
        run.burst("validate files and includes", i -> {
            int count = LARGE.of(TreeLimits.MAX_FILES);
            Map<String, String> files = new LinkedHashMap<>();
            for (int n = 0; n < count; n++) {
                int from = n;
                String includes = each(4, k -> "<include path='f" + (from * 4 + k + 1) % count + ".xml'/>");
                files.put(
                        "f" + n + ".xml",
                        "<root BTCPP_format='4'>" + includes + LargeInputs.tree("T" + n, "<Go/>") + "</root>");
            }
            return http.json(
                    "POST", "/trees/validate", JSON.writeValueAsString(Map.of("files", files, "mainTree", "T" + i)));
        });
        run.burst("validate parts of an upload", i -> {
            String parts = each(
                    LARGE.of(2000),
                    n -> "--cut\r\nContent-Disposition: form-data; name=\"files\"; filename=\"f" + n + ".xml\"\r\n\r\n"
                            + "<root BTCPP_format='4'>"
                            + LargeInputs.tree("T" + n, "<Sequence>" + "<Go/>".repeat(100) + "</Sequence>")
                            + "</root>\r\n");
            return http.with(
                    "POST",
                    "/trees/validate?mainTree=T" + i,
                    "multipart/form-data; boundary=cut",
                    parts + "--cut--\r\n");
        });
    }

    private void values() {
        LARGE.values().forEach((shape, value) -> {
            Supplier<String> blackboard = once(() -> "{\"a\":" + value.get() + "}");
            run.burst("submit a value of " + shape, i -> submission(blackboard.get()));
        });
        run.burst("submit a full blackboard and body", i -> submission(fullBlackboard()));
        run.burst(
                "submit JSON tokens",
                i -> submission("{"
                        + join(3, n -> "\"v" + n + "\":" + LargeInputs.list("\"a\"", LARGE.of(1_000_000) / 3)) + "}"));
        run.burst(
                "submit entries with long names",
                i -> submission("{" + join(LARGE.of(10_000), n -> "\"" + name(n, 900) + "\":1") + "}"));
        Supplier<String> named =
                once(() -> run.submit(LARGE.trees().get("entries").get(), "{}"));
        run.burst(
                "write 18,000 entries",
                i -> http.json(
                        "PATCH",
                        named.get() + "/blackboard",
                        "{" + join(LARGE.of(20_000), n -> "\"v" + n + "\":" + i) + "}"));
        run.cancelAll();
        Supplier<String> objects = once(LARGE.values().get("small objects"));
        run.burst(
                "write a value of small objects",
                i -> http.json("PATCH", run.submit(WAITS, "{}") + "/blackboard", "{\"a\":" + objects.get() + "}"));
        run.cancelAll();
    }

    private void simulations() {
        String doubling = script("t := \"x\"") + "<Repeat num_cycles='20'>" + script("t := t .. t") + "</Repeat>";
        simulate("joined text", doubling + each(12, n -> script("t" + n + " := t .. " + n)), Map.of());
        simulate("visits in a tick", "<Repeat num_cycles='900000'><AlwaysSuccess/></Repeat>", Map.of());
        simulate("ticks", "", Map.of("maxTicks", 900_000_000_000L, "tickPeriodMs", 9000));
        simulate(
                "commands",
                "<Repeat num_cycles='" + LARGE.of(16 << 20) / 100 + "'><Go to='1'/></Repeat>",
                Map.of("maxTicks", 1_000_000));
        Supplier<String> xml = once(LARGE.trees().get("nodes from subtrees"));
        run.burst("simulate 108,000 nodes", i -> http.xml("POST", "/simulations", distinct(xml.get(), i)));
    }

    private void simulate(String shape, String nodes, Map<String, Object> options) {
        Map<String, Object> request = new HashMap<>(options);
        request.put("tree", file(nodes));
        run.burst("simulate " + shape, i -> http.json("POST", "/simulations", JSON.writeValueAsString(request)));
    }

    private void views(String shape, Supplier<String> submit) {
        Supplier<String> mission = once(submit);
        Supplier<String> ended = once(() -> {
            api.post(mission.get() + "/cancel").expect(200);
            return mission.get();
        });
        for (String view : List.of("", "/tree", "/events")) {
            run.burst("GET {id}" + view + " of " + shape, i -> http.get(mission.get() + view));
        }
        for (String view : List.of("", "/tree", "/log")) {
            run.burst("GET {id}" + view + ", ended, of " + shape, i -> http.get(ended.get() + view));
        }
        run.burst("replay " + shape, i -> http.post(ended.get() + "/replay"));
        run.cancelAll();
    }

    private void library() {
        Supplier<String> xml = once(LARGE.trees().get("long names"));
        // Two such entries are nine tenths of the library.
        run.burst("store large library trees", i -> http.xml("PUT", "/trees/large" + i % 2, distinct(xml.get(), i)));
        Supplier<String> stored = once(() -> {
            IntStream.range(0, 2).forEach(i -> api.xml("PUT", "/trees/large" + i, xml.get()));
            return "/trees/large0";
        });
        run.burst("GET a large library tree", i -> http.get(stored.get()));
        run.burst(
                "submit a large library tree",
                i -> http.json(
                        "POST",
                        "/missions",
                        "{\"treeName\":\"" + StringUtils.substringAfterLast(stored.get(), "/") + "\"}"));
        IntStream.range(0, 2).forEach(i -> api.delete("/trees/large" + i));
        api.get("/trees").expect(200);
    }

    private void robots() throws IOException {
        String options = join(LARGE.of(256 << 10) / 12, n -> "\"o" + (10_000 + n) + "\":\"\"");
        run.burst(
                "register robots with large settings",
                i -> http.json("PUT", "/robots/large-" + i, "{\"adapter\":\"sim\",\"options\":{" + options + "}}"));
        deleteRobots();
        String path = LargeInputs.path(LARGE.of(1 << 20) / 27);
        reports("a path in one report", List.of(telemetry("\"path\":" + path)));
        reports(
                "telemetry of 9,000 keys",
                IntStream.range(0, 5)
                        .mapToObj(part ->
                                telemetry(join(1800, n -> "\"k" + part + "-" + n + "\":\"" + "x".repeat(410) + "\"")))
                        .toList());
        reports("a burst of large reports", Collections.nCopies(32, telemetry("\"path\":" + path)));
        reports("a burst of small reports", Collections.nCopies(LARGE.of(4 * 2048), telemetry("\"a\":1")));
    }

    private void reports(String shape, List<String> reports) throws IOException {
        List<String> sent = Stream.concat(reports.stream(), Stream.of(telemetry("\"last\":true")))
                .toList();
        try (ReportingRobots robots = new ReportingRobots()) {
            run.burst(
                    "robots with " + shape,
                    i -> http.json("PUT", "/robots/large-" + i, JSON.writeValueAsString(robots.robot("r" + i, sent))),
                    i -> await().atMost(Duration.ofMinutes(1))
                            .pollDelay(Duration.ZERO)
                            .pollInterval(Duration.ofMillis(500))
                            .until(
                                    () -> api.get("/robots/large-" + i).json(),
                                    robot -> robot.path("telemetry").has("last") || robot.hasNonNull("linkError")));
            if (reports.size() <= 5) {
                run.burst("GET /robots with " + shape, i -> http.get("/robots"));
                run.burst("GET /events with " + shape, i -> http.get("/events"));
            }
            deleteRobots();
        }
    }

    private void deleteRobots() {
        IntStream.range(0, MemoryBenchmark.AT_ONCE).forEach(i -> api.delete("/robots/large-" + i));
    }

    private HttpRequest submission(String blackboard) {
        return http.json("POST", "/missions", MemoryBenchmark.submission(WAITS, blackboard));
    }

    private static String fullBlackboard() {
        String text = LARGE.values().get("text").get();
        return "{" + join(4, n -> "\"v" + n + "\":" + text) + "}";
    }

    private static String telemetry(String fields) {
        return "{\"telemetry\":{" + fields + "}}";
    }

    /** So that no cache helps. */
    private static String distinct(String xml, int number) {
        return xml + "<!-- " + number + " -->";
    }

    /** A shape that is not asked for is never made. */
    private static Supplier<String> once(Supplier<String> make) {
        List<String> made = new ArrayList<>();
        return () -> {
            if (made.isEmpty()) {
                made.add(make.get());
            }
            return made.get(0);
        };
    }
}
