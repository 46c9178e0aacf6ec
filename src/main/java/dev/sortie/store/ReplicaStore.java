package dev.sortie.store;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** Keeps the replicas in PostgreSQL, and times them by its clock. */
public final class ReplicaStore implements ReplicaRows {
    /** The database's clock, in milliseconds. */
    static final String NOW = "(extract(epoch from clock_timestamp()) * 1000)::bigint";

    private final Database database;

    ReplicaStore(Database database) {
        this.database = database;
    }

    @Override
    public List<Replica> all() {
        return all(database.read());
    }

    @Override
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

    @Override
    public boolean register(String id, String address, Set<String> members) {
        return change(
                replicas -> replicas.stream().map(Replica::id).anyMatch(members::contains),
                sql -> insert(sql, id, address));
    }

    @Override
    public Set<String> evict(String by, Function<List<Replica>, Set<String>> choose) {
        return database.write(sql -> {
            List<Replica> replicas = lock(sql);
            Set<String> ids =
                    replicas.stream().map(Replica::id).anyMatch(by::equals) ? choose.apply(replicas) : Set.of();
            sql.batch("delete from replicas where id = ?", ids, Sql::row);
            return ids;
        });
    }

    @Override
    public boolean heartbeat(String id, Complaints complaints) {
        int rows = database.write(sql -> sql.update(
                "update replicas set alive_at = " + NOW + ", missed = ?, lost = ? where id = ?",
                String.join(" ", complaints.missed()),
                String.join(" ", complaints.lost()),
                id));
        return rows == 1;
    }

    private boolean change(Predicate<List<Replica>> allowed, Consumer<Sql> change) {
        return database.write(sql -> {
            boolean isAllowed = allowed.test(lock(sql));
            if (isAllowed) {
                change.accept(sql);
            }
            return isAllowed;
        });
    }

    private static List<Replica> lock(Sql sql) {
        // Updating this row locks it, so that changes to the table happen one at a time.
        sql.update("update counters set value = value + 1 where name = 'replicas'");
        return all(sql);
    }

    private static List<Replica> all(Sql sql) {
        return sql.list(
                "select id, address, " + NOW + " - alive_at, joined_at, missed, lost from replicas order by id",
                (row, n) -> new Replica(
                        row.getString(1),
                        row.getString(2),
                        Duration.ofMillis(row.getLong(3)),
                        row.getLong(4),
                        new Complaints(
                                Set.of(StringUtils.split(row.getString(5))),
                                Set.of(StringUtils.split(row.getString(6))))));
    }

    private static void insert(Sql sql, String id, String address) {
        sql.update(
                "insert into replicas (id, address, alive_at, joined_at) values (?, ?, " + NOW + ", " + NOW
                        + ") on conflict do nothing",
                id,
                address);
    }
}
