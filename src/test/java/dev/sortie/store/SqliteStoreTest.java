package dev.sortie.store;

import static dev.sortie.store.Rows.live;
import static dev.sortie.store.Rows.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends StoreContract {
    @TempDir
    Path temp;

    private Path folder() {
        return temp.resolve("new folder/50% ?#data");
    }

    @Override
    Database open() {
        return SqliteDatabase.open(folder());
    }

    @Override
    String plan(Clause query) {
        return database.read()
                .list("explain query plan " + query.sql(), (row, n) -> row.getString("detail"), query.values())
                .toString();
    }

    @Test
    void syncsEveryCommitToFilesThatOnlyTheOwnerReads() throws IOException {
        assertThat(database.<Long>write(sql -> sql.number("pragma synchronous")))
                .isEqualTo(2);
        assertThat(Files.getPosixFilePermissions(folder())).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        for (String file : List.of("sortie.db", "sortie.db-wal")) {
            assertThat(Files.getPosixFilePermissions(folder().resolve(file)))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void failsWhileFullAndWritesAgainWhenThereIsRoom() {
        // The limit goes with the connection, which a failure replaces.
        database.write(sql -> sql.number("pragma max_page_count = 1"));
        Change[] large = {submit(live("a", null, "RUNNING")), Rows.part("a", 0, "x".repeat(100_000))};
        assertThatThrownBy(() -> commit(large)).hasMessageContaining("full");
        assertThat(store.mission("a")).isNull();

        commit(large);
        assertThat(Rows.parts(store, "a", 0, 1)).hasSize(1);
    }

    @Test
    void namesAFolderThatItCannotUse() throws IOException {
        Path file = Files.writeString(temp.resolve("sortie.db"), "This is some other file.".repeat(99));
        assertThatThrownBy(() -> SqliteDatabase.open(file)).hasMessageContaining("cannot use the store in " + file);
        assertThatThrownBy(() -> SqliteDatabase.open(temp)).hasMessageContaining("not a database");
    }
}
