package dev.sortie.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.RowMapper;

/**
 * Keeps the tables that {@link Listing} searches, in the transactions that change the missions. A mission's rows are
 * written when it is created and when it ends, so the checkpoints in between cost nothing here.
 */
final class MissionIndex {
    /** A mission's id is made a moment before the mission. A longer way between the two times is stored. */
    static final long USUAL_SKEW_MILLIS = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(MissionIndex.class);
    private static final int BATCH = 1000;
    private static final int BATCHES_PER_LOG_LINE = 100;
    private static final String SELECT = "select id, robot, state, ended_at, summary from missions ";
    private static final RowMapper<Entry> ENTRY = (row, n) -> new Entry(
            row.getString(1),
            row.getString(2),
            row.getString(3),
            row.getObject(4) == null ? null : row.getLong(4),
            IndexedFields.of(row.getString(5)));

    record Entry(
            String id,
            @Nullable String robot,
            String state,
            @Nullable Long endedAt,
            IndexedFields fields) {
        static Entry of(MissionRow row) {
            return new Entry(row.id(), row.robot(), row.state(), row.endedAt(), IndexedFields.of(row.summary()));
        }
    }

    private MissionIndex() {}

    /** Follows the insertion of these missions. */
    static void created(Sql sql, Collection<Entry> missions) {
        sql.batch(
                "insert into mission_names (id, created_at, skew, name) values (?, ?, ?, ?) on conflict do nothing",
                missions,
                mission -> {
                    long createdAt = mission.fields().createdMillis();
                    long skew = Math.abs(createdAt - Ids.millisOf(mission.id()));
                    return Sql.row(
                            mission.id(),
                            createdAt,
                            skew > USUAL_SKEW_MILLIS ? skew : null,
                            IndexedFields.fold(
                                    requireNonNullElse(mission.fields().name(), "")));
                });
        sql.batch(
                "insert into mission_terms (term, id) values (?, ?) on conflict do nothing",
                terms(missions),
                row -> row);
        updated(sql, missions);
    }

    /** Follows a change that leaves these missions' names, labels and trees as they were. */
    static void updated(Sql sql, Collection<Entry> missions) {
        sql.batch(
                """
                insert into outcomes (id, created_at, ended_at, lifetime, duration, state, tree, robot, failed_node)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?)
                on conflict (id) do update set ended_at = excluded.ended_at, lifetime = excluded.lifetime,
                    duration = excluded.duration, state = excluded.state, failed_node = excluded.failed_node
                """,
                missions.stream().filter(mission -> mission.endedAt() != null).toList(),
                mission -> Sql.row(
                        mission.id(),
                        mission.fields().createdMillis(),
                        mission.endedAt(),
                        Lifetimes.classOf(mission.id(), requireNonNull(mission.endedAt())),
                        mission.fields().durationMillis(),
                        mission.state(),
                        mission.fields().tree(),
                        mission.robot(),
                        mission.fields().failedNode()));
    }

    /** Comes before the missions' own rows change or go, since those tell which terms they have. */
    static void remove(Sql sql, List<String> ids) {
        sql.batch("delete from mission_terms where term = ? and id = ?", terms(stored(sql, ids)), row -> row);
        sql.batch("delete from mission_names where id = ?", ids, id -> Sql.row(id));
        sql.batch("delete from outcomes where id = ?", ids, id -> Sql.row(id));
    }

    static List<Entry> stored(Sql sql, List<String> ids) {
        return ids.isEmpty()
                ? List.of()
                : sql.list(SELECT + "where id in (" + Sql.repeat("?", ids.size()) + ")", ENTRY, ids.toArray());
    }

    /**
     * Adds the missions that an earlier release stored. Each batch commits how far it has come, so a crash loses no
     * progress, and replicas that start together share the work.
     */
    static void backfill(Database database) {
        for (int batch = 0; database.read().number("select count(*) from index_backfill") > 0; batch++) {
            if (batch % BATCHES_PER_LOG_LINE == 0) {
                LOG.info("Making stored missions searchable; {} so far", batch * BATCH);
            }
            database.write(MissionIndex::backfillBatch);
        }
    }

    private static int backfillBatch(Sql sql) {
        List<String> locked = sql.texts("update index_backfill set last_id = last_id returning last_id");
        if (locked.isEmpty()) {
            return 0;
        }
        List<Entry> missions = sql.list(SELECT + "where id > ? order by id limit ?", ENTRY, locked.get(0), BATCH);
        created(sql, missions);
        sql.batch(
                "update missions set waiting_for = ? where id = ?",
                missions.stream()
                        .filter(mission -> mission.fields().waitingFor() != null)
                        .toList(),
                mission -> Sql.row(mission.fields().waitingFor(), mission.id()));
        return missions.size() < BATCH
                ? sql.update("delete from index_backfill")
                : sql.update(
                        "update index_backfill set last_id = ?",
                        missions.get(BATCH - 1).id());
    }

    private static List<@Nullable Object[]> terms(Collection<Entry> missions) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        missions.forEach(mission -> mission.fields().terms().forEach(term -> rows.add(Sql.row(term, mission.id()))));
        return rows;
    }
}
