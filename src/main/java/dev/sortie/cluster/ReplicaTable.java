package dev.sortie.cluster;

import dev.sortie.executor.Time;
import dev.sortie.store.ReplicaRows;
import dev.sortie.store.ReplicaRows.Replica;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** The table of replicas in PostgreSQL, as one member uses it: its own row, and the eviction of others. */
final class ReplicaTable {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaTable.class);

    /** When no replica has sent a heartbeat for this long, the cluster counts as gone and a new one may be formed. */
    private static final Duration GONE = Duration.ofSeconds(5);

    private final ReplicaRows rows;
    private final Time time;
    private final UnreachablePeers unreachablePeers = new UnreachablePeers();
    private final String id;
    private final String address;
    private long lastHeartbeatAt;
    private long inTouchSince;
    private long lastReadAt;
    private long readingSince;
    private boolean sawOthers;

    /** Every method blocks. All but {@link #isRegistered} are for one thread. */
    ReplicaTable(ReplicaRows rows, Time time, String id, String address) {
        this.rows = rows;
        this.time = time;
        this.id = id;
        this.address = address;
        lastHeartbeatAt = time.nanos();
        inTouchSince = lastHeartbeatAt;
        lastReadAt = lastHeartbeatAt - 2 * Evictions.IN_TOUCH.toNanos();
    }

    String address() {
        return address;
    }

    /** The addresses of the replicas that are alive. An earlier process at this one's address is not. */
    List<String> others() {
        List<Replica> others = rows.all().stream()
                .filter(replica -> !replica.address().equals(address))
                .toList();
        long now = time.nanos();
        if (now - lastReadAt > Evictions.IN_TOUCH.toNanos()) {
            readingSince = now;
        }
        lastReadAt = now;
        sawOthers = !others.isEmpty();
        return others.stream()
                .filter(replica -> replica.silence().compareTo(GONE) <= 0)
                .map(Replica::address)
                .toList();
    }

    /**
     * Forms a new cluster, after {@link #others} has found nobody. Only silence that this replica has watched counts,
     * since after an outage of the database every row looks dead until its next heartbeat.
     */
    boolean bootstrap() {
        return (!sawOthers || lastReadAt - readingSince >= GONE.toNanos()) && rows.bootstrap(id, address, GONE);
    }

    boolean register(Set<String> members) {
        return rows.register(id, address, members);
    }

    /**
     * Says that this replica is alive and whom it cannot reach, and evicts whoever has to go. Returns the ids that are
     * left in the table, which lack this replica's if it is out.
     */
    Set<String> heartbeat(Set<String> unreachable) {
        if (isOutOfTouch()) {
            unreachablePeers.startOver();
        }
        if (!rows.heartbeat(id, unreachablePeers.note(unreachable, time.nanos()))) {
            return Set.of();
        }
        boolean wasOutOfTouch = isOutOfTouch();
        lastHeartbeatAt = time.nanos();
        inTouchSince = wasOutOfTouch ? lastHeartbeatAt : inTouchSince;

        List<Replica> table = rows.all();
        Set<String> left = table.stream().map(Replica::id).collect(Collectors.toCollection(TreeSet::new));
        // The first look takes no lock, as nearly always nobody has to go.
        if (!decide(table).isEmpty()) {
            Set<String> evicted = rows.evict(id, this::decide);
            if (left.removeAll(evicted)) {
                LOG.warn("Replicas {} are evicted from the cluster. The table of replicas was {}", evicted, table);
            }
        }
        return left;
    }

    String id() {
        return id;
    }

    boolean isRegistered() {
        return rows.all().stream().map(Replica::id).anyMatch(id::equals);
    }

    /** Removes this replica's row, if the database is available. */
    void close() {
        try {
            rows.evict(id, table -> Set.of(id));
        } catch (DataAccessException unavailable) {
            // Without heartbeats the row expires, which has the same effect.
        }
    }

    private Set<String> decide(List<Replica> table) {
        return Evictions.decide(table, id, Duration.ofNanos(lastHeartbeatAt - inTouchSince));
    }

    private boolean isOutOfTouch() {
        return time.nanos() - lastHeartbeatAt > Evictions.IN_TOUCH.toNanos();
    }
}
