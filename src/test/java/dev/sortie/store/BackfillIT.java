package dev.sortie.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.archive.OutcomeTally;
import dev.sortie.model.OutcomeGroup;
import dev.sortie.testing.OldMissions;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.SortieProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The missions of release 0.1.0 become searchable, also if the first start of a later one is killed. */
class BackfillIT {
    private static final int COUNT = 13_000;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itGoesOnAfterAKill(boolean postgres, @TempDir Path folder) throws Exception {
        Path data = Files.createDirectory(folder.resolve("data"));
        String url = postgres ? Postgres.shared().newDatabase() : "jdbc:sqlite:" + data.resolve(SqliteDatabase.FILE);
        Instant now = Instant.now();
        OldMissions.write(url, COUNT, now, false);
        Sql outside = new Sql(new DriverManagerDataSource(url));
        try (SortieProcess sortie = new SortieProcess(
                folder,
                SortieProcess.freePort(),
                SortieProcess.QUICK_START,
                Map.of(),
                "--spring.datasource.url=" + (postgres ? url : ""))) {
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> sortie.log().contains("searchable"));
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> outside.number("select count(*) from outcomes") > 0);
        }
        assertThat(outside.number("select count(*) from outcomes"))
                .as("killed halfway")
                .isLessThan(COUNT);

        try (Database database = postgres ? Rows.postgres(url, false) : SqliteDatabase.open(data)) {
            MissionIndex.backfill(database);
            MissionSearch search = new MissionSearch(database);
            assertThat(search.summaries(filter("ORDER 12999 ", null, null), null, 9))
                    .hasSize(1);
            assertThat(search.summaries(filter(null, "job-3", null), null, COUNT))
                    .hasSize(COUNT / 20);
            assertThat(search.summaries(filter(null, null, OldMissions.createdAt(10, COUNT, now)), null, COUNT))
                    .hasSize(10);
            List<OutcomeGroup> trees = search.tally(
                            filter(null, null, null), MissionSearch.Grouping.TREE, new OutcomeTally())
                    .groups();
            assertThat(trees).hasSize(20).allMatch(tree -> tree.succeeded() == 600 && tree.failed() == 50);
        }
    }

    private static MissionFilter filter(String name, String tree, Instant createdBefore) {
        return new MissionFilter(Set.of(), null, name, List.of(), tree, Set.of(), null, createdBefore, null, null);
    }
}
