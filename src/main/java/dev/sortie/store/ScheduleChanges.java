package dev.sortie.store;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Gathers a transaction's changes to schedules, and writes them in batches. */
final class ScheduleChanges {
    private static final long CLOSED_KEYS_KEPT_MILLIS = Duration.ofDays(1).toMillis();

    private final Sql sql;
    private final long wallMillis;
    private final Map<String, @Nullable Object[]> states = new LinkedHashMap<>();
    private final Map<String, String> missions = new LinkedHashMap<>();
    private final Set<String> closedKeys = new TreeSet<>();

    ScheduleChanges(Sql sql, long wallMillis) {
        this.sql = sql;
        this.wallMillis = wallMillis;
    }

    void add(Change.OfSchedule change, int shard) {
        if (change instanceof Change.PutSchedule put) {
            states.put(put.name(), Sql.row(put.name(), shard, put.state()));
            if (put.mission() != null) {
                missions.put(put.name(), put.mission());
            }
        } else if (change instanceof Change.DeleteSchedule delete) {
            states.remove(delete.name());
            missions.remove(delete.name());
            sql.update("delete from schedules where name = ?", delete.name());
            sql.update("delete from schedule_missions where name = ?", delete.name());
        } else if (change instanceof Change.CloseKey close) {
            closedKeys.add(close.key());
        }
    }

    void finish() {
        sql.batch(
                "insert into schedules (name, shard, state) values (?, ?, ?) on conflict (name) do update set state = excluded.state",
                states.values(),
                row -> row);
        sql.batch(
                "insert into schedule_missions (name, body) values (?, ?) on conflict (name) do update set body = excluded.body",
                missions.entrySet(),
                mission -> Sql.row(mission.getKey(), mission.getValue()));
        if (!closedKeys.isEmpty()) {
            sql.update(
                    "delete from claims where mission >= ? and mission < ?",
                    closedAt(0),
                    closedAt(wallMillis - CLOSED_KEYS_KEPT_MILLIS));
            sql.batch(
                    "insert into claims (hash, fingerprint, mission) values (?, '', ?) on conflict (hash) do nothing",
                    closedKeys,
                    key -> Sql.row(key, closedAt(wallMillis)));
        }
    }

    /** Stands where a claim names its mission. It sorts by its time, and after every mission's id. */
    private static String closedAt(long millis) {
        return "skipped-" + StringUtils.leftPad(Long.toString(Math.max(0, millis)), 15, '0');
    }
}
