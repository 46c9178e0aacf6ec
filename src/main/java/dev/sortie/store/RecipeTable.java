package dev.sortie.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Writes each recipe once, however many missions share it. A commit skips a recipe that it marked as used within
 * {@link #TRUSTED}, and pruning spares one for the far longer {@link #SPARED}, so the two cannot race.
 */
final class RecipeTable {
    static final Duration TRUSTED = Duration.ofHours(1);
    static final Duration SPARED = Duration.ofDays(1);

    private final Cache<String, Long> markedAt =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    void touch(Sql sql, Map<String, String> bodies, long wallMillis) {
        List<String> due = bodies.keySet().stream()
                .filter(hash -> !trusted(hash, wallMillis))
                .toList();
        sql.batch("""
                insert into recipes (hash, used_at, body) values (?, ?, ?)
                on conflict (hash) do update set used_at = excluded.used_at where recipes.used_at < excluded.used_at
                """, due, hash -> Sql.row(hash, wallMillis, bodies.get(hash)));
        due.forEach(hash -> markedAt.put(hash, wallMillis));
    }

    private boolean trusted(String hash, long wallMillis) {
        Long marked = markedAt.getIfPresent(hash);
        return marked != null && Math.abs(wallMillis - marked) < TRUSTED.toMillis();
    }

    /** Call when a transaction fails: what it marked is not stored, and the database may be another by now. */
    void forget() {
        markedAt.invalidateAll();
    }

    /** Removes up to {@code limit} recipes that no mission has, if none was submitted with them since the cutoff. */
    static int prune(Sql sql, long cutoff, int limit) {
        long usedBefore = cutoff - SPARED.toMillis();
        // The outer condition is checked again on a row that a commit marks meanwhile.
        return sql.update("""
                delete from recipes where used_at < ? and hash in (
                  select hash from recipes
                  where used_at < ? and (select 1 from missions where recipe = recipes.hash limit 1) is null
                        and (select 1 from earlier_recipes where recipe = recipes.hash limit 1) is null
                  order by used_at limit ?)
                """, usedBefore, usedBefore, limit);
    }
}
