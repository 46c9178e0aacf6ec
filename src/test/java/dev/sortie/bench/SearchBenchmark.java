package dev.sortie.bench;

import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.OldMissions;
import dev.sortie.testing.SortieProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Measures searches and statistics among a month's million missions, on the packaged jar over HTTP. Arguments:
 * {@code fill|measure FOLDER [JDBC URL of an empty PostgreSQL database]}. Filling also times the migration from 0.1.0.
 */
public final class SearchBenchmark {
    private static final int MISSIONS = 1_000_000;
    private static final List<String> JVM = List.of("-XX:+UseG1GC", "-Xmx1g");
    private static final String BUSY =
            Client.tree("<KeepRunningUntilFailure><Script code='n += 1'/></KeepRunningUntilFailure>");
    private static final Duration PHASE = Duration.ofSeconds(5);

    private SearchBenchmark() {}

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[1]).toAbsolutePath();
        String postgres = args.length > 2 ? args[2] : "";
        boolean fill = args[0].equals("fill");
        if (fill) {
            Path data = Files.createDirectories(folder.resolve("data"));
            OldMissions.write(
                    postgres.isEmpty() ? "jdbc:sqlite:" + data.resolve("sortie.db") : postgres,
                    MISSIONS,
                    Instant.now(),
                    true);
        }
        long began = System.nanoTime();
        try (SortieProcess sortie = new SortieProcess(
                folder, SortieProcess.freePort(), JVM, Map.of(), "--spring.datasource.url=" + postgres)) {
            await().atMost(Duration.ofHours(1))
                    .until(() -> sortie.log().contains("Started ")
                            || !sortie.process().isAlive());
            sortie.awaitReady();
            System.out.printf(Locale.ROOT, "Ready after %.0f s%n", (System.nanoTime() - began) / 1e9);
            if (!fill) {
                measure(sortie);
            }
        }
        System.exit(0);
    }

    private static void measure(SortieProcess sortie) {
        Client api = sortie.client();
        Instant now = Instant.parse(api.get("/missions?tree=job-19&limit=1")
                .expect(200)
                .at("/items/0/createdAt")
                .asString());
        Instant week = now.minus(Duration.ofDays(7));
        Instant hour = now.minus(Duration.ofHours(1));
        String lastPage = api.get("/missions?limit=1&createdBefore=" + week)
                .expect(200)
                .at("/items/0/id")
                .asString();
        List<String> pages = List.of(
                "label=order:A-1042",
                "label=site:s3",
                "label=site:s2&label=order:A-1042",
                "tree=job-7",
                "tree=job-7&state=FAILED",
                "waitingFor=operator",
                "createdAfter=" + week,
                "createdBefore=" + week,
                "createdAfter=" + week.minusSeconds(60) + "&createdBefore=" + week,
                "endedAfter=" + hour,
                "endedAfter=" + week,
                "endedAfter=" + week + "&cursor=" + lastPage);
        IntStream.range(0, 40)
                .forEach(round ->
                        pages.forEach(page -> api.get("/missions?" + page).expect(200)));
        pages.forEach(page -> time(api, "/missions?" + page, 30));
        List.of(
                        "name=WARD+7",
                        "name=order+1042+",
                        "name=nowhere",
                        "name=nowhere&state=SUCCEEDED",
                        "tree=job-7&label=site:s0")
                .forEach(page -> time(api, "/missions?" + page, 3));
        List.of(
                        "tree&endedAfter=" + week,
                        "tree&createdAfter=" + week,
                        "robot&endedAfter=" + week,
                        "failedNode&endedAfter=" + week,
                        "robot&tree=job-7&endedAfter=" + week,
                        "tree")
                .forEach(query -> time(api, "/stats?groupBy=" + query, 3));

        IntStream.range(0, 200)
                .forEach(i -> api.json(
                                "POST",
                                "/missions",
                                Map.of("tree", BUSY, "blackboard", Map.of("n", 0), "labels", Map.of("load", "on")))
                        .expect(201));
        submitForAWhile(api);
        for (boolean searching : List.of(false, true)) {
            AtomicBoolean more = new AtomicBoolean(searching);
            List<CompletableFuture<Void>> clients = Stream.of(
                            "/stats", "/missions?name=nowhere", "/stats?groupBy=robot")
                    .map(path -> CompletableFuture.runAsync(
                            () -> {
                                while (more.get()) {
                                    api.get(path).expect(200);
                                }
                            },
                            task -> new Thread(task).start()))
                    .toList();
            Samples before = Samples.of(sortie);
            String submissions = submitForAWhile(api);
            Samples after = Samples.of(sortie);
            more.set(false);
            clients.forEach(CompletableFuture::join);
            System.out.printf(
                    Locale.ROOT,
                    "%s: a submission takes %s, and a commit %.2f ms on average%n",
                    searching ? "While three clients scan all missions" : "Without searches",
                    submissions,
                    1000
                            * after.since(before, "sortie_store_commit_seconds_sum")
                            / after.since(before, "sortie_store_commit_seconds_count"));
            after.printSince(before);
        }
        api.json(
                        "POST",
                        "/missions/batch",
                        Map.of("filter", Map.of("label", "load:on", "state", "RUNNING"), "command", "cancel"))
                .expect(200);
    }

    private static String submitForAWhile(Client api) {
        List<Long> nanos = new ArrayList<>();
        for (long end = System.nanoTime() + PHASE.toNanos(); System.nanoTime() < end; ) {
            long asked = System.nanoTime();
            api.submit(Client.tree("<AlwaysSuccess/>"), "");
            nanos.add(System.nanoTime() - asked);
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        return StoreBenchmark.percentiles(nanos);
    }

    private static void time(Client api, String path, int times) {
        JsonNode items = api.get(path).expect(200).get("items");
        List<Long> nanos = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            long asked = System.nanoTime();
            Client.Reply reply = api.get(path);
            nanos.add(System.nanoTime() - asked);
            reply.expect(200);
        }
        System.out.printf("%s: %d items, %s%n", path, items.size(), StoreBenchmark.percentiles(nanos));
    }
}
