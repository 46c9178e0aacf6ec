package dev.sortie.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** The fleet's events, a row for each commit. The counter's row lock makes ids rise in the order of commits. */
final class FleetEventTable {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final int EVENTS_PER_ROW = 500;
    private static final int ROWS_PER_READ = 32;

    private record Row(long lastId, String events) {}

    private FleetEventTable() {}

    static void append(Sql sql, List<Change.Announce> events, long wallMillis) {
        if (events.isEmpty()) {
            return;
        }
        // Ids count from this commit's start until the counter is locked, which then is held for one more exchange.
        List<Row> rows = new ArrayList<>();
        for (int from = 0; from < events.size(); from += EVENTS_PER_ROW) {
            int to = Math.min(events.size(), from + EVENTS_PER_ROW);
            rows.add(new Row(to, encode(events.subList(from, to))));
        }
        long before =
                sql.number("update counters set value = value + ? where name = 'events' returning value", events.size())
                        - events.size();
        sql.batch(
                "insert into fleet_events (last_id, created_at, events) values (?, ?, ?)",
                rows,
                row -> Sql.row(before + row.lastId(), wallMillis, row.events()));
    }

    private static String encode(List<Change.Announce> events) {
        return JSON.writeValueAsString(events.stream()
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
                    "select last_id, events from fleet_events where last_id > ? order by last_id limit ?",
                    (row, n) -> new Row(row.getLong(1), row.getString(2)),
                    read,
                    ROWS_PER_READ);
            for (Row row : rows) {
                String[][] stored = JSON.readValue(row.events(), String[][].class);
                long id = row.lastId() - stored.length;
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
