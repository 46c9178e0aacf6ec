package dev.sortie.store;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fleet's events, a row for each commit. The counter's row lock makes ids rise in the order of commits.
 *
 * <p>A restored store cannot be told from one that was only switched off, and its counter is behind the ids that clients
 * have. So each commit moves the counter on to the clock, and names the event before it. An id that is not in this
 * chain belongs to an event that the store does not have.
 */
final class FleetEventTable {
    private static final int EVENTS_PER_ROW = 500;
    private static final int ROWS_PER_READ = 32;
    private static final long IDS_PER_MILLI = 1000;

    /** In the year 2223. A clock that is set to nonsense must not take ids past 2^53, where JavaScript rounds them. */
    private static final long LATEST_MILLIS = 8_000_000_000_000L;

    private record Row(long lastId, @Nullable Long previousId, String events) {}

    private FleetEventTable() {}

    static void append(Sql sql, List<Change.Announce> events, long wallMillis) {
        if (events.isEmpty()) {
            return;
        }
        // The rows are encoded first, with ids that count from 0, so that the counter is locked only briefly.
        List<Row> rows = new ArrayList<>();
        for (int from = 0; from < events.size(); from += EVENTS_PER_ROW) {
            int to = Math.min(events.size(), from + EVENTS_PER_ROW);
            rows.add(new Row(to, null, encode(events.subList(from, to))));
        }
        long floor = Math.min(wallMillis, LATEST_MILLIS) * IDS_PER_MILLI;
        long[] counter = sql.list(
                        """
                update counters set previous = value, value = case when value > ? then value else ? end + ?
                where name = 'events' returning previous, value
                """, (row, n) -> new long[] {row.getLong(1), row.getLong(2)}, floor, floor, events.size())
                .get(0);
        long previousId = counter[0];
        long start = counter[1] - events.size();
        sql.batch(
                "insert into fleet_events (last_id, previous_id, created_at, events) values (?, ?, ?, ?)",
                rows,
                row -> Sql.row(
                        start + row.lastId(),
                        row.lastId() <= EVENTS_PER_ROW ? previousId : null,
                        wallMillis,
                        row.events()));
    }

    private static String encode(List<Change.Announce> events) {
        return Json.write(events.stream()
                .map(event -> Arrays.asList(event.type(), event.robot(), event.data()))
                .toList());
    }

    static long lastId(Sql sql) {
        return sql.number("select value from counters where name = 'events'");
    }

    static List<FleetEvent> after(Sql sql, long after, int limit) {
        List<FleetEvent> events = new ArrayList<>();
        long read = after;
        List<Row> rows;
        do {
            rows = sql.list(
                    "select last_id, previous_id, events from fleet_events where last_id > ? order by last_id limit ?",
                    (row, n) ->
                            new Row(row.getLong(1), row.getObject(2) == null ? null : row.getLong(2), row.getString(3)),
                    read,
                    ROWS_PER_READ);
            for (Row row : rows) {
                String[][] stored = Json.read(row.events(), String[][].class);
                long id = row.lastId() - stored.length;
                if (read <= id && read != requireNonNullElse(row.previousId(), id)) {
                    return events;
                }
                for (String[] event : stored) {
                    if (++id > after && events.size() < limit) {
                        events.add(new FleetEvent(id, event[0], event[1], event[2]));
                    }
                }
                if (events.size() >= limit) {
                    return events;
                }
                read = row.lastId();
            }
        } while (rows.size() == ROWS_PER_READ);
        return events;
    }

    /** Removes the oldest rows, up to the first that is as new as the cutoff, so that what remains has no gap. */
    static int prune(Sql sql, long cutoff, int limit) {
        long last = 0;
        for (long[] row : sql.list(
                "select last_id, created_at from fleet_events order by last_id limit ?",
                (row, n) -> new long[] {row.getLong(1), row.getLong(2)},
                limit)) {
            if (row[1] >= cutoff) {
                break;
            }
            last = row[0];
        }
        return sql.update("delete from fleet_events where last_id <= ?", last);
    }
}
