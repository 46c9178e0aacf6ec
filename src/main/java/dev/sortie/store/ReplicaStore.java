package dev.sortie.store;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The table of the replicas that make up the cluster. In a network partition it decides which side goes on. For
 * PostgreSQL only, whose clock it uses. Every method blocks, and throws if the store fails.
 */
public final class ReplicaStore {
    private static final String NOW = "(extract(epoch from clock_timestamp()) * 1000)::bigint";

    /** {@code silence} is the time since its last heartbeat. */
    public record Replica(String id, String address, Duration silence) {}

    private final Database database;

    ReplicaStore(Database database) {
        this.database = database;
    }

    public List<Replica> all() {
        return all(database.read());
    }

    /** Makes this replica the only one in the table, unless another has sent a heartbeat within {@code timeout}. */
    public boolean bootstrap(String id, String address, Duration timeout) {
        return change(
                replicas -> replicas.stream()
                        .allMatch(other ->
                                other.id().equals(id) || other.silence().compareTo(timeout) > 0),
                sql -> {
                    sql.update("delete from replicas");
                    insert(sql, id, address);
                });
    }

    /** Adds a replica, if one of the {@code members} that it has joined is in the table. */
    public boolean register(String id, String address, Set<String> members) {
        return change(
                replicas -> replicas.stream().map(Replica::id).anyMatch(members::contains),
                sql -> insert(sql, id, address));
    }

    /** Removes replicas from the table, unless the one that asks has been evicted itself. */
    public boolean evict(String by, Set<String> ids) {
        return change(
                replicas -> replicas.stream().map(Replica::id).anyMatch(by::equals),
                sql -> sql.batch("delete from replicas where id = ?", ids, Sql::row));
    }

    /** Notes that a replica is alive. Returns false if it is not in the table. */
    public boolean heartbeat(String id) {
        return database.write(sql -> sql.update("update replicas set alive_at = " + NOW + " where id = ?", id)) == 1;
    }

    private boolean change(Predicate<List<Replica>> allowed, Consumer<Sql> change) {
        return database.write(sql -> {
            // Updating this row locks it, so that changes to the table happen one at a time.
            sql.update("update counters set value = value + 1 where name = 'replicas'");
            boolean isAllowed = allowed.test(all(sql));
            if (isAllowed) {
                change.accept(sql);
            }
            return isAllowed;
        });
    }

    private static List<Replica> all(Sql sql) {
        return sql.list(
                "select id, address, " + NOW + " - alive_at from replicas order by id",
                (row, n) -> new Replica(row.getString(1), row.getString(2), Duration.ofMillis(row.getLong(3))));
    }

    private static void insert(Sql sql, String id, String address) {
        sql.update(
                "insert into replicas (id, address, alive_at) values (?, ?, " + NOW + ") on conflict do nothing",
                id,
                address);
    }
}
