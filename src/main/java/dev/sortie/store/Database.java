package dev.sortie.store;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** An open store of either kind. Reads have their own connections, so they never wait for a write. */
final class Database implements AutoCloseable {
    private final HikariDataSource writers;
    private final HikariDataSource readers;
    private final SearchConnections searches;
    private final Sql reads;
    private final StoreLock lock;
    private final boolean shared;

    Database(
            HikariDataSource writers,
            HikariDataSource readers,
            HikariDataSource searchers,
            StoreLock lock,
            boolean shared) {
        this.searches = new SearchConnections(searchers);
        this.writers = writers;
        this.readers = readers;
        this.reads = new Sql(readers);
        this.lock = lock;
        this.shared = shared;
    }

    /** @param dialect what the migrations' placeholders stand for in this kind of database */
    static void migrate(DataSource source, Map<String, String> dialect) {
        Flyway.configure(Database.class.getClassLoader())
                .dataSource(source)
                .placeholders(dialect)
                .failOnMissingLocations(true)
                .load()
                .migrate();
    }

    Sql read() {
        return reads;
    }

    SearchConnections searches() {
        return searches;
    }

    /** Runs the work in one durable transaction. */
    <T> T write(Function<Sql, T> work) {
        try (Connection connection = writers.getConnection()) {
            try {
                connection.setAutoCommit(false);
                T result = work.apply(new Sql(new SingleConnectionDataSource(connection, true)));
                connection.commit();
                return result;
            } catch (SQLException | RuntimeException e) {
                // On a full disk SQLite ends the transaction behind the driver's back, so the connection is not reused.
                writers.evictConnection(connection);
                throw e;
            }
        } catch (SQLException e) {
            throw new UncategorizedSQLException("Writing to the store", null, e);
        }
    }

    /** Whether other processes may use it at the same time. */
    boolean isShared() {
        return shared;
    }

    boolean locked() {
        return lock.held();
    }

    @Override
    public void close() {
        searches.close();
        readers.close();
        writers.close();
        lock.close();
    }
}
