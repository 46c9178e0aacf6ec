package dev.sortie.cluster;

import dev.sortie.store.ReplicaRows.Complaints;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Remembers when each peer failed to answer this replica. */
final class UnreachablePeers {
    /**
     * How long a peer must be unreachable to count as lost. While it has the database it goes on driving its robots, so
     * a short fault can be waited out. Requests that wait for it are still served before they time out.
     */
    private static final Duration LOST = Duration.ofSeconds(5);

    /** Longer than {@link #LOST}, so that a link that failed together with a lost one is known when that is judged. */
    private static final Duration REMEMBERED = LOST.plusSeconds(2);

    private final Map<String, Long> unreachableSince = new HashMap<>();
    private final Map<String, Long> lastMissedAt = new HashMap<>();

    Complaints note(Set<String> unreachable, long nanos) {
        unreachableSince.keySet().retainAll(unreachable);
        for (String peer : unreachable) {
            unreachableSince.putIfAbsent(peer, nanos);
            lastMissedAt.put(peer, nanos);
        }
        lastMissedAt.values().removeIf(at -> nanos - at > REMEMBERED.toNanos());
        return new Complaints(
                Set.copyOf(lastMissedAt.keySet()),
                unreachableSince.entrySet().stream()
                        .filter(peer -> nanos - peer.getValue() >= LOST.toNanos())
                        .map(Map.Entry::getKey)
                        .collect(Collectors.toSet()));
    }

    /** For when this replica has not looked for a while, so that a peer may have answered in between. */
    void startOver() {
        unreachableSince.clear();
    }
}
