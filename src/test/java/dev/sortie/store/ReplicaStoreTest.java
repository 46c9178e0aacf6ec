package dev.sortie.store;

import static org.assertj.core.api.Assertions.assertThat;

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
        assertThat(replicas.heartbeat("a")).isFalse();
        assertThat(replicas.heartbeat("b")).isTrue();
    }

    @Test
    void ofTwoSidesThatEvictEachOtherOneRemains() {
        replicas.bootstrap("a", "a", LONG);
        replicas.register("b", "b", Set.of("a", "b"));
        List<String> winners = Stream.of("a", "b")
                .parallel()
                .filter(id -> replicas.evict(id, Set.of(id.equals("a") ? "b" : "a")))
                .toList();
        assertThat(winners).hasSize(1);
        assertThat(replicas.all()).extracting(ReplicaStore.Replica::id).isEqualTo(winners);
    }

    @Test
    void joiningAReplicaThatIsOutDoesNotCount() {
        replicas.bootstrap("a", "a", LONG);
        assertThat(replicas.register("c", "c", Set.of("b", "c"))).isFalse();
        assertThat(replicas.heartbeat("c")).isFalse();
    }

    @Test
    void allGetTheFirstSecret() {
        assertThat(Stream.of("a", "b", "c")
                        .parallel()
                        .map(proposal -> replicas.secret("key", () -> proposal))
                        .distinct())
                .hasSize(1);
    }
}
