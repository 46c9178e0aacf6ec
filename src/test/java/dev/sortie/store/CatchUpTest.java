package dev.sortie.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Events;
import dev.sortie.testing.Service;
import dev.sortie.testing.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Runs the backend of docs/search.md, which is away while its events expire, and again while the store is restored. */
class CatchUpTest {
    private static final String GATED =
            Client.tree("<Precondition if='go' else='RUNNING'><AlwaysSuccess/></Precondition>");

    @TempDir
    Path folder;

    @Test
    void theDocumentedLoopHearsOfEveryEndingOnce() throws Exception {
        Tool.require("python3");
        Path copy = Files.createDirectory(folder.resolve("copy"));
        String endsTwice;
        String afterTheCopy;
        try (Service service = new Service()) {
            Client api = service.client();
            String early = end(api, submit(api));
            String storedLate = submit(api);
            String removed = submit(api);
            assertThat(follow(api, () -> {})).containsExactly("first start", ended(early));

            end(api, removed);
            end(api, storedLate);
            Database database = service.context().getBean(Database.class);
            String unseen = end(api, submit(api));
            database.write(sql -> {
                // One has passed its retention. The other ended by a clock that was a day behind.
                sql.update("update missions set ended_at = 0 where id = ?", removed);
                return sql.update("update outcomes set ended_at = ended_at - 86400000 where id = ?", storedLate);
            });
            service.context()
                    .getBean(Retention.class)
                    .sweep(System.currentTimeMillis() + Duration.ofHours(25).toMillis());
            endsTwice = submit(api);
            database.read()
                    .update("vacuum into ?", copy.resolve(SqliteDatabase.FILE).toString());
            afterTheCopy = submit(api);
            assertThat(follow(api, () -> end(api, endsTwice)))
                    .containsExactly("gap", ended(unseen), ended(storedLate), "lost " + removed, ended(endsTwice));
        }
        try (Service restored = new Service(copy)) {
            Client api = restored.client();
            String unseen = end(api, submit(api));
            assertThat(follow(api, () -> end(api, endsTwice)))
                    .containsExactly("gap", ended(unseen), "lost " + afterTheCopy, ended(endsTwice));
            String next = end(api, submit(api));
            assertThat(follow(api, () -> {})).containsExactly(ended(next));
        }
    }

    /** What the backend prints until it has caught up, and has then had the events of {@code meanwhile}. */
    private List<String> follow(Client api, Runnable meanwhile) throws IOException, InterruptedException {
        String source =
                StringUtils.substringBetween(Files.readString(Path.of("docs", "search.md")), "```python", "```");
        assertThat(source).contains("limit=1000");
        Path state = folder.resolve("backend.db");
        Path output = folder.resolve("output");
        Process backend = new ProcessBuilder(
                        "python3", "-c", source.replace("limit=1000", "limit=2"), api.base(), state.toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            awaitLatestEvent(api, state);
            meanwhile.run();
            awaitLatestEvent(api, state);
        } finally {
            backend.destroyForcibly().waitFor();
        }
        return Files.readAllLines(output);
    }

    private static void awaitLatestEvent(Client api, Path state) {
        Sql backend = new Sql(new DriverManagerDataSource("jdbc:sqlite:" + state));
        await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(() -> {
            try (Events events = api.events("/events")) {
                return backend.number("select event_id from position")
                        == events.next().id();
            }
        });
    }

    private static String submit(Client api) {
        return api.json("POST", "/missions", Map.of("tree", GATED, "blackboard", Map.of("go", false)))
                .expect(201)
                .get("id")
                .asString();
    }

    private static String end(Client api, String id) {
        api.json("PATCH", "/missions/" + id + "/blackboard", Map.of("go", true)).expect(200);
        api.awaitState(id, "SUCCEEDED");
        return id;
    }

    private static String ended(String id) {
        return "ended " + id + " SUCCEEDED";
    }
}
