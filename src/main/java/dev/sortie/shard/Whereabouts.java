package dev.sortie.shard;

import dev.sortie.store.Ids;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Where in this process the missions are that have left the shard that their ids name. For any thread. */
public final class Whereabouts {
    private final Map<String, Integer> away = new ConcurrentHashMap<>();

    /** For each mission, how many of its moves from here have yet to be confirmed. */
    private final Map<String, Integer> leaving = new ConcurrentHashMap<>();

    private final AtomicLong moves = new AtomicLong();

    /** Null if it is in the shard that its id names, or not in this process. */
    public @Nullable Integer shardOf(String mission) {
        return away.get(mission);
    }

    public boolean isBetweenShards(String mission) {
        return leaving.containsKey(mission);
    }

    /** Rises whenever any mission comes or goes, so a caller can tell that it may just have missed one. */
    public long moves() {
        return moves.get();
    }

    void entered(String mission, int shard) {
        if (Ids.shardOfMission(mission) != shard) {
            away.put(mission, shard);
        }
    }

    void left(String mission, int shard) {
        away.remove(mission, shard);
    }

    void shardClosed(int shard) {
        away.values().removeIf(its -> its == shard);
    }

    void moveBegan(String mission) {
        leaving.merge(mission, 1, Integer::sum);
        moves.incrementAndGet();
    }

    void moveEnded(String mission) {
        moves.incrementAndGet();
        leaving.computeIfPresent(mission, (same, count) -> count == 1 ? null : count - 1);
    }
}
