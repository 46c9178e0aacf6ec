package dev.sortie.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.sortie.common.Refusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

/** Runs searches on connections of their own, and stops one that takes too long. */
final class SearchConnections implements AutoCloseable {
    static final Duration LIMIT = Duration.ofSeconds(10);

    private static final int STEPS_BETWEEN_CHECKS = 20_000;
    private static final String QUERY_CANCELED = "57014";

    private final HikariDataSource pool;

    SearchConnections(HikariDataSource pool) {
        this.pool = pool;
    }

    <T> T run(Duration limit, Function<Sql, T> search) {
        try (Connection connection = pool.getConnection()) {
            long deadline = System.nanoTime() + limit.toNanos();
            BooleanSupplier late = () -> System.nanoTime() - deadline >= 0;
            if (connection.isWrapperFor(SQLiteConnection.class)) {
                interruptWhen(late, connection.unwrap(SQLiteConnection.class));
            } else {
                // The server stops the statement, and its answer must still be waited for.
                connection.setNetworkTimeout(
                        Runnable::run, (int) LIMIT.plusSeconds(1).toMillis());
            }
            // PostgreSQL's driver streams rows only in a transaction. The pool rolls it back.
            connection.setAutoCommit(false);
            try {
                return search.apply(new Sql(new SingleConnectionDataSource(connection, true), () -> {
                    if (late.getAsBoolean()) {
                        throw tooSlow(limit);
                    }
                }));
            } finally {
                if (!connection.isClosed() && connection.isWrapperFor(SQLiteConnection.class)) {
                    ProgressHandler.clearHandler(connection.unwrap(SQLiteConnection.class));
                }
            }
        } catch (DataAccessException e) {
            throw e.getMostSpecificCause() instanceof SQLException cause && wasStopped(cause) ? tooSlow(limit) : e;
        } catch (SQLException e) {
            throw new UncategorizedSQLException("Searching the store", null, e);
        }
    }

    private static void interruptWhen(BooleanSupplier late, SQLiteConnection connection) throws SQLException {
        ProgressHandler.setHandler(connection, STEPS_BETWEEN_CHECKS, new ProgressHandler() {
            @Override
            protected int progress() {
                return late.getAsBoolean() ? 1 : 0;
            }
        });
    }

    private static boolean wasStopped(SQLException error) {
        return QUERY_CANCELED.equals(error.getSQLState())
                || error.getErrorCode() == SQLiteErrorCode.SQLITE_INTERRUPT.code;
    }

    private static Refusal tooSlow(Duration limit) {
        return Refusal.invalid("The search was stopped at the limit of " + limit.toSeconds()
                + " s. Narrow it, for example with 'createdAfter'.");
    }

    @Override
    public void close() {
        pool.close();
    }
}
