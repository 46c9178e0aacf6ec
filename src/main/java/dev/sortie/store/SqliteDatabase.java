package dev.sortie.store;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import org.flywaydb.core.api.FlywayException;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** Opens the embedded store, creating it if need be. */
final class SqliteDatabase {
    private static final int READERS = 4;
    private static final int WAIT_MILLIS = 5000;
    private static final int WRITER_CACHE_KIB = 32 * 1024;
    private static final int KEPT_LOG_BYTES = 64 << 20;

    private SqliteDatabase() {}

    static Database open(Path dataDir) {
        Path folder = dataDir.toAbsolutePath().normalize();
        try {
            Files.createDirectories(folder, ownerOnly(folder, "rwx------"));
            FolderLock lock = FolderLock.take(folder);
            try {
                return open(folder.resolve("sortie.db"), lock);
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
            // It holds robots' tokens. SQLite gives its log the same permissions.
            Files.createFile(file, ownerOnly(file, "rw-------"));
        }
        SQLiteConfig writing = config();
        writing.setJournalMode(SQLiteConfig.JournalMode.WAL);
        writing.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        writing.setJournalSizeLimit(KEPT_LOG_BYTES);
        writing.setCacheSize(-WRITER_CACHE_KIB);
        Database.migrate(source(file, writing), "text");
        writing.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        return new Database(
                pool("store-writer", source(file, writing), 1),
                pool("store-readers", source(file, config()), READERS),
                lock,
                false);
    }

    private static SQLiteConfig config() {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(WAIT_MILLIS);
        config.setGetGeneratedKeys(false);
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        return config;
    }

    private static SQLiteDataSource source(Path file, SQLiteConfig config) {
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

    private static FileAttribute<?>[] ownerOnly(Path path, String permissions) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }
}
