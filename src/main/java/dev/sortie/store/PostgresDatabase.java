package dev.sortie.store;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.commons.lang3.StringUtils;
import org.flywaydb.core.api.FlywayException;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Opens a store in PostgreSQL 14 or later, with timeouts that turn a hung server into a quick failure. */
final class PostgresDatabase {
    /** Marks the sessions that {@link AdvisoryLock} may end when their process has frozen. */
    static final String APPLICATION = "sortie";

    private static final int WRITERS = 3;
    private static final int READERS = 6;
    private static final int ANSWER_SECONDS = 5;

    /** The driver gives up on a host that hangs after waiting for it twice, with TLS and without. */
    private static final int SILENT_HOST_SECONDS = 2 * ANSWER_SECONDS;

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

    /** A search names the index to read and looks the rest up by id, and it leaves the server's other cores to commits. */
    private static final String SEARCH_SESSION = SESSION + """
            ; set enable_hashjoin = off;
            set enable_mergejoin = off;
            set plan_cache_mode = force_custom_plan;
            set max_parallel_workers_per_gather = 0;
            set statement_timeout = %d
            """.formatted(SearchConnections.LIMIT.toMillis());

    private static final Map<String, String> DIALECT = Map.of("name", "text collate \"C\"", "clustered", "");

    private PostgresDatabase() {}

    /** @param shared whether other replicas of a cluster may use it too */
    static Database open(PostgresSettings settings, boolean shared) {
        if (!isPostgres(settings.url())) {
            throw new FailureAnalyzedException(
                    "spring.datasource.url is not a PostgreSQL JDBC URL.",
                    "Write it as jdbc:postgresql://host:5432/database, with spring.datasource.username and"
                            + " spring.datasource.password. Or leave it out, to use SQLite in sortie.data-dir.");
        }
        DataSource source = source(settings, APPLICATION);
        try {
            requireUnicode(source);
            AdvisoryLock lock = AdvisoryLock.take(source, shared);
            try {
                Database.migrate(withoutReadTimeout(source(settings, APPLICATION + "-migration")), DIALECT);
            } catch (RuntimeException e) {
                lock.close();
                throw e;
            }
            HikariDataSource writers = pool("store-writers", source, WRITERS);
            HikariDataSource readers = pool("store-readers", source, READERS);
            HikariDataSource searchers = pool("store-searchers", source, MissionSearch.CONNECTIONS);
            searchers.setConnectionInitSql(SEARCH_SESSION);
            // The pools' connections lead to the server that granted the lock. It may still answer reads although it
            // is no longer the primary.
            lock.whenLost(() -> Stream.of(writers, readers, searchers)
                    .map(HikariDataSource::getHikariPoolMXBean)
                    .filter(Objects::nonNull)
                    .forEach(HikariPoolMXBean::softEvictConnections));
            return new Database(writers, readers, searchers, lock, shared);
        } catch (DataAccessException | FlywayException e) {
            throw new FailureAnalyzedException(
                    "Sortie cannot use its PostgreSQL database: " + NestedExceptionUtils.getMostSpecificCause(e),
                    "Check that a primary of PostgreSQL 14 or later runs at spring.datasource.url, and that"
                            + " spring.datasource.username and spring.datasource.password may create tables there.",
                    e);
        }
    }

    /** SQL_ASCII converts nothing, and so keeps UTF-8 whole too. */
    private static void requireUnicode(DataSource source) {
        String encoding = new Sql(source).texts("show server_encoding").get(0);
        if (!Set.of("UTF8", "SQL_ASCII").contains(encoding)) {
            throw new FailureAnalyzedException(
                    "The PostgreSQL database has the encoding " + encoding
                            + ", which cannot hold every text. Sortie needs UTF8.",
                    "Create one with: createdb --encoding=UTF8 --locale=C --template=template0 NAME. Copy what the present one holds with pg_dump and pg_restore.");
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

    private static DataSource source(PostgresSettings settings, String application) {
        Properties properties = new Properties();
        properties.setProperty("ApplicationName", application);
        properties.setProperty("connectTimeout", "2");
        long hosts = StringUtils.countMatches(StringUtils.substringBefore(settings.url(), "?"), ',') + 1L;
        properties.setProperty("loginTimeout", Long.toString(ANSWER_SECONDS + (hosts - 1) * SILENT_HOST_SECONDS));
        // Other hosts are tried again only once the primary fails, so that a dead one delays no connection.
        properties.setProperty("hostRecheckSeconds", "86400");
        properties.setProperty("socketTimeout", Integer.toString(ANSWER_SECONDS));
        // Details quote the values of a statement, among them robots' tokens.
        properties.setProperty("logServerErrorDetail", "false");
        // These override the URL's own. A rewritten batch would lack the row counts that tell whether an idempotency
        // key was free.
        String url = settings.url() + (settings.url().contains("?") ? "&" : "?")
                + "targetServerType=primary&reWriteBatchedInserts=false";
        DriverManagerDataSource source = new DriverManagerDataSource(url, properties);
        source.setUsername(settings.username());
        source.setPassword(settings.password());
        return source;
    }

    /** Once connected, it waits for as long as a statement takes. */
    private static DataSource withoutReadTimeout(DataSource source) {
        return new DelegatingDataSource(source) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                connection.setNetworkTimeout(Runnable::run, 0);
                return connection;
            }
        };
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
