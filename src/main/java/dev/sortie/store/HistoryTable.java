package dev.sortie.store;

import java.util.List;
import java.util.stream.IntStream;

/** Adds and removes the rows of records, and keeps count of what they all take. */
final class HistoryTable {
    /**
     * A row's size in the store. Beside its content it has a header and an entry in the index, and pages are never quite
     * full.
     */
    static final String SIZE =
            "(%1$s + %1$s / 16 + 160)".formatted("coalesce(octet_length(packed), octet_length(entries))");

    /** What a row adds to the count. Those of 0.1.0 add nothing, or an upgrade could remove them. */
    static final String COUNTED = "(case when packed is null then 0 else " + SIZE + " end)";

    // The most that one transaction removes, so that commits hardly wait for it.
    static final int BATCH = 2000;
    private static final long BYTES_A_BATCH = 4 << 20;

    private HistoryTable() {}

    /** {@code shard} is one whose row the transaction has locked. */
    static void append(Sql sql, List<Change.AppendHistory> parts, List<RecordStore.Segment> segments, int shard) {
        // A part is left out if its mission is gone, as nothing would ever remove it. It is also left out if a later
        // segment exists: the commit is then a repeat, and the part may have been merged since.
        int[] added = sql.batch(
                """
                insert into history (mission, part, entries, packed) select id, ?, '', ? from missions
                where id = ? and (select 1 from segments where mission = ? and part > ? limit 1) is null
                on conflict do nothing
                """,
                parts,
                part -> Sql.row(part.number(), part.packed(), part.mission(), part.mission(), part.number()));
        long bytes = IntStream.range(0, added.length)
                .mapToLong(i -> added[i] * size(parts.get(i).packed()))
                .sum();
        if (bytes > 0) {
            sql.update("update shards set record_bytes = record_bytes + ? where id = ?", bytes, shard);
        }
        sql.batch("""
                insert into segments (mission, part, tick, began_at, bytes_before) select id, ?, ?, ?, -1 from missions
                where id = ? on conflict do nothing
                """, segments, segment -> Sql.row(segment.part(), segment.tick(), segment.at(), segment.mission()));
    }

    static long size(byte[] packed) {
        return packed.length + packed.length / 16 + 160L;
    }

    /** Whoever changes stored rows calls this first, so that replicas take turns. */
    static void lock(Sql sql) {
        count(sql, 0);
    }

    static void count(Sql sql, long change) {
        sql.update("update counters set value = value + ? where name = 'records'", change);
    }

    /** Removes a batch of the rows that meet a condition, lowest parts first. Returns whether that was all. */
    static boolean remove(Sql sql, String condition, Object... arguments) {
        lock(sql);
        String rows = " from history where " + condition + " order by mission, part limit ";
        List<Long> found = sql.list("select " + SIZE + rows + BATCH, (row, n) -> row.getLong(1), arguments);
        int taken = 0;
        for (long bytes = 0; taken < found.size() && bytes < BYTES_A_BATCH; taken++) {
            bytes += found.get(taken);
        }
        List<Long> removed = sql.list(
                "delete from history where (mission, part) in (select mission, part" + rows + taken + ") returning "
                        + COUNTED,
                (row, n) -> row.getLong(1),
                arguments);
        count(sql, -removed.stream().mapToLong(Long::longValue).sum());
        return taken == found.size() && taken < BATCH;
    }

    /** Removes a batch of these missions' rows. Returns whether that was all. */
    static boolean removeRecords(Sql sql, List<String> missions) {
        String condition = "mission in (" + Sql.repeat("?", missions.size()) + ")";
        boolean all = remove(sql, condition, missions.toArray());
        if (all) {
            sql.update("delete from segments where " + condition, missions.toArray());
        }
        return all;
    }
}
