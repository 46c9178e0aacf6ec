package dev.sortie.store;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

final class SqlScheduleStore implements ScheduleStore {
    private final Database database;

    SqlScheduleStore(Database database) {
        this.database = database;
    }

    @Override
    public Map<String, String> inShard(int shard) {
        return states("select name, state from schedules where shard = ?", shard);
    }

    @Override
    public SortedMap<String, String> page(String after, int limit) {
        return states("select name, state from schedules where name > ? order by name limit ?", after, limit);
    }

    @Override
    public @Nullable String state(String name) {
        return database.read().text("select state from schedules where name = ?", name);
    }

    @Override
    public @Nullable String mission(String name) {
        return database.read().text("select body from schedule_missions where name = ?", name);
    }

    private SortedMap<String, String> states(String query, Object... arguments) {
        SortedMap<String, String> states = new TreeMap<>();
        database.read()
                .list(query, (row, n) -> Map.entry(row.getString(1), row.getString(2)), arguments)
                .forEach(row -> states.put(row.getKey(), row.getValue()));
        return states;
    }
}
