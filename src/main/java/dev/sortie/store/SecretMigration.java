package dev.sortie.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;

/** Encrypts the secrets that a store holds readable or under the previous key, and erases their old copies. */
final class SecretMigration {
    private static final Logger LOG = LoggerFactory.getLogger(SecretMigration.class);

    /** A row of {@code counters} that is there once no old copy is left. A crash before that leaves it for the next start. */
    private static final String ERASED = "old-secrets-erased";

    /** Rows in one transaction, which must stay within the store's timeouts. */
    private static final int BATCH = 500;

    private record Row(String key, String value) {}

    private final Sql reads;
    private final Consumer<Consumer<Sql>> transaction;

    SecretMigration(Sql reads, Consumer<Consumer<Sql>> transaction) {
        this.reads = reads;
        this.transaction = transaction;
    }

    /** At the start of a service. {@code compact} rewrites the store without what was deleted or overwritten. */
    static void run(Database database, Encryption encryption, Consumer<Sql> compact) {
        SecretMigration migration = new SecretMigration(
                database.read(),
                work -> database.write(sql -> {
                    work.accept(sql);
                    return true;
                }));
        migration.encrypt(encryption);
        try {
            migration.eraseOldCopies(compact);
        } catch (DataAccessException e) {
            LOG.warn(
                    "The store could not be compacted, so its files may still hold old copies of robots' credentials."
                            + " The next start tries again. The cause: {}",
                    NestedExceptionUtils.getMostSpecificCause(e).toString());
        }
    }

    boolean findsReadableSecrets() {
        return reads.list("select spec from robots", (row, n) -> RobotSecrets.isReadable(row.getString(1)))
                        .contains(true)
                || !reads.texts("select value from secrets").stream().allMatch(Encryption::isEncrypted);
    }

    void encrypt(Encryption encryption) {
        renew("robots", "id", "spec", new RobotSecrets(encryption)::renew);
        renew("secrets", "name", "value", encryption::renew);
    }

    /** Needed once even if nothing was encrypted, since deleted robots leave their tokens behind too. */
    void eraseOldCopies(Consumer<Sql> compact) {
        if (reads.number("select count(*) from counters where name = ?", ERASED) == 0) {
            compact.accept(reads);
            transaction.accept(sql ->
                    sql.update("insert into counters (name, value) values (?, 1) on conflict do nothing", ERASED));
        }
    }

    private void renew(String table, String key, String column, UnaryOperator<String> renew) {
        String select =
                "select %2$s, %3$s from %1$s where %2$s > ? order by %2$s limit ?".formatted(table, key, column);
        // Comparing with the old value leaves alone what another replica has written meanwhile.
        String update = "update %1$s set %3$s = ? where %2$s = ? and %3$s = ?".formatted(table, key, column);
        String after = "";
        List<Row> rows;
        do {
            rows = reads.list(select, (row, n) -> new Row(row.getString(1), row.getString(2)), after, BATCH);
            List<Object[]> changes = new ArrayList<>();
            for (Row row : rows) {
                String renewed = renew.apply(row.value());
                if (!renewed.equals(row.value())) {
                    changes.add(new Object[] {renewed, row.key(), row.value()});
                }
                after = row.key();
            }
            if (!changes.isEmpty()) {
                transaction.accept(sql -> {
                    sql.batch(update, changes, arguments -> arguments);
                    sql.update("delete from counters where name = ?", ERASED);
                });
            }
        } while (rows.size() == BATCH);
    }
}
