package dev.sortie.bench;

import dev.sortie.history.RecordUpkeep;
import dev.sortie.mission.NoisyPatrol;
import dev.sortie.store.Change;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionStore;
import dev.sortie.store.OpenStore;
import dev.sortie.testing.Client;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.SortieProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Stores a {@link NoisyPatrol} of many hours that ends in a failure, and asks the packaged jar for its last minute.
 * Arguments: a folder, the hours, {@code sqlite} or {@code postgres}, and {@code xy} or {@code xytheta}. On SQLite, zero
 * hours ask again about what an earlier run left in the folder.
 */
public final class RecordBenchmark {
    private static final Duration BETWEEN_COMMITS = Duration.ofSeconds(30);

    private RecordBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        int hours = Integer.parseInt(arguments[1]);
        String url = arguments[2].equals("postgres") ? Postgres.shared().newDatabase() : "";
        if (hours > 0) {
            try (OpenStore open = url.isEmpty() ? OpenStore.sqlite(folder.resolve("data")) : OpenStore.postgres(url)) {
                fill(open, !url.isEmpty(), hours, new NoisyPatrol(arguments[3].equals("xytheta")));
            }
        }
        try (SortieProcess service = new SortieProcess(
                        folder,
                        SortieProcess.freePort(),
                        List.of("-Xmx384m"),
                        Map.of(),
                        "--spring.datasource.url=" + url)
                .awaitReady()) {
            ask(service.client());
        }
        System.exit(0);
    }

    private static void fill(OpenStore open, boolean postgres, int hours, NoisyPatrol patrol) {
        MissionStore store = open.store();
        Lease lease = store.acquire(0, patrol.wallMillis());
        RecordUpkeep upkeep = new RecordUpkeep(store.records(), new RecordUpkeep.Caps(1L << 30, 4L << 30));
        List<Change> changes = new ArrayList<>();
        Runnable commit = () -> {
            store.commit(List.of(new MissionStore.Group(lease, List.copyOf(changes))), patrol.wallMillis());
            changes.clear();
            upkeep.run(patrol.wallMillis());
            patrol.forget();
        };
        patrol.tap(changes::add);
        patrol.submit();
        long afterAnHour = 0;
        for (int hour = 1; hour <= hours; hour++) {
            for (long step = Duration.ofHours(1).dividedBy(BETWEEN_COMMITS); step > 0; step--) {
                patrol.run(BETWEEN_COMMITS);
                commit.run();
                if (postgres && step % 10 == 0) {
                    // Autovacuum goes by the real clock.
                    open.execute("vacuum history");
                }
            }
            afterAnHour = hour == 1 ? diskBytes(open, postgres) : afterAnHour;
        }
        patrol.fail();
        commit.run();
        System.out.printf(
                "%d hours: %.3f MB an hour as the cap counts, and the database grew by %.3f MB in each hour after the first%n",
                hours,
                store.records().totalBytes() / 1e6 / hours,
                (diskBytes(open, postgres) - afterAnHour) / 1e6 / (hours - 1));
    }

    private static long diskBytes(OpenStore open, boolean postgres) {
        return open.number(
                postgres
                        ? "select pg_total_relation_size('history') + pg_total_relation_size('segments')"
                        : "select page_count * page_size from pragma_page_count, pragma_page_size");
    }

    private static void ask(Client api) {
        JsonNode mission = api.get("/missions").expect(200).at("/items/0");
        String path = "/missions/" + mission.get("id").asString();
        Instant end = Instant.parse(mission.get("endedAt").asString());
        String from = "?from=" + end.minusSeconds(60);
        for (int round = 0; round < 3; round++) {
            long began = System.nanoTime();
            List<String> lines = api.get(path + "/log" + from).text().lines().toList();
            long logged = System.nanoTime();
            String report = api.post(path + "/replay" + from).text();
            System.out.printf(
                    "log of the last minute: %d lines in %d ms, the last %s%nreplay in %d ms: %s%n",
                    lines.size(),
                    (logged - began) / 1_000_000,
                    lines.get(lines.size() - 1),
                    (System.nanoTime() - logged) / 1_000_000,
                    report);
        }
        System.out.println(api.get(path + "/record").text());
    }
}
