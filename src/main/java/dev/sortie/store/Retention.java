package dev.sortie.store;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes what is older than its retention, in transactions so small that commits hardly wait for them. */
final class Retention implements AutoCloseable {
    static final int BATCH = 200;

    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);
    private static final Duration BETWEEN_SWEEPS = Duration.ofSeconds(30);
    private static final Duration BETWEEN_BATCHES = Duration.ofMillis(20);

    private final Database database;
    private final StoreSettings.Keep keep;
    private final ScheduledExecutorService thread = Background.thread("store-retention");

    Retention(Database database, StoreSettings.Keep keep) {
        this.database = database;
        this.keep = keep;
    }

    void start() {
        Background.repeat(thread, BETWEEN_SWEEPS, () -> {
            try {
                sweep(System.currentTimeMillis());
            } catch (RuntimeException e) {
                LOG.warn("Old missions and events could not be removed this time: {}", e.toString());
            }
        });
    }

    void sweep(long wallMillis) {
        long endedBefore = wallMillis - keep.missions().toMillis();
        drain(sql -> pruneMissions(sql, endedBefore));
        drain(sql -> FleetEventTable.prune(sql, wallMillis - keep.events().toMillis(), BATCH));
        // Until then the mission that last used a recipe is still kept, so there is no need to look.
        drain(sql -> RecipeTable.prune(sql, endedBefore, BATCH));
    }

    private void drain(Function<Sql, Integer> batch) {
        while (!thread.isShutdown() && database.write(batch) >= BATCH) {
            letCommitsPass();
        }
    }

    static void letCommitsPass() {
        LockSupport.parkNanos(BETWEEN_BATCHES.toNanos());
    }

    /** A long history goes over several batches, and its mission with the last of them. */
    private static int pruneMissions(Sql sql, long endedBefore) {
        List<String> ids =
                sql.texts("select id from missions where ended_at < ? order by ended_at limit ?", endedBefore, BATCH);
        if (ids.isEmpty()) {
            return 0;
        }
        if (!HistoryTable.removeRecords(sql, ids)) {
            return HistoryTable.BATCH;
        }
        NetChanges.deleteMissions(sql, ids);
        return ids.size();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
