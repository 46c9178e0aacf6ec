package dev.sortie.store;

import static dev.sortie.store.MissionStore.Outcome.COMMITTED;
import static dev.sortie.store.MissionStore.Outcome.FENCED;
import static dev.sortie.store.Rows.NOW;
import static dev.sortie.store.Rows.event;
import static dev.sortie.store.Rows.group;
import static dev.sortie.store.Rows.live;
import static dev.sortie.store.Rows.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.store.MissionStore.Group;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.Relay;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;

class PostgresFaultsTest {
    private static final Duration SOON = Duration.ofSeconds(20);

    private final String url = Postgres.shared().newDatabase();

    @Test
    void recoversAndLocksAgainAfterARestart() {
        try (Postgres server = new Postgres();
                Database database = Rows.postgres(server.newDatabase(), false)) {
            MissionStore store = new SqlMissionStore(database);
            List<Group> groups = List.of(group(store.acquire(0, NOW), submit(live("a", null, "QUEUED"))));

            server.stop();
            assertThatThrownBy(() -> store.commit(groups, NOW)).isInstanceOf(DataAccessException.class);
            await().until(() -> !database.locked());
            server.start();

            await().atMost(SOON)
                    .ignoreExceptions()
                    .until(() -> store.commit(groups, NOW).equals(List.of(COMMITTED)));
            await().until(database::locked);
            assertThat(store.liveMissions(0)).hasSize(1);
        }
    }

    @Test
    void aProcessFrozenInsideABatchKeepsNeitherItsLocksNorItsSuccessorOut() throws IOException {
        try (Relay relay = new Relay(Postgres.shared().port());
                Database frozen = Rows.postgres(url.replaceFirst(":\\d+/", ":" + relay.port() + "/"), false)) {
            MissionStore old = new SqlMissionStore(frozen);
            Lease lease = old.acquire(0, NOW);
            List<Change> changes = new ArrayList<>();
            IntStream.range(0, 100).forEach(i -> changes.add(submit(live("m" + i, "r".repeat(1000), "QUEUED"))));
            List<Group> groups = List.of(new Group(lease, changes));
            relay.freezeAfter(40_000);
            CompletableFuture<?> hung = CompletableFuture.supplyAsync(() -> old.commit(groups, NOW));
            await().until(relay::frozen);

            try (Database successor = Rows.postgres(url, false)) {
                MissionStore store = new SqlMissionStore(successor);
                assertThat(store.acquire(0, NOW).epoch()).isGreaterThan(lease.epoch());
                assertThat(hung).failsWithin(SOON).withThrowableThat().withCauseInstanceOf(DataAccessException.class);
                await().until(() -> !frozen.locked());
                relay.thaw();

                await().atMost(SOON)
                        .ignoreExceptions()
                        .until(() -> old.commit(groups, NOW).equals(List.of(FENCED)));
                assertThatThrownBy(() -> old.acquire(0, NOW)).hasMessageContaining("does not hold the lock");
                assertThat(store.liveMissions(0)).isEmpty();
            }
        }
    }

    @Test
    void replicasShareKeysAndOneSequenceOfEvents() {
        try (Database first = Rows.postgres(url, true);
                Database second = Rows.postgres(url, true)) {
            List<MissionStore> stores = List.of(new SqlMissionStore(first), new SqlMissionStore(second));
            CompletableFuture<Void> one =
                    CompletableFuture.runAsync(() -> submitAll(stores.get(0), 0), task -> new Thread(task).start());
            submitAll(stores.get(1), 1);
            one.join();

            assertThat(stores.get(0).summaries(Set.of(), null, null, 999)).hasSize(100);
            assertThat(stores.get(1).eventsAfter(0, 999))
                    .extracting(FleetEvent::id)
                    .isEqualTo(LongStream.rangeClosed(1, 100).boxed().toList());
        }
    }

    private static void submitAll(MissionStore store, int shard) {
        Lease lease = store.acquire(shard, NOW);
        for (int key = 0; key < 100; key++) {
            store.commit(
                    List.of(group(lease, submit(live(shard + "-" + key, null, "QUEUED"), "key" + key), event("e"))),
                    NOW);
        }
    }

    @Test
    void errorsQuoteNoSecret() {
        for (String mistaken : List.of(
                "postgres://user:hunter2@127.0.0.1/db",
                "jdbc:postgresql://user:hunter2@127.0.0.1:1/db",
                "jdbc:postgresql://127.0.0.1:1/db;password=hunter2")) {
            assertThatThrownBy(() -> Rows.postgres(mistaken, false))
                    .hasMessageContaining("not a PostgreSQL JDBC URL")
                    .hasMessageNotContaining("hunter2");
        }
        assertThatThrownBy(() -> Rows.postgres(url.replace("/test_", "/missing_"), false))
                .hasMessageContaining("does not exist")
                .hasMessageNotContaining("database-secret");
        try (Database database = Rows.postgres(url, false)) {
            MissionStore store = new SqlMissionStore(database);
            List<Group> groups = List.of(group(store.acquire(0, NOW), new Change.PutRobot(null, "hunter2")));
            assertThatThrownBy(() -> store.commit(groups, NOW)).hasMessageNotContaining("hunter2");
        }
    }
}
