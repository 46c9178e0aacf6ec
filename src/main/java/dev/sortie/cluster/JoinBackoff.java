package dev.sortie.cluster;

import dev.sortie.executor.Time;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a replica from joining until every member answers it. It could join through any one of them, only to be evicted
 * again with the shards that it had taken. After repeated evictions they must have answered for longer and longer.
 */
final class JoinBackoff {
    private static final Duration BETWEEN_PINGS = Duration.ofMillis(250);

    /** A member whose latest answer was to a ping older than this is out of reach. */
    static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(2);

    private static final Duration SHORTEST = Duration.ofSeconds(2);
    private static final Duration LONGEST = Duration.ofSeconds(30);

    /** An eviction this long after the one before counts as the first. */
    private static final Duration RESET_AFTER = Duration.ofMinutes(10);

    private final Time time;
    private final Map<String, Long> answeredPingAt = new ConcurrentHashMap<>();
    private long lengthNanos;
    private long resetAt;
    private long nextPingAt;
    private long overAt;

    JoinBackoff(Time time) {
        this.time = time;
    }

    void evicted() {
        long now = time.nanos();
        lengthNanos = now >= resetAt ? 0 : Math.min(LONGEST.toNanos(), Math.max(SHORTEST.toNanos(), 2 * lengthNanos));
        resetAt = now + RESET_AFTER.toNanos();
        answeredPingAt.clear();
    }

    /** Pings the members at these addresses, and returns those that are out of reach. */
    List<String> probe(MemberNetwork network, List<String> addresses) {
        long now = time.nanos();
        answeredPingAt.keySet().retainAll(addresses);
        answeredPingAt.values().removeIf(at -> now - at > ANSWER_TIMEOUT.toNanos());
        List<String> silent = addresses.stream()
                .filter(address -> !answeredPingAt.containsKey(address))
                .toList();
        if (!silent.isEmpty()) {
            overAt = now + lengthNanos;
        }
        if (now >= nextPingAt) {
            nextPingAt = now + BETWEEN_PINGS.toNanos();
            addresses.forEach(address -> network.ping(address, () -> answeredPingAt.merge(address, now, Math::max)));
        }
        return silent;
    }

    /** Whether it is long enough since a probe last found a member out of reach. */
    boolean isOver() {
        return time.nanos() >= overAt;
    }
}
