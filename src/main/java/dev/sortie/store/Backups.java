package dev.sortie.store;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.flywaydb.core.api.FlywayException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteOpenMode;

/**
 * Copies the store, and marks copies so that the service knows that robots may have moved on since. What the user must
 * put right is thrown as {@link FailureAnalyzedException}.
 */
public final class Backups {
    private static final String MARK = "update shards set restored = 1";

    private final Path dataDir;
    private final PostgresSettings postgres;
    private final EncryptionSettings keys;

    /** @param settings those of the service */
    public Backups(Binder settings) {
        dataDir = Path.of(settings.bindOrCreate("sortie", StoreSettings.class).dataDir())
                .toAbsolutePath()
                .normalize();
        postgres = settings.bindOrCreate("spring.datasource", PostgresSettings.class);
        keys = settings.bindOrCreate("sortie.encryption", EncryptionSettings.class);
    }

    /** Writes a marked copy of the SQLite store as of one moment, without holding up a service that uses it. */
    public void copyTo(Path target) {
        if (!postgres.url().isBlank()) {
            throw new FailureAnalyzedException("The store is in PostgreSQL, whose own tools back it up.", """
                    To back up:  pg_dump --format=custom --file=backup.dump DATABASE
                    To restore:  pg_restore --dbname=EMPTY_DATABASE backup.dump
                    Then, before the service starts on it and with the service's settings:  sortie mark-restored""");
        }
        Path store = existingFile();
        try {
            if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
                throw new FileAlreadyExistsException(target.toString());
            }
            Path draft = PrivateFiles.draftOf(target);
            try {
                copy(store, draft);
                PrivateFiles.publish(draft, target);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (FileAlreadyExistsException e) {
            throw new FailureAnalyzedException(e.getFile() + " exists already.", "Name a new file.", e);
        } catch (IOException | DataAccessException | FlywayException e) {
            throw new FailureAnalyzedException(
                    store + " cannot be copied to " + target + ": " + NestedExceptionUtils.getMostSpecificCause(e),
                    "Run this as the service's user, and name a file in a folder with room for the copy.",
                    e);
        }
    }

    /** For a store that was put back by other means. It is refused while a service uses the store. */
    public void markRestored() {
        if (postgres.url().isBlank()) {
            existingFile();
        }
        try (Database database =
                postgres.url().isBlank() ? SqliteDatabase.open(dataDir) : PostgresDatabase.open(postgres, false)) {
            if (database.write(sql -> sql.update(MARK)) == 0) {
                throw new FailureAnalyzedException(
                        "No service has ever used this store, so there is nothing to mark.",
                        "Restore the backup first, into an empty database, and check that the settings name it.");
            }
        }
    }

    /** Where the store is, without the URL, which may hold a password. */
    public String place() {
        return postgres.url().isBlank() ? dataDir.toString() : "PostgreSQL";
    }

    private Path existingFile() {
        Path file = dataDir.resolve(SqliteDatabase.FILE);
        if (!Files.isRegularFile(file)) {
            throw new FailureAnalyzedException(
                    "There is no store at " + file + " that this user can read.", "Name its folder with --data-dir.");
        }
        return file;
    }

    private void copy(Path store, Path draft) {
        SQLiteConfig reading = SqliteDatabase.config();
        reading.resetOpenMode(SQLiteOpenMode.CREATE);
        new Sql(SqliteDatabase.source(store, reading)).update("vacuum into ?", draft.toString());

        // The draft is synced once, when it is complete.
        SQLiteConfig writing = SqliteDatabase.config();
        writing.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        SQLiteDataSource source = SqliteDatabase.source(draft, writing);
        // A store of an earlier release lacks the mark's column, and holds its secrets readable.
        Database.migrate(source, SqliteDatabase.DIALECT);
        Sql copy = new Sql(source);
        copy.update(MARK);
        SecretMigration migration = new SecretMigration(copy, work -> work.accept(copy));
        if (migration.findsReadableSecrets()) {
            migration.encrypt(Encryption.of(keys, dataDir));
            migration.eraseOldCopies(SqliteDatabase::compact);
        }
    }
}
