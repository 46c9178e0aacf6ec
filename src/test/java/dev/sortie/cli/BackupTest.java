package dev.sortie.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.robot.RobotSpec;
import dev.sortie.testing.Client;
import dev.sortie.testing.OldStore;
import dev.sortie.testing.Postgres;
import dev.sortie.testing.Service;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class BackupTest {
    @TempDir
    Path data;

    @TempDir
    Path target;

    private final StringWriter said = new StringWriter();

    private int sortie(Object... args) {
        return Commands.run(said, said, args);
    }

    private static JdbcTemplate sql(String url) {
        return new JdbcTemplate(new DriverManagerDataSource(url));
    }

    private static List<Integer> marks(String url) {
        return sql(url).queryForList("select distinct restored from shards", Integer.class);
    }

    @Test
    void copiesARunningServiceAndMarksOnlyTheCopy() throws Exception {
        Path copy = target.resolve("it's a ?copy.db");
        try (Service service = new Service(data)) {
            String mission = service.client().submit(Client.tree("<Sleep msec=\"600000\"/>"), "");
            service.client()
                    .json("PUT", "/robots/amr", Map.of("adapter", "sim", "token", "readable-one"))
                    .expect(201);

            assertThat(sortie("backup", copy, "--data-dir", data))
                    .as(said::toString)
                    .isZero();

            String url = "jdbc:sqlite:" + copy.toUri();
            assertThat(sql(url).queryForList("select id from missions union select id from robots", String.class))
                    .containsOnly(mission, "amr");
            assertThat(marks(url)).containsExactly(1);
            assertThat(marks("jdbc:sqlite:" + data.resolve("sortie.db"))).containsExactly(0);
            assertThat(sortie("mark-restored", "--data-dir", data)).isEqualTo(2);
            assertThat(said.toString()).contains("already using the store");
        }
        assertThat(target.toFile().list()).hasSize(1);
        assertThat(OldStore.bytesIn(target).contains("readable-one")).isFalse();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)))
                .isEqualTo("rw-------");
    }

    @Test
    void aCopyOfAnOldStoreIsEncryptedAndOpensWithTheKey() throws Exception {
        RobotSpec robot = new RobotSpec("amr", "sim", null, "readable-one", null, Map.of());
        try (Connection running = OldStore.write(data, robot);
                Statement unfinished = running.createStatement()) {
            unfinished.executeUpdate("begin immediate; delete from missions");

            assertThat(sortie("backup", target.resolve("sortie.db"), "--data-dir", data))
                    .as(said::toString)
                    .isZero();
        }

        assertThat(sql("jdbc:sqlite:" + data.resolve("sortie.db"))
                        .queryForObject("select spec from robots", String.class))
                .as("the running release's own store")
                .contains("readable-one");
        assertThat(marks("jdbc:sqlite:" + target.resolve("sortie.db"))).containsExactly(1);
        assertThat(Stream.of("readable-one", OldStore.DELETED_TOKEN)).noneMatch(OldStore.bytesIn(target)::contains);
        Files.copy(data.resolve("sortie.key"), target.resolve("sortie.key"));
        try (Service restored = new Service(target, "--sortie.retention.missions=36500d")) {
            restored.client()
                    .awaitAt("/robots/amr", view -> view.get("link").asString().equals("ONLINE"));
            assertThat(restored.client().get("/missions").json().get("items")).hasSize(4);
        }
    }

    @Test
    void saysWhyNoCopyWasMadeAndLeavesNothingBehind() throws Exception {
        Path earlier = Files.writeString(target.resolve("earlier.db"), "kept");

        assertThat(sortie("backup", target.resolve("new.db"), "--data-dir", data))
                .isEqualTo(2);
        assertThat(data).isEmptyDirectory();
        Files.writeString(data.resolve("sortie.db"), "something else".repeat(100));
        assertThat(sortie("backup", target.resolve("new.db"), "--data-dir", data))
                .isEqualTo(2);
        assertThat(sortie("backup", earlier, "--data-dir", data)).isEqualTo(2);

        assertThat(said.toString()).contains("There is no store at", "not a database", "exists already");
        assertThat(target.toFile().list()).containsExactly("earlier.db");
        assertThat(earlier).hasContent("kept");
    }

    @Test
    void forPostgresItNamesTheStepsAndMarksEvenAnOldDump() {
        String url = Postgres.shared().newDatabase();
        Flyway.configure()
                .dataSource(url, null, null)
                .placeholders(Map.of("name", "text"))
                .target("2")
                .load()
                .migrate();
        sql(url).update("insert into shards values (0, 1, 0, 0)");

        assertThat(sortie("backup", target.resolve("new.db"), "--spring.datasource.url=" + url))
                .isEqualTo(2);
        assertThat(sortie("mark-restored", "--spring.datasource.url=" + url))
                .as(said::toString)
                .isZero();

        assertThat(said.toString())
                .contains("pg_dump", "pg_restore", "sortie mark-restored")
                .doesNotContain(Postgres.PASSWORD);
        assertThat(marks(url)).containsExactly(1);
    }
}
