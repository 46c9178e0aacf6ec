package dev.sortie.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Searches that may read many missions. They have connections of their own, so nothing else waits for them, and are
 * refused once they have taken {@link SearchConnections#LIMIT}. Every method blocks.
 */
public final class MissionSearch {
    /** So many searches can run at a time. */
    public static final int CONNECTIONS = 3;

    public enum Grouping {
        TREE("tree", null),
        ROBOT("robot", null),
        FAILED_NODE("failed_node", "(@.state = 'FAILED' or @.failed_node is not null)");

        private final String column;
        private final @Nullable String condition;

        Grouping(String column, @Nullable String condition) {
            this.column = column;
            this.condition = condition;
        }
    }

    /** Hears of missions that have ended. */
    public interface Tally {
        /** {@code millis} is negative for a mission that never started. */
        void add(@Nullable String key, String state, long millis);
    }

    private static final List<String> STATES = List.of("SUCCEEDED", "FAILED", "CANCELED");

    /** The duration and the state's place in {@link #STATES} as one number, since the drivers' cost is by the column. */
    private static final String OUTCOME = "(coalesce(@.duration, -1) + 2) * 4"
            + " + case @.state when 'SUCCEEDED' then 0 when 'FAILED' then 1 when 'CANCELED' then 2 end";

    private final Database database;

    MissionSearch(Database database) {
        this.database = database;
    }

    /** Summaries of missions, newest first. {@code before} is an id. */
    public List<String> summaries(MissionFilter filter, @Nullable String before, int limit) {
        return database.searches().run(SearchConnections.LIMIT, sql -> Listing.page(sql, filter, before, limit));
    }

    /** Goes through the missions that meet the filter and have ended. */
    public <T extends Tally> T tally(MissionFilter filter, Grouping grouping, T tally) {
        return database.searches().run(SearchConnections.LIMIT, sql -> {
            Listing.outcomes(sql, filter, OUTCOME + ", @." + grouping.column, grouping.condition, row -> {
                long outcome = row.getLong(1);
                if (outcome != 0) {
                    // SQLite's driver gives bytes sooner than text.
                    byte[] key = row.getBytes(2);
                    tally.add(
                            key == null ? null : new String(key, UTF_8),
                            STATES.get((int) (outcome % 4)),
                            outcome / 4 - 2);
                }
            });
            return tally;
        });
    }
}
