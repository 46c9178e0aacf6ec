package dev.sortie.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

final class SqlRecordStore implements RecordStore {
    private static final String SELECT_SEGMENT = "select mission, part, tick, began_at from segments where ";
    private static final RowMapper<Segment> SEGMENT =
            (row, n) -> new Segment(row.getString(1), row.getInt(2), row.getLong(3), row.getLong(4));
    private static final String FROM_PART = " from history where mission = ? and part >= ? order by part limit ?";
    private static final int MISSIONS_A_BATCH = 200;

    private record Ended(String mission, long at) {}

    private final Database database;

    SqlRecordStore(Database database) {
        this.database = database;
    }

    @Override
    public List<Block> blocks(String mission, int from, int limit) {
        return database.read()
                .list(
                        "select coalesce(first_part, part), part, packed, entries" + FROM_PART,
                        (row, n) -> {
                            byte[] packed = row.getBytes(3);
                            byte[] bytes =
                                    packed != null ? packed : row.getString(4).getBytes(UTF_8);
                            return new Block(row.getInt(1), row.getInt(2), bytes, packed == null);
                        },
                        mission,
                        from,
                        limit);
    }

    @Override
    public List<Extent> extents(String mission, int from, int limit) {
        return database.read()
                .list(
                        "select coalesce(first_part, part), part, coalesce(octet_length(packed), octet_length(entries))"
                                + FROM_PART,
                        (row, n) -> new Extent(row.getInt(1), row.getInt(2), row.getLong(3)),
                        mission,
                        from,
                        limit);
    }

    @Override
    public @Nullable Segment firstKept(String mission) {
        return segment(
                "mission = ? and part = (select min(part) from segments where mission = ?) and bytes_before = 0",
                mission,
                mission);
    }

    @Override
    public @Nullable Segment beforePart(String mission, int part) {
        return segment("mission = ? and part < ? order by part desc", mission, part);
    }

    @Override
    public @Nullable Segment beforeTick(String mission, long tick) {
        return segment("mission = ? and tick < ? order by tick desc, part desc", mission, tick);
    }

    @Override
    public @Nullable Segment beforeTime(String mission, long at) {
        return segment("mission = ? and began_at < ? order by began_at desc, part desc", mission, at);
    }

    @Override
    public @Nullable Segment fromPart(String mission, int part) {
        return segment("mission = ? and part >= ? order by part", mission, part);
    }

    @Override
    public long bytes(String mission) {
        // The segments up to the last compacted one know their size. Only the rows after those are looked at.
        Segment open = segment("mission = ? and bytes_before >= 0 order by part desc", mission);
        int from = open == null ? 1 : open.part();
        Sql sql = database.read();
        return sql.number(
                        "select coalesce(sum(bytes_before), 0) from segments where mission = ? and part <= ? and bytes_before > 0",
                        mission,
                        from)
                + size(sql, mission, 0, 1)
                + size(sql, mission, from, Integer.MAX_VALUE);
    }

    @Override
    public long totalBytes() {
        return database.read()
                .number(
                        "select value + (select coalesce(sum(record_bytes), 0) from shards) from counters where name = 'records'");
    }

    @Override
    public List<Segment> uncompacted(int limit) {
        return database.read().list(SELECT_SEGMENT + "bytes_before < 0 order by began_at limit ?", SEGMENT, limit);
    }

    @Override
    public void merge(String mission, Block merged, int count) {
        String range = "mission = ? and part >= ? and part <= ?";
        database.write(sql -> {
            HistoryTable.lock(sql);
            List<Extent> found = sql.list(
                    "select coalesce(first_part, part), part from history where " + range + " order by part",
                    (row, n) -> new Extent(row.getInt(1), row.getInt(2), 0),
                    mission,
                    merged.first(),
                    merged.last());
            if (found.size() != count
                    || found.get(0).first() != merged.first()
                    || found.get(count - 1).last() != merged.last()) {
                return 0;
            }
            HistoryTable.remove(sql, range, mission, merged.first(), merged.last());
            HistoryTable.count(sql, HistoryTable.size(merged.bytes()));
            return sql.update(
                    "insert into history (mission, first_part, part, entries, packed) values (?, ?, ?, '', ?)",
                    mission,
                    merged.first(),
                    merged.last(),
                    merged.bytes());
        });
    }

    @Override
    public void compacted(Segment next) {
        database.write(sql -> {
            HistoryTable.lock(sql);
            long from = sql.number(
                    "select coalesce(max(part), 1) from segments where mission = ? and part < ?",
                    next.mission(),
                    next.part());
            // Zero would say that the record has lost its start.
            return sql.update(
                    "update segments set bytes_before = ? where mission = ? and part = ? and bytes_before < 0",
                    Math.max(1, size(sql, next.mission(), from, next.part())),
                    next.mission(),
                    next.part());
        });
    }

    @Override
    public boolean removeOldest(String mission) {
        Segment next = segment("mission = ? and bytes_before <> 0 order by part", mission);
        if (next != null) {
            removeBefore(next);
        }
        return next != null;
    }

    @Override
    public boolean removeOldestOfAll(long excess, long endedBefore) {
        Segment next = segment("bytes_before <> 0 order by began_at");
        Sql read = database.read();
        long until = read.number("select value from counters where name = 'records_removed_until'");
        List<Ended> ended = read.list(
                "select id, ended_at from missions where ended_at > ? and ended_at < ? order by ended_at limit ?",
                (row, n) -> new Ended(row.getString(1), row.getLong(2)),
                until,
                next == null ? endedBefore : Math.min(endedBefore, next.at()),
                MISSIONS_A_BATCH);
        if (!ended.isEmpty()) {
            removeEnded(ended, excess);
        } else if (next != null) {
            removeBefore(next);
        }
        return next != null || !ended.isEmpty();
    }

    private void removeEnded(List<Ended> oldest, long excess) {
        List<Ended> ended = new ArrayList<>();
        for (long bytes = 0; bytes < excess && ended.size() < oldest.size(); ) {
            Ended next = oldest.get(ended.size());
            ended.add(next);
            bytes += size(database.read(), next.mission(), 0, Integer.MAX_VALUE);
        }
        long last = ended.get(ended.size() - 1).at();
        // The batch may have ended among missions of one millisecond.
        List<String> missions = Stream.concat(
                        ended.stream().map(Ended::mission),
                        database.read().texts("select id from missions where ended_at = ?", last).stream())
                .distinct()
                .toList();
        drain(sql -> HistoryTable.removeRecords(sql, missions));
        database.write(sql -> sql.update(
                "update counters set value = ? where name = 'records_removed_until' and value < ?", last, last));
        Retention.letCommitsPass();
    }

    private void removeBefore(Segment next) {
        drain(sql -> {
            boolean all =
                    HistoryTable.remove(sql, "mission = ? and part > 0 and part < ?", next.mission(), next.part());
            if (all) {
                sql.update("delete from segments where mission = ? and part < ?", next.mission(), next.part());
                sql.update(
                        "update segments set bytes_before = 0 where mission = ? and part = ?",
                        next.mission(),
                        next.part());
            }
            return all;
        });
    }

    private void drain(Function<Sql, Boolean> batch) {
        while (!database.write(batch)) {
            Retention.letCommitsPass();
        }
    }

    private @Nullable Segment segment(String condition, Object... arguments) {
        return database.read().first(SELECT_SEGMENT + condition + " limit 1", SEGMENT, arguments);
    }

    private static long size(Sql sql, String mission, long from, long before) {
        return sql.number(
                "select coalesce(sum(" + HistoryTable.SIZE
                        + "), 0) from history where mission = ? and part >= ? and part < ?",
                mission,
                from,
                before);
    }
}
