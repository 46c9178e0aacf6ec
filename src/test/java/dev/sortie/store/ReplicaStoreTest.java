package dev.sortie.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.store.ReplicaRows.Complaints;
import dev.sortie.testing.Postgres;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReplicaStoreTest {
    private static final Duration LONG = Duration.ofHours(1);

    private final Database database =
            PostgresDatabase.open(new PostgresSettings(Postgres.shared().newDatabase(), null, null), true);
    private final ReplicaStore replicas = new ReplicaStore(database);
    private final ClusterSecrets secrets = new ClusterSecrets(database, Rows.randomEncryption());

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void onlyOneOfManyBootstrapsTheCluster() {
        assertThat(Stream.of("a", "b", "c").parallel().filter(id -> replicas.bootstrap(id, id, LONG)))
                .hasSize(1);
        assertThat(replicas.all()).hasSize(1);
    }

    @Test
    void aSilentClusterIsReplacedAndLearnsOfIt() {
        replicas.bootstrap("a", "a", LONG);
        database.write(sql -> sql.update("update replicas set alive_at = 0"));
        assertThat(replicas.bootstrap("b", "b", LONG)).isTrue();
        assertThat(replicas.heartbeat("a", Complaints.NONE)).isFalse();
        assertThat(replicas.heartbeat("b", Complaints.NONE)).isTrue();
    }

    @Test
    void ofTwoSidesThatEvictEachOtherOneRemains() {
        replicas.bootstrap("a", "a", LONG);
        replicas.register("b", "b", Set.of("a", "b"));
        List<String> winners = Stream.of("a", "b")
                .parallel()
                .filter(id -> !replicas.evict(id, table -> Set.of(id.equals("a") ? "b" : "a"))
                        .isEmpty())
                .toList();
        assertThat(winners).hasSize(1);
        assertThat(replicas.all()).extracting(ReplicaRows.Replica::id).isEqualTo(winners);
    }

    @Test
    void othersReadAReplicasComplaintsAndItsAge() {
        replicas.bootstrap("b", "b", LONG);
        database.write(sql -> sql.update("update replicas set joined_at = joined_at - 1"));
        replicas.register("a", "a", Set.of("b"));
        Complaints complaints = new Complaints(Set.of("[::1]:7#f", "b"), Set.of("b"));

        replicas.heartbeat("a", complaints);

        List<ReplicaRows.Replica> all = replicas.all();
        assertThat(all).extracting(ReplicaRows.Replica::complaints).containsExactly(complaints, Complaints.NONE);
        assertThat(all.get(0).joinedAt()).isGreaterThan(all.get(1).joinedAt());
    }

    @Test
    void joiningAReplicaThatIsOutDoesNotCount() {
        replicas.bootstrap("a", "a", LONG);
        assertThat(replicas.register("c", "c", Set.of("b", "c"))).isFalse();
        assertThat(replicas.heartbeat("c", Complaints.NONE)).isFalse();
    }

    @Test
    void allGetTheFirstSecret() {
        assertThat(Stream.of("a", "b", "c")
                        .parallel()
                        .map(proposal -> secrets.get("key", () -> proposal))
                        .distinct())
                .hasSize(1);
    }

    @Test
    void aSecretUnderAnotherKeyIsReplacedOnlyOnceNoReplicaUsesIt() {
        ClusterSecrets stranger = new ClusterSecrets(database, Rows.randomEncryption());
        secrets.get("tls", () -> "first secret");
        assertThat(database.read().texts("select value from secrets").get(0)).doesNotContain("first secret");

        assertThatThrownBy(() -> stranger.get("tls", () -> "second")).hasMessageContaining("another encryption key");
        replicas.bootstrap("a", "a:1", Duration.ofSeconds(5));
        database.write(sql -> sql.update("update counters set value = value - 60000 where name = 'secrets-read-at'"));
        assertThatThrownBy(() -> stranger.get("tls", () -> "second")).hasMessageContaining("another encryption key");

        database.write(sql -> sql.update("update replicas set alive_at = alive_at - 60000"));
        assertThat(stranger.get("tls", () -> "second")).isEqualTo("second");
    }

    @Test
    void readableSecretsAreEncryptedAndStayTheSame() {
        String spec = "{\"id\":\"r\",\"adapter\":\"grpc\",\"token\":\"robot token\"}";
        database.write(sql -> sql.update("insert into secrets values ('tls', 'old secret')"));
        database.write(sql -> sql.update("insert into robots values ('r', 0, ?)", spec));

        Encryption encryption = new StoreConfiguration()
                .encryption(
                        database,
                        new EncryptionSettings("k".repeat(32), ""),
                        new StoreSettings("unused", null),
                        new PostgresSettings("jdbc:postgresql:", "", ""));

        assertThat(database.read().texts("select value from secrets union select spec from robots"))
                .hasSize(2)
                .noneMatch(text -> text.contains("old secret") || text.contains("robot token"));
        assertThat(database.read().texts("select name from counters")).contains("old-secrets-erased");
        assertThat(new ClusterSecrets(database, encryption).get("tls", () -> "new"))
                .isEqualTo("old secret");
        assertThat(new SqlMissionStore(database, encryption).robots(0)).containsExactly(spec);
    }
}
