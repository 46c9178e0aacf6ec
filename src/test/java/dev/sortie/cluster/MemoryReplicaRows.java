package dev.sortie.cluster;

import dev.sortie.executor.Time;
import dev.sortie.store.ReplicaRows;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.springframework.dao.DataAccessResourceFailureException;

/** One replica's connection to a table of replicas in memory. */
final class MemoryReplicaRows implements ReplicaRows {
    record Row(String address, long aliveAt, long joinedAt, Complaints complaints) {}

    private final Map<String, Row> rows;
    private final Time time;
    private final BooleanSupplier isConnected;

    MemoryReplicaRows(Map<String, Row> rows, Time time, BooleanSupplier isConnected) {
        this.rows = rows;
        this.time = time;
        this.isConnected = isConnected;
    }

    @Override
    public List<Replica> all() {
        return rows().entrySet().stream()
                .map(entry -> {
                    Row row = entry.getValue();
                    return new Replica(
                            entry.getKey(),
                            row.address(),
                            Duration.ofNanos(time.nanos() - row.aliveAt()),
                            row.joinedAt(),
                            row.complaints());
                })
                .toList();
    }

    @Override
    public boolean bootstrap(String id, String address, Duration timeout) {
        if (all().stream()
                .anyMatch(other -> !other.id().equals(id) && other.silence().compareTo(timeout) <= 0)) {
            return false;
        }
        rows().clear();
        insert(id, address);
        return true;
    }

    @Override
    public boolean register(String id, String address, Set<String> members) {
        if (Collections.disjoint(rows().keySet(), members)) {
            return false;
        }
        insert(id, address);
        return true;
    }

    @Override
    public Set<String> evict(String by, Function<List<Replica>, Set<String>> choose) {
        Set<String> ids = rows().containsKey(by) ? choose.apply(all()) : Set.of();
        rows().keySet().removeAll(ids);
        return ids;
    }

    @Override
    public boolean heartbeat(String id, Complaints complaints) {
        return rows().computeIfPresent(
                                id, (unused, row) -> new Row(row.address(), time.nanos(), row.joinedAt(), complaints))
                != null;
    }

    private void insert(String id, String address) {
        rows().putIfAbsent(id, new Row(address, time.nanos(), time.nanos(), Complaints.NONE));
    }

    private Map<String, Row> rows() {
        if (!isConnected.getAsBoolean()) {
            throw new DataAccessResourceFailureException("The database is out of reach");
        }
        return rows;
    }
}
