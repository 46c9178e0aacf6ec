package dev.sortie.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.SortieProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Measures the packaged jar over HTTP: durable submissions a second, recovery after kill -9, and listing among many
 * finished missions. Arguments: {@code [sqlite|postgres] [seconds of submissions] [running missions] [finished missions]}.
 */
public final class StoreBenchmark {
    private static final int CLIENTS = 64;
    private static final List<String> JVM = List.of("-XX:+UseG1GC", "-Xmx2g");
    private static final String BRIEF =
            Client.tree("<Sequence><Script code=\"n := 1\"/><Sleep msec=\"100\"/></Sequence>");
    private static final String ENDLESS =
            Client.tree("<Sequence><Script code=\"n := 1\"/><Sleep msec=\"86400000\"/></Sequence>");

    private record Phase(String name, Duration length) {}

    private final Path folder = Files.createTempDirectory("sortie-bench");
    private final String url;
    private final String[] settings;

    private StoreBenchmark(boolean postgres) throws IOException {
        url = postgres ? Postgres.shared().newDatabase() : "jdbc:sqlite:" + folder.resolve("data/sortie.db");
        settings = postgres ? new String[] {"--spring.datasource.url=" + url} : new String[0];
    }

    public static void main(String[] args) throws Exception {
        List<String> given = new ArrayList<>(List.of("sqlite", "20", "10000", "1000000"));
        IntStream.range(0, args.length).forEach(i -> given.set(i, args[i]));
        System.setProperty("http.maxConnections", String.valueOf(CLIENTS));
        StoreBenchmark benchmark = new StoreBenchmark(given.get(0).equals("postgres"));
        try {
            benchmark.submitAndKill(Duration.ofSeconds(Long.parseLong(given.get(1))), Integer.parseInt(given.get(2)));
            benchmark.addFinished(Integer.parseInt(given.get(3)));
            benchmark.recoverAndList(Integer.parseInt(given.get(2)));
        } finally {
            FileUtils.deleteQuietly(benchmark.folder.toFile());
        }
        System.exit(0);
    }

    private SortieProcess start() {
        return new SortieProcess(folder, SortieProcess.freePort(), JVM, Map.of(), settings).awaitReady();
    }

    private void submitAndKill(Duration length, int running) {
        try (SortieProcess sortie = start()) {
            URI missions = URI.create(sortie.client().base() + "/missions");
            for (Phase phase : List.of(
                    new Phase("first ten seconds", Duration.ofSeconds(10)),
                    new Phase("warm-up", Duration.ofMinutes(1)),
                    new Phase("warm", length))) {
                Duration cpu = sortie.process().info().totalCpuDuration().orElseThrow();
                long began = System.nanoTime();
                List<Long> nanos = submit(
                        missions,
                        BRIEF,
                        () -> System.nanoTime() - began < phase.length().toNanos());
                double seconds = (System.nanoTime() - began) / 1e9;
                cpu = sortie.process().info().totalCpuDuration().orElseThrow().minus(cpu);
                System.out.printf(
                        Locale.ROOT,
                        "Submissions (%s): %.0f a second from %d clients, %s, %.0f us of the service's CPU each%n",
                        phase.name(),
                        nanos.size() / seconds,
                        CLIENTS,
                        percentiles(nanos),
                        cpu.toNanos() / 1e3 / nanos.size());
            }
            AtomicInteger left = new AtomicInteger(running);
            assertThat(submit(missions, ENDLESS, () -> left.getAndDecrement() > 0))
                    .hasSize(running);
            await().until(() -> sortie.client().metric("sortie_missions{state=\"RUNNING\"}") == running);
        }
    }

    /** How long each submission took that was answered with 201. */
    private static List<Long> submit(URI missions, String tree, BooleanSupplier more) {
        Queue<Long> nanos = new ConcurrentLinkedQueue<>();
        Runnable client = () -> {
            while (more.getAsBoolean()) {
                long asked = System.nanoTime();
                if (post(missions, tree) == 201) {
                    nanos.add(System.nanoTime() - asked);
                }
            }
        };
        CompletableFuture.allOf(Stream.generate(
                                () -> CompletableFuture.runAsync(client, task -> new Thread(task).start()))
                        .limit(CLIENTS)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        return List.copyOf(nanos);
    }

    /** The JDK's oldest client takes the least of the processors that it shares with the service. */
    private static int post(URI missions, String tree) {
        try {
            HttpURLConnection call = (HttpURLConnection) missions.toURL().openConnection();
            call.setDoOutput(true);
            call.setRequestProperty("Content-Type", "application/xml");
            call.setRequestProperty("Idempotency-Key", UUID.randomUUID().toString());
            call.getOutputStream().write(tree.getBytes(UTF_8));
            try (InputStream body = call.getResponseCode() == 201 ? call.getInputStream() : call.getErrorStream()) {
                body.transferTo(OutputStream.nullOutputStream());
            }
            return call.getResponseCode();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Copies a finished mission. The oldest tenth failed on a robot that has been idle since: the hard case for an index. */
    private void addFinished(int count) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate("""
                    with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < %1$d)
                    insert into missions (id, shard, robot, state, ended_at, recipe, summary, checkpoint)
                    select '00000000-0000-7000-8000-' || (100000000000 + n), n %% 64,
                      case when n < %2$d then 'idle' else 'amr-' || (n %% 5) end,
                      case when n < %2$d then 'FAILED' else 'SUCCEEDED' end, ended_at, recipe, summary, checkpoint
                    from numbers, (select * from missions where ended_at is not null limit 1) as sample
                    """.formatted(count, count / 10));
            statement.executeUpdate("analyze missions");
        }
    }

    private void recoverAndList(int running) {
        long began = System.nanoTime();
        try (SortieProcess sortie = start()) {
            double seconds = (System.nanoTime() - began) / 1e9;
            Client api = sortie.client();
            assertThat(api.metric("sortie_missions{state=\"RUNNING\"}")).isEqualTo(running);
            System.out.printf(
                    Locale.ROOT,
                    "Recovery: ready with %d running missions %.1f s after the process began%n",
                    running,
                    seconds);
            for (String filter : List.of(
                    "",
                    "state=RUNNING",
                    "state=FAILED",
                    "state=PAUSED",
                    "robot=idle",
                    "robot=amr-1&state=FAILED",
                    "robot=idle&state=SUCCEEDED")) {
                List<Long> nanos = new ArrayList<>();
                for (int i = 0; i < 100; i++) {
                    long asked = System.nanoTime();
                    api.get("/missions?" + filter).expect(200);
                    nanos.add(System.nanoTime() - asked);
                }
                System.out.printf(Locale.ROOT, "GET /missions?%s: %s%n", filter, percentiles(nanos));
            }
        }
    }

    static String percentiles(List<Long> nanos) {
        List<Long> sorted = nanos.stream().sorted().toList();
        return String.format(
                Locale.ROOT,
                "p50 %.1f ms, p99 %.1f ms",
                sorted.get(sorted.size() / 2) / 1e6,
                sorted.get((sorted.size() - 1) * 99 / 100) / 1e6);
    }
}
