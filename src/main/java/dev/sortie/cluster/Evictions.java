package dev.sortie.cluster;

import dev.sortie.store.ReplicaRows.Complaints;
import dev.sortie.store.ReplicaRows.Replica;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Decides who must leave the cluster. It reads only the table of replicas, where each has said whom it cannot reach, so
 * a replica that is cut off comes to the same answer as the others.
 */
final class Evictions {
    /** A replica whose heartbeats are further apart than this has not been in touch with the database. */
    static final Duration IN_TOUCH = Duration.ofSeconds(3);

    /** A replica is dead when its heartbeats have ceased for this long, and it does not answer its peers either. */
    private static final Duration DEAD = Duration.ofSeconds(4);

    /** After this long without a heartbeat it is evicted even if it answers, and even with most of the others. */
    private static final Duration CUT_OFF = Duration.ofSeconds(6);

    private Evictions() {}

    /**
     * The ids of those who must leave, as the replica {@code self} reads the table.
     *
     * @param inTouchFor for how long {@code self} has been in touch with the database. Silence from before that may have
     *     been the database's fault, and does not count
     */
    static Set<String> decide(List<Replica> table, String self, Duration inTouchFor) {
        Replica own = table.stream()
                .filter(replica -> replica.id().equals(self))
                .findAny()
                .orElse(null);
        if (own == null || !isInTouch(own)) {
            return Set.of();
        }
        if (table.stream().allMatch(Evictions::isInTouch)) {
            return toMendLinks(table);
        }
        Set<String> evicted = silentFor(CUT_OFF, table, inTouchFor);
        Set<String> dead = silentFor(DEAD, table, inTouchFor);
        dead.retainAll(own.complaints().missed());
        if (2 * table.stream().filter(Evictions::isInTouch).count() >= table.size()) {
            evicted.addAll(dead);
        }
        return evicted;
    }

    private static Set<String> silentFor(Duration time, List<Replica> table, Duration inTouchFor) {
        return table.stream()
                .filter(replica -> replica.silence().compareTo(time) >= 0 && inTouchFor.compareTo(time) >= 0)
                .map(Replica::id)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * Picks replicas until no lost link is left: the one with the most bad links first, and of equals the youngest.
     * Links that have just healed count as bad too, since those of a replica that was cut off come back one by one.
     */
    private static Set<String> toMendLinks(List<Replica> table) {
        List<Replica> staying = new ArrayList<>(table);
        Set<String> evicted = new TreeSet<>();
        while (true) {
            Optional<Replica> worst = staying.stream()
                    .filter(replica -> links(replica, staying, Complaints::lost) > 0)
                    .max(Comparator.comparingLong((Replica replica) -> links(replica, staying, Complaints::missed))
                            .thenComparingLong(Replica::joinedAt)
                            .thenComparing(Replica::id));
            if (worst.isEmpty()) {
                return evicted;
            }
            staying.remove(worst.get());
            evicted.add(worst.get().id());
        }
    }

    /** The number of a replica's links about which either end complains. */
    private static long links(Replica replica, List<Replica> others, Function<Complaints, Set<String>> kind) {
        return others.stream()
                .filter(other -> kind.apply(replica.complaints()).contains(other.id())
                        || kind.apply(other.complaints()).contains(replica.id()))
                .count();
    }

    private static boolean isInTouch(Replica replica) {
        return replica.silence().compareTo(IN_TOUCH) <= 0;
    }
}
