package dev.sortie.store;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * The table of the replicas that make up the cluster. When the network fails, it decides who goes on. Every method
 * blocks, and throws if the store fails.
 */
public interface ReplicaRows {
    /**
     * One row.
     *
     * @param silence the time since its last heartbeat
     * @param joinedAt the store's clock when it was added
     */
    record Replica(String id, String address, Duration silence, long joinedAt, Complaints complaints) {}

    /**
     * What a replica says of the others, by their ids.
     *
     * @param missed those that have failed to answer it lately, if only for a moment
     * @param lost those that have not answered it for too long
     */
    record Complaints(Set<String> missed, Set<String> lost) {
        public static final Complaints NONE = new Complaints(Set.of(), Set.of());
    }

    List<Replica> all();

    /** Makes this replica the only one in the table, unless another has sent a heartbeat within {@code timeout}. */
    boolean bootstrap(String id, String address, Duration timeout);

    /** Adds a replica, if one of the {@code members} that it has joined is in the table. */
    boolean register(String id, String address, Set<String> members);

    /**
     * Removes the replicas that {@code choose} picks from the table, which nobody else adds to or removes from meanwhile.
     * Returns them, or none if the one that asks has been evicted itself.
     */
    Set<String> evict(String by, Function<List<Replica>, Set<String>> choose);

    /** Notes that a replica is alive. Returns false if it is not in the table. */
    boolean heartbeat(String id, Complaints complaints);
}
