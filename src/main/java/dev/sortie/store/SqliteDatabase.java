package dev.sortie.store;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.flywaydb.core.api.FlywayException;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.dao.CannotAcquireLockException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** Opens the embedded store, creating it if need be. */
final class SqliteDatabase {
    static final String FILE = "sortie.db";

    /** A "name" is text that sorts by its bytes. A "clustered" table keeps its rows in its primary key. */
    static final Map<String, String> DIALECT = Map.of("name", "text", "clustered", "without rowid");

    private static final int READERS = 4;
    private static final int WAIT_MILLIS = 5000;
    private static final int WRITER_CACHE_KIB = 32 * 1024;
    private static final int KEPT_LOG_BYTES = 64 << 20;

    private SqliteDatabase() {}

    static Database open(Path dataDir) {
        Path folder = dataDir.toAbsolutePath().normalize();
        try {
            PrivateFiles.createFolder(folder);
            FolderLock lock = FolderLock.take(folder);
            try {
                return open(folder.resolve(FILE), lock);
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException | FlywayException e) {
            throw new FailureAnalyzedException(
                    "Sortie cannot use the store in " + folder + ": " + e,
                    "Set sortie.data-dir to a folder that this user can write, on a local disk with free space.",
                    e);
        }
    }

    private static Database open(Path file, StoreLock lock) throws IOException {
        if (Files.notExists(file)) {
            // SQLite gives its log the same permissions.
            PrivateFiles.createFile(file);
        }
        SQLiteConfig writing = config();
        writing.setJournalMode(SQLiteConfig.JournalMode.WAL);
        writing.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        writing.setJournalSizeLimit(KEPT_LOG_BYTES);
        writing.setCacheSize(-WRITER_CACHE_KIB);
        Database.migrate(source(file, writing), DIALECT);
        writing.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        return new Database(
                pool("store-writer", source(file, writing), 1),
                pool("store-readers", source(file, config()), READERS),
                pool("store-searchers", source(file, config()), MissionSearch.CONNECTIONS),
                lock,
                false);
    }

    static SQLiteConfig config() {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(WAIT_MILLIS);
        config.setGetGeneratedKeys(false);
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        return config;
    }

    static SQLiteDataSource source(Path file, SQLiteConfig config) {
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return source;
    }

    private static HikariDataSource pool(String name, SQLiteDataSource source, int size) {
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName(name);
        pool.setDataSource(source);
        pool.setMaximumPoolSize(size);
        pool.setConnectionTimeout(WAIT_MILLIS);
        pool.setMaxLifetime(0);
        return pool;
    }

    /** Rewrites the file and empties its log, which leaves nothing of what was deleted or overwritten. */
    static void compact(Sql sql) {
        Path file = Path.of(sql.texts("select file from pragma_database_list").get(0));
        // The interim copy is as large as the store, so it must go neither to memory nor to a /tmp that is in memory.
        sql.script("""
                pragma temp_store = file;
                pragma temp_store_directory = '%s';
                vacuum;
                pragma temp_store_directory = '';
                pragma temp_store = memory
                """.formatted(String.valueOf(file.getParent()).replace("'", "''")));
        if (sql.number("pragma wal_checkpoint(truncate)") != 0) {
            throw new CannotAcquireLockException("Another program is reading the store");
        }
    }
}
