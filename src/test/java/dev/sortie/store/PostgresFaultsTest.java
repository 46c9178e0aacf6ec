package dev.sortie.store;

import static dev.sortie.store.MissionStore.Outcome.COMMITTED;
import static dev.sortie.store.MissionStore.Outcome.FENCED;
import static dev.sortie.store.Rows.FIRST_EVENT;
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
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class PostgresFaultsTest {
    private static final Duration SOON = Duration.ofSeconds(20);

    private final String url = Postgres.shared().newDatabase();

    @Test
    void recoversAndLocksAgainAfterARestart() {
        try (Postgres server = new Postgres();
                Database database = Rows.postgres(server.newDatabase(), false)) {
            MissionStore store = Rows.missionStore(database);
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
            MissionStore old = Rows.missionStore(frozen);
            Lease lease = old.acquire(0, NOW);
            List<Change> changes = new ArrayList<>();
            IntStream.range(0, 100).forEach(i -> changes.add(submit(live("m" + i, "r".repeat(1000), "QUEUED"))));
            List<Group> groups = List.of(new Group(lease, changes));
            relay.freezeAfter(40_000);
            CompletableFuture<?> hung = CompletableFuture.supplyAsync(() -> old.commit(groups, NOW));
            await().until(relay::frozen);

            try (Database successor = Rows.postgres(url, false)) {
                MissionStore store = Rows.missionStore(successor);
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
            List<MissionStore> stores = List.of(Rows.missionStore(first), Rows.missionStore(second));
            CompletableFuture<Void> one =
                    CompletableFuture.runAsync(() -> submitAll(stores.get(0), 0), task -> new Thread(task).start());
            submitAll(stores.get(1), 1);
            one.join();

            assertThat(stores.get(0).summaries(Set.of(), null, null, 999)).hasSize(100);
            assertThat(stores.get(1).eventsAfter(0, 999))
                    .extracting(FleetEvent::id)
                    .isEqualTo(LongStream.range(FIRST_EVENT, FIRST_EVENT + 100)
                            .boxed()
                            .toList());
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
    void aDatabaseThatCannotHoldEveryTextIsRefusedUntouched() {
        String narrow = Postgres.shared().newDatabase("encoding 'WIN1252' locale 'C' template template0");

        assertThatThrownBy(() -> Rows.postgres(narrow, false)).hasMessageContainingAll("WIN1252", "needs UTF8");
        assertThat(direct(narrow).texts("select tablename from pg_tables where schemaname = 'public'"))
                .isEmpty();
        Rows.postgres(Postgres.shared().newDatabase("encoding 'SQL_ASCII' locale 'C' template template0"), false)
                .close();
    }

    @Test
    void findsThePrimaryAmongTheHostsAndFollowsAFailover() {
        try (Postgres first = new Postgres();
                Postgres second = new Postgres()) {
            String firstUrl = first.newDatabase();
            String secondUrl = second.newDatabase();
            Rows.postgres(firstUrl, false).close();
            setReadOnly(firstUrl, true);
            String both = firstUrl.replace(first.port() + "/", first.port() + ",127.0.0.1:" + second.port() + "/");
            try (Database database = Rows.postgres(both + "&targetServerType=any", false)) {
                MissionStore store = Rows.missionStore(database);
                store.commit(List.of(group(store.acquire(0, NOW), new Change.PutRobot("r", "on the second"))), NOW);
                assertThat(store.robots(0)).containsExactly("on the second");

                // The former primary keeps its connections, and would go on answering reads.
                setReadOnly(secondUrl, true);
                setReadOnly(firstUrl, false);

                await().atMost(SOON).ignoreExceptions().untilAsserted(() -> {
                    store.commit(List.of(group(store.acquire(0, NOW), new Change.PutRobot("r", "on the first"))), NOW);
                    assertThat(store.robots(0)).containsExactly("on the first");
                });
            }
        }
    }

    private static void setReadOnly(String url, boolean readOnly) {
        direct(url).update("alter system set default_transaction_read_only = " + readOnly);
        direct(url).texts("select pg_reload_conf()");
        await().until(() -> direct(url).texts("show transaction_read_only").contains(readOnly ? "on" : "off"));
    }

    private static Sql direct(String url) {
        return new Sql(new DriverManagerDataSource(url));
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
            MissionStore store = Rows.missionStore(database);
            List<Group> groups = List.of(group(store.acquire(0, NOW), new Change.PutRobot(null, "hunter2")));
            assertThatThrownBy(() -> store.commit(groups, NOW)).hasMessageNotContaining("hunter2");
        }
    }
}
