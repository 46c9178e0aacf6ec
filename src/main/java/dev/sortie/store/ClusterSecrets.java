package dev.sortie.store;

import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.boot.diagnostics.FailureAnalyzedException;

/** Secrets that the replicas share through PostgreSQL, encrypted. They matter only while a replica runs. */
public final class ClusterSecrets {
    /** Longer than a replica takes from reading a secret to its first heartbeat. */
    private static final Duration IN_USE = Duration.ofSeconds(30);

    private final Database database;
    private final Encryption encryption;

    ClusterSecrets(Database database, Encryption encryption) {
        this.database = database;
        this.encryption = encryption;
    }

    /**
     * The secret of this name, which is {@code proposal} for the first replica that asks. One under another key is
     * replaced if no replica uses it, so that a lost key does not keep the cluster from starting.
     */
    public String get(String name, Supplier<String> proposal) {
        String fresh = proposal.get();
        return database.write(sql -> {
            long now = sql.number("select " + ReplicaStore.NOW);
            // Writing this row locks it, so that replicas take their turns.
            long readAt = sql.number("""
                    insert into counters (name, value) values ('secrets-read-at', 0)
                    on conflict (name) do update set value = counters.value returning value
                    """);
            String stored = sql.text("select value from secrets where name = ?", name);
            String secret = stored == null ? null : encryption.decrypt(stored);
            if (secret == null) {
                long usedAt = Math.max(readAt, sql.number("select coalesce(max(alive_at), 0) from replicas"));
                if (stored != null && now - usedAt < IN_USE.toMillis()) {
                    throw anotherKey();
                }
                secret = fresh;
                sql.update(
                        "insert into secrets (name, value) values (?, ?) on conflict (name) do update set value = excluded.value",
                        name,
                        encryption.encrypt(secret));
            }
            sql.update("update counters set value = ? where name = 'secrets-read-at'", now);
            return secret;
        });
    }

    private static FailureAnalyzedException anotherKey() {
        return new FailureAnalyzedException(
                "This replica has another encryption key than the replicas that are running.",
                "Give every replica the same sortie.encryption.key. One that was given none keeps its key in "
                        + KeyFile.NAME + " in its data folder. To go on with a new key, stop all replicas and wait "
                        + IN_USE.toSeconds() + " s.");
    }
}
