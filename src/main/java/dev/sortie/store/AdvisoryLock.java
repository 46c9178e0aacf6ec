package dev.sortie.store;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * Holds a PostgreSQL advisory lock on a session of its own, and takes it again when that session is lost. The server
 * ends the session when it falls silent, so a process that vanished with its machine does not keep its successor out.
 */
final class AdvisoryLock implements StoreLock {
    private static final Logger LOG = LoggerFactory.getLogger(AdvisoryLock.class);
    private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(4);
    private static final Duration BETWEEN_RENEWALS = Duration.ofMillis(500);

    /**
     * A process that freezes halfway through sending a batch is not "idle in transaction", so the server's own timeout
     * would leave it its locks for good.
     */
    private static final String END_FROZEN_SESSIONS = """
            select count(pg_terminate_backend(pid)) from pg_stat_activity
            where datname = current_database() and usename = current_user and application_name = ?
              and backend_xid is not null and wait_event in ('ClientRead', 'ClientWrite')
              and state_change < now() - interval '3 seconds'
            """;

    private final DataSource source;
    private final String tryLock;
    private final ScheduledExecutorService keeper = Background.thread("store-lock");
    private @Nullable SingleConnectionDataSource session;
    private volatile boolean held;
    private volatile long confirmedAt;
    private volatile Runnable whenLost = () -> {};

    private AdvisoryLock(DataSource source, boolean shared) {
        this.source = source;
        this.tryLock = "select pg_try_advisory_lock" + (shared ? "_shared" : "")
                + "(hashtext('sortie'), hashtext(coalesce(current_schema(), '')))::int";
    }

    static AdvisoryLock take(DataSource source, boolean shared) {
        AdvisoryLock lock = new AdvisoryLock(source, shared);
        long giveUpAt = System.nanoTime() + SESSION_TIMEOUT.plusSeconds(1).toNanos();
        while (!lock.renew()) {
            if (System.nanoTime() - giveUpAt > 0) {
                lock.close();
                throw new FailureAnalyzedException(
                        "Another Sortie process is already using this PostgreSQL database."
                                + " Two of them would command the same robots.",
                        "Stop the other process, use another database, or make every process a replica of one cluster"
                                + " with sortie.cluster.port and sortie.cluster.seeds.");
            }
            LockSupport.parkNanos(BETWEEN_RENEWALS.toNanos());
        }
        Background.repeat(lock.keeper, BETWEEN_RENEWALS, lock::keep);
        return lock;
    }

    @Override
    public boolean held() {
        // A process that wakes from a freeze has not heard yet that its session is gone.
        return held && System.nanoTime() - confirmedAt < SESSION_TIMEOUT.toNanos();
    }

    /** {@code listener} runs when the server that granted the lock has gone, or is no longer the primary. */
    void whenLost(Runnable listener) {
        whenLost = listener;
    }

    private synchronized void keep() {
        if (keeper.isShutdown()) {
            return;
        }
        boolean before = held;
        try {
            if (renew() && !before) {
                LOG.info("The lock on the database is held again");
            }
        } catch (DataAccessException e) {
            if (before) {
                whenLost.run();
                LOG.warn(
                        "Lost the lock on the database, and will take it again: {}",
                        e.getMostSpecificCause().toString());
            }
        }
    }

    private synchronized boolean renew() {
        try {
            Sql sql = session == null ? connect() : new Sql(session);
            long askedAt = System.nanoTime();
            if (sql.texts("show transaction_read_only").contains("on")) {
                throw new TransientDataAccessResourceException("The server has become read-only");
            }
            if (!held) {
                held = sql.number(tryLock) == 1;
            }
            if (held && sql.number(END_FROZEN_SESSIONS, PostgresDatabase.APPLICATION) > 0) {
                LOG.warn("Ended a transaction whose process had stopped answering");
            }
            confirmedAt = askedAt;
            return held;
        } catch (DataAccessException e) {
            disconnect();
            throw e;
        }
    }

    private Sql connect() {
        try {
            session = new SingleConnectionDataSource(source.getConnection(), true);
        } catch (SQLException e) {
            throw new CannotGetJdbcConnectionException("PostgreSQL cannot be reached", e);
        }
        Sql sql = new Sql(session);
        sql.update("set idle_session_timeout = " + SESSION_TIMEOUT.toMillis());
        return sql;
    }

    private synchronized void disconnect() {
        held = false;
        if (session != null) {
            session.destroy();
            session = null;
        }
    }

    @Override
    public void close() {
        keeper.shutdownNow();
        disconnect();
    }
}
