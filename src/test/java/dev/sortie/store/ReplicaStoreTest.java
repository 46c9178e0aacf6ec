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
    private final ReplicaStore roll = new ReplicaStore(database);

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void onlyOneOfManyFoundsTheCluster() {
        assertThat(Stream.of("a", "b", "c").parallel().filter(id -> roll.found(id, id, LONG)))
                .hasSize(1);
        assertThat(roll.all()).hasSize(1);
    }

    @Test
    void aSilentClusterIsReplacedAndLearnsOfIt() {
        roll.found("a", "a", LONG);
        database.write(sql -> sql.update("update replicas set alive_at = 0"));
        assertThat(roll.found("b", "b", LONG)).isTrue();
        assertThat(roll.answer("a")).isFalse();
        assertThat(roll.answer("b")).isTrue();
    }

    @Test
    void ofTwoSidesThatStrikeEachOtherOffOneRemains() {
        roll.found("a", "a", LONG);
        roll.enrol("b", "b", Set.of("a", "b"));
        List<String> winners = Stream.of("a", "b")
                .parallel()
                .filter(id -> roll.strike(id, Set.of(id.equals("a") ? "b" : "a")))
                .toList();
        assertThat(winners).hasSize(1);
        assertThat(roll.all()).extracting(ReplicaStore.Replica::id).isEqualTo(winners);
    }

    @Test
    void joiningAReplicaThatIsOutDoesNotCount() {
        roll.found("a", "a", LONG);
        assertThat(roll.enrol("c", "c", Set.of("b", "c"))).isFalse();
        assertThat(roll.answer("c")).isFalse();
    }

    @Test
    void allGetTheFirstSecret() {
        assertThat(Stream.of("a", "b", "c")
                        .parallel()
                        .map(proposal -> roll.secret("key", () -> proposal))
                        .distinct())
                .hasSize(1);
    }
}
