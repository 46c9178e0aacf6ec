package dev.sortie.store;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Opens a store in PostgreSQL 14 or later, with timeouts that turn a hung server into a quick failure. */
final class PostgresDatabase {
    /** Marks the sessions that {@link AdvisoryLock} may end when their process has frozen. */
    static final String APPLICATION = "sortie";

    private static final int WRITERS = 3;
    private static final int READERS = 6;

    /**
     * Every statement is written for an index. Without the planner settings, a plan that was cached while a table was
     * small would go on scanning it as it grows.
     */
    private static final String SESSION = """
            set statement_timeout = '4s';
            set idle_in_transaction_session_timeout = '3s';
            set default_transaction_isolation = 'read committed';
            set enable_seqscan = off;
            set enable_bitmapscan = off;
            set jit = off;
            select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'
            """;

    private PostgresDatabase() {}

    /** @param shared whether other replicas of a cluster may use it too */
    static Database open(PostgresSettings settings, boolean shared) {
        if (!isPostgres(settings.url())) {
            throw new FailureAnalyzedException(
                    "spring.datasource.url is not a PostgreSQL JDBC URL.",
                    "Write it as jdbc:postgresql://host:5432/database, with spring.datasource.username and"
                            + " spring.datasource.password. Or leave it out, to use SQLite in sortie.data-dir.");
        }
        DataSource source = source(settings, APPLICATION, 5);
        try {
            AdvisoryLock lock = AdvisoryLock.take(source, shared);
            try {
                Database.migrate(source(settings, APPLICATION + "-migration", 0), "text collate \"C\"");
            } catch (RuntimeException e) {
                lock.close();
                throw e;
            }
            return new Database(
                    pool("store-writers", source, WRITERS), pool("store-readers", source, READERS), lock, shared);
        } catch (DataAccessException | FlywayException e) {
            throw new FailureAnalyzedException(
                    "Sortie cannot use its PostgreSQL database: " + NestedExceptionUtils.getMostSpecificCause(e),
                    "Check that PostgreSQL 14 or later runs at spring.datasource.url, and that"
                            + " spring.datasource.username and spring.datasource.password may create tables there.",
                    e);
        }
    }

    private static boolean isPostgres(String url) {
        // The driver would take a misplaced password for part of a name, and quote it in its error.
        if (url.matches("[^?]*(@|password=).*")) {
            return false;
        }
        try {
            return DriverManager.getDriver(url).getClass().getName().equals("org.postgresql.Driver");
        } catch (SQLException noDriverTakesIt) {
            return false;
        }
    }

    private static DataSource source(PostgresSettings settings, String application, int answerSeconds) {
        Properties properties = new Properties();
        properties.setProperty("ApplicationName", application);
        properties.setProperty("connectTimeout", "2");
        properties.setProperty("loginTimeout", "5");
        properties.setProperty("socketTimeout", Integer.toString(answerSeconds));
        // Details quote the values of a statement, among them robots' tokens.
        properties.setProperty("logServerErrorDetail", "false");
        // A rewritten batch has no row counts, and those tell whether an idempotency key was free.
        String url = settings.url() + (settings.url().contains("?") ? "&" : "?") + "reWriteBatchedInserts=false";
        DriverManagerDataSource source = new DriverManagerDataSource(url, properties);
        source.setUsername(settings.username());
        source.setPassword(settings.password());
        return source;
    }

    private static HikariDataSource pool(String name, DataSource source, int size) {
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName(name);
        pool.setDataSource(source);
        pool.setMaximumPoolSize(size);
        // Connecting only for a caller that waits keeps the pool from backing off while the server is down.
        pool.setMinimumIdle(0);
        pool.setInitializationFailTimeout(-1);
        pool.setConnectionTimeout(2000);
        pool.setValidationTimeout(1000);
        pool.setConnectionInitSql(SESSION);
        return pool;
    }
}
