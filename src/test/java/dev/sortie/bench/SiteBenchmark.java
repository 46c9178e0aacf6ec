package dev.sortie.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.RecordingServer;
import dev.sortie.testing.Replicas;
import dev.sortie.testing.SortieProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import tools.jackson.databind.JsonNode;

/**
 * Calls and schedules on the packaged jar, through REST. Arguments: {@code calls} or {@code schedules}, how many (1000),
 * the KiB of each reply or scheduled mission (0), and {@code postgres} to use that. With {@code cluster} alone, it kills
 * each of three replicas in turn under schedules whose missions make a call.
 */
public final class SiteBenchmark {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final int ROUNDS = 3;
    private static final int PERIOD_SECONDS = 20;
    private static final String CALL =
            "<HttpRequest service='wms' method='POST' path='/pallets' body='json:{\"n\": 1}' response='{reply}'/>";

    private SiteBenchmark() {}

    public static void main(String[] args) throws Exception {
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 1000;
        String padding = "x".repeat(args.length > 2 ? Integer.parseInt(args[2]) << 10 : 0);
        Path folder = Files.createTempDirectory("sortie-bench-");
        try (RecordingServer wms = new RecordingServer()) {
            List<String> settings = new ArrayList<>(
                    List.of("--sortie.services.wms.url=" + wms.url(), "--logging.level.dev.sortie=warn"));
            if (args.length > 3) {
                settings.add("--spring.datasource.url=" + Postgres.shared().newDatabase());
            }
            if (args[0].equals("cluster")) {
                cluster(folder, wms);
                return;
            }
            try (SortieProcess sortie = new SortieProcess(
                    folder, SortieProcess.freePort(), List.of(), Map.of(), settings.toArray(String[]::new))) {
                Client api = sortie.awaitReady().client();
                if (args[0].equals("calls")) {
                    calls(api, wms, count, padding);
                } else {
                    schedules(api, count, padding);
                }
                System.out.println(sortie.log()
                        .lines()
                        .filter(line -> line.contains("WARN") || line.contains("ERROR"))
                        .limit(5)
                        .toList());
            }
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    /** The missions sleep until one moment, and then all call. The service answers each after 50 ms. */
    private static void calls(Client api, RecordingServer wms, int count, String padding) throws Exception {
        byte[] reply = ("{\"slot\": \"A-7" + padding + "\"}").getBytes(UTF_8);
        wms.on("/pallets", (request, exchange) -> {
            TimeUnit.MILLISECONDS.sleep(50);
            RecordingServer.reply(exchange, 200, "application/json", reply);
        });
        String tree = Client.tree("<Sequence><Sleep msec='{wait}'/>" + CALL + "</Sequence>");
        for (int round = 1; round <= ROUNDS; round++) {
            long moment = System.currentTimeMillis() + 1000 + count * 20L;
            Map<String, String> labels = Map.of("round", "r" + round);
            Callable<JsonNode> submit = () -> api.json(
                            "POST",
                            "/missions",
                            Map.of(
                                    "tree",
                                    tree,
                                    "labels",
                                    labels,
                                    "blackboard",
                                    Map.of("wait", Math.max(0, moment - System.currentTimeMillis()))))
                    .expect(201);
            ExecutorService clients = Executors.newFixedThreadPool(16);
            for (Future<JsonNode> made : clients.invokeAll(Collections.nCopies(count, submit))) {
                made.get();
            }
            clients.shutdown();
            long early = moment - System.currentTimeMillis();
            int all = round * count;
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(500))
                    .until(() -> api.metric("sortie_missions{state=\"SUCCEEDED\"}")
                                    + api.metric("sortie_missions{state=\"FAILED\"}")
                            == all);
            List<JsonNode> missions = missions(api, "label=round:r" + round);
            System.out.printf(
                    "Round %d, submitted %d ms ahead: %s; ended after %s%n",
                    round,
                    early,
                    missions.stream()
                            .collect(Collectors.groupingBy(
                                    mission -> mission.at("/error/message").asString("succeeded"),
                                    Collectors.counting())),
                    spread(missions.stream().mapToLong(mission -> millis(mission, "endedAt") - moment)));
        }
        System.out.printf(
                "%d requests with %d keys%n",
                wms.requests().size(), keys(wms).distinct().count());
    }

    /** All have the same times. */
    private static void schedules(Client api, int count, String padding) {
        Map<String, Object> mission =
                Map.of("tree", Client.tree("<AlwaysSuccess/>"), "blackboard", Map.of("note", padding));
        long began = System.nanoTime();
        putAll(api, count, "*/" + PERIOD_SECONDS + " * * * * *", mission);
        System.out.printf("PUT: %.1f ms each, one after another%n", (System.nanoTime() - began) / 1e6 / count);
        long period = PERIOD_SECONDS * 1000L;
        long first = (System.currentTimeMillis() / period + 1) * period;
        for (int round = 0; round < ROUNDS; round++) {
            long time = first + round * period;
            await().atMost(PATIENCE).until(() -> System.currentTimeMillis() > time + period * 3 / 4);
            List<JsonNode> made = missions(api, "createdAfter=" + Instant.ofEpochMilli(time - 1));
            System.out.printf(
                    "%d missions, made after %s%n",
                    made.size(), spread(made.stream().mapToLong(one -> millis(one, "createdAt") - time)));
        }
        began = System.nanoTime();
        JsonNode page = api.get("/schedules").expect(200);
        System.out.printf(
                "GET /schedules: %.0f ms; %d times skipped%n",
                (System.nanoTime() - began) / 1e6,
                page.get("items")
                        .valueStream()
                        .mapToLong(item -> item.get("skipped").asLong())
                        .sum());
    }

    /** Each kill comes just after a time, while its missions are being submitted. */
    private static void cluster(Path folder, RecordingServer wms) throws IOException {
        int count = 60;
        long period = PERIOD_SECONDS * 1000L;
        List<String> options = new ArrayList<>(SortieProcess.QUICK_START);
        options.add("-Dsortie.services.wms.url=" + wms.url());
        try (Replicas replicas = new Replicas(folder, options)) {
            replicas.all().forEach(Replicas.Replica::start);
            Replicas.awaitSharing(replicas.all());
            putAll(
                    replicas.get(0).client(),
                    count,
                    "*/" + PERIOD_SECONDS + " * * * * *",
                    Map.of("tree", Client.tree(CALL)));
            long first = (System.currentTimeMillis() / period + 2) * period;
            long killAfter = 0;
            for (Replicas.Replica replica : replicas.all()) {
                long moment = Math.max(first, (System.currentTimeMillis() / period + 1) * period) + (killAfter += 120);
                await().atMost(PATIENCE)
                        .pollInterval(Duration.ofMillis(5))
                        .until(() -> System.currentTimeMillis() >= moment);
                replica.process().kill();
                Replicas.awaitSharing(replicas.without(replica));
                replica.start();
                Replicas.awaitSharing(replicas.all());
            }
            Client api = replicas.get(1).client();
            await().atMost(PATIENCE).until(() -> System.currentTimeMillis() % period / 1000 == PERIOD_SECONDS / 2);
            putAll(api, count, "0 0 29 2 *", Map.of("tree", Client.tree(CALL)));
            List<JsonNode> missions = missions(api, "");
            Map<String, Integer> outcomes = new TreeMap<>();
            List<String> named = new ArrayList<>();
            for (int number = 0; number < count; number++) {
                List<JsonNode> runs = api.get("/schedules/s" + number)
                        .expect(200)
                        .get("runs")
                        .valueStream()
                        .toList();
                for (int i = 0; i < runs.size(); i++) {
                    JsonNode run = runs.get(i);
                    outcomes.merge(
                            run.path("skipped").asString("fired"),
                            run.get("times").asInt(),
                            Integer::sum);
                    Optional.ofNullable(run.get("mission")).ifPresent(id -> named.add(id.asString()));
                    assertThat(i == 0 || millis(runs.get(i - 1), "time") - millis(run, "time") == period)
                            .as("%s", runs)
                            .isTrue();
                }
            }
            assertThat(missions.stream().map(mission -> mission.get("id").asString()))
                    .containsExactlyInAnyOrderElementsOf(named);
            assertThat(keys(wms)).doesNotHaveDuplicates();
            System.out.printf(
                    "Times: %s. Missions: %s, made after %s. %d calls%n",
                    outcomes,
                    missions.stream()
                            .collect(Collectors.groupingBy(
                                    mission -> mission.at("/error/message")
                                            .asString(mission.get("state").asString()),
                                    Collectors.counting())),
                    spread(missions.stream().mapToLong(mission -> millis(mission, "createdAt") % period)),
                    wms.requests().size());
        }
    }

    private static void putAll(Client api, int count, String cron, Map<String, Object> mission) {
        for (int number = 0; number < count; number++) {
            Client.Reply reply = api.json("PUT", "/schedules/s" + number, Map.of("cron", cron, "mission", mission));
            assertThat(reply.status()).as(reply.text()).isIn(200, 201);
        }
    }

    private static List<JsonNode> missions(Client api, String filter) {
        List<JsonNode> all = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = api.get("/missions?limit=1000&cursor=" + cursor + "&" + filter)
                    .expect(200);
            page.get("items").forEach(all::add);
            cursor = page.get("next").isNull() ? null : page.get("next").asString();
        }
        return all;
    }

    private static Stream<String> keys(RecordingServer wms) {
        return wms.requests().stream().map(request -> request.headers().getFirst("Idempotency-Key"));
    }

    private static long millis(JsonNode node, String field) {
        return Instant.parse(node.get(field).asString()).toEpochMilli();
    }

    private static String spread(LongStream millis) {
        long[] sorted = millis.sorted().toArray();
        return "%d ms (median), %d ms at most".formatted(sorted[sorted.length / 2], sorted[sorted.length - 1]);
    }
}
