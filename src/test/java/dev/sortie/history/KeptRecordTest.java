package dev.sortie.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.robot.RobotSpec;
import dev.sortie.store.MissionStore;
import dev.sortie.store.RecordStore;
import dev.sortie.testing.Client;
import dev.sortie.testing.OldStore;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Records through the API, in a service with the smallest caps on a store that 0.1.0 wrote. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KeptRecordTest {
    private static final String OLD_RUNNING = "01a2d0d3-1c2a-7000-be19-8904b1f51c00";
    private static final String OLD_PAUSED = "01a2d0d3-1fd9-7000-9794-9b08d6cd0a06";
    private static final String OLD_FAILED = "01a2d0d3-23b5-7000-bbb3-bb0b22be942d";

    private static Service service;
    private static Client api;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException, SQLException {
        try (Connection database = OldStore.write(data, RobotSpec.of("kept", "sim", null));
                Statement statement = database.createStatement()) {
            // As if 0.1.0 had cut the paused mission's record at its limit.
            statement.executeUpdate(
                    "update missions set checkpoint = json_set(checkpoint, '$.progress.history.truncated', json('true'))"
                            + " where id = '" + OLD_PAUSED + "'");
            statement.executeUpdate("update history set entries = json_insert(entries, '$.entries[#]',"
                    + " json_object('entry', 'truncated', 'at', 0, 'reason', 'it reached the limit of 64 MiB'))"
                    + " where mission = '" + OLD_PAUSED + "' and part = 1");
            // As if the running mission had been recorded for long, so that its next checkpoint begins a segment.
            statement.executeUpdate(
                    "update missions set checkpoint = json_set(checkpoint, '$.progress.history.weight', 60000000)"
                            + " where id = '" + OLD_RUNNING + "'");
        }
        service = new Service(
                data,
                "--sortie.retention.missions=36500d",
                "--sortie.records.max-size=1MB",
                "--sortie.records.max-total-size=3MB");
        api = service.client();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void aMissionOfTheFirstReleaseGoesOnWritingItsRecordAndItReplaysWhole() {
        String path = "/missions/" + OLD_RUNNING;
        RecordStore records = service.context().getBean(MissionStore.class).records();
        api.json("PATCH", path + "/blackboard", Map.of("note", "after the upgrade"))
                .expect(200);
        await().until(() -> records.fromPart(OLD_RUNNING, 0) != null
                && records.uncompacted(1).isEmpty());
        api.json("POST", path + "/answer", Map.of("answer", "no", "question", OLD_RUNNING + "-2"))
                .expect(200);
        api.awaitState(OLD_RUNNING, "SUCCEEDED");

        assertThat(records.blocks(OLD_RUNNING, 0, 2))
                .extracting(RecordStore.Block::isJson)
                .containsExactly(true, false);
        JsonNode report = api.post(path + "/replay").expect(200);
        assertThat(report.get("matches").asBoolean()).isTrue();
        assertThat(report.get("ticks")).isEqualTo(api.mission(OLD_RUNNING).get("ticks"));
        assertThat(api.get(path + "/log").text()).contains("after the upgrade").doesNotContain("\"lost\"");
        assertThat(api.get(path + "/record").expect(200).get("complete").asBoolean())
                .isTrue();
    }

    @Test
    void aRecordThatTheFirstReleaseCutGoesOnAfterTheGap() {
        String path = "/missions/" + OLD_PAUSED;
        api.json("PATCH", path + "/blackboard", Map.of("first", 1)).expect(200);
        api.post(path + "/cancel").expect(200);
        api.awaitState(OLD_PAUSED, "CANCELED");

        assertThat(api.get(path + "/log").text()).containsSubsequence("\"lost\"", "64 MiB", "\"first\"", "CANCELED");
        assertThat(api.post(path + "/replay").expect(200).get("matches").asBoolean())
                .isTrue();
    }

    @Test
    void pastItsCapARecordSaysWhatItLostAndCanBeReadFromAnyTime() {
        String id = api.submit(Client.tree("<AskOperator question='Go on?' options='yes'/>"), "");
        String path = "/missions/" + id;
        Random random = new Random(1);
        for (int write = 0; write < 12; write++) {
            byte[] noise = new byte[150_000];
            random.nextBytes(noise);
            api.json(
                            "PATCH",
                            path + "/blackboard",
                            Map.of("scan", Base64.getEncoder().encodeToString(noise), "n", write))
                    .expect(200);
        }
        JsonNode kept =
                api.awaitAt(path + "/record", record -> record.get("bytes").asLong() <= 1 << 20);

        assertThat(kept.get("complete").asBoolean()).isFalse();
        await().until(() -> api.metric("sortie_records_bytes") > 200_000);
        assertThat(api.get(path + "/log").text().lines().toList().get(1)).contains("\"lost\"", "was removed");
        assertThat(api.post(path + "/replay").expect(200).get("lost").asString())
                .contains("was removed");
        String from = "?from=" + kept.get("from").asString();
        assertThat(api.get(path + "/log" + from).text().contains("\"lost\"")).isFalse();
        JsonNode report = api.post(path + "/replay" + from).expect(200);
        assertThat(report.get("matches").asBoolean()).isTrue();
        assertThat(report.has("lost")).isFalse();
        assertThat(api.get(path + "/log?from=yesterday").status()).isEqualTo(400);
        api.post(path + "/cancel").expect(200);
    }

    @Test
    @Order(Integer.MAX_VALUE) // It removes the records of the other tests too.
    void theCapOnAllSparesTheFirstReleasesRecordsAndOneThatWasRemovedSaysSo() {
        String id = api.submit(Client.tree("<AlwaysFailure/>"), "");
        String path = "/missions/" + id;
        api.awaitState(id, "FAILED");
        RecordStore records = service.context().getBean(MissionStore.class).records();
        await().pollInterval(Duration.ofMillis(1))
                .until(() -> !records.removeOldestOfAll(Long.MAX_VALUE, Long.MAX_VALUE));

        assertThat(api.post("/missions/" + OLD_FAILED + "/replay")
                        .expect(200)
                        .get("matches")
                        .asBoolean())
                .isTrue();
        assertThat(api.get(path + "/record").expect(200).get("from").isNull()).isTrue();
        assertThat(api.get(path + "/log").text()).contains("Nothing of the record is kept");
        assertThat(api.post(path + "/replay").expect(200).get("matches").isNull())
                .isTrue();
        assertThat(api.json("POST", path + "/retry", Map.of("from", "start")).detail())
                .contains("Submit the mission anew");
    }
}
