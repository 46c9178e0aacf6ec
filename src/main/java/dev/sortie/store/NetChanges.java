package dev.sortie.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a transaction's changes and writes what they add up to: a mission that changed three times is one row. */
final class NetChanges {
    /** With a plain "is null", PostgreSQL would look for the id by reading the whole index of unfinished missions. */
    static final String IF_UNFINISHED = "where id = ? and coalesce(ended_at, -1) = -1";

    private record Robot(int shard, Change.PutRobot put) {}

    private final Sql sql;
    private final RecipeTable recipes;
    private final long wallMillis;
    private final ScheduleChanges schedules;
    private final Map<String, String> recipeBodies = new TreeMap<>();
    private final Map<String, MissionRow> created = new LinkedHashMap<>();
    private final Map<String, MissionRow> updated = new LinkedHashMap<>();
    private final Map<String, Change.UpdateCheckpoint> checkpoints = new LinkedHashMap<>();
    private final List<Change.AppendHistory> history = new ArrayList<>();
    private final List<RecordStore.Segment> segments = new ArrayList<>();
    private final Map<String, Robot> robots = new LinkedHashMap<>();
    private final Map<String, @Nullable Object[]> robotStates = new LinkedHashMap<>();
    private final List<Change.ReplaceRecipe> replacements = new ArrayList<>();
    private final DocumentTable documents = new DocumentTable();
    private final List<Change.MoveMission> moves = new ArrayList<>();
    private final List<Change.Announce> events = new ArrayList<>();

    private int lockedShard;

    NetChanges(Sql sql, RecipeTable recipes, long wallMillis) {
        this.sql = sql;
        this.recipes = recipes;
        this.wallMillis = wallMillis;
        schedules = new ScheduleChanges(sql, wallMillis);
    }

    /** Removals take effect at once, the rest in {@link #finish}. */
    void add(Change change, int shard) {
        if (change instanceof Change.CreateMission create) {
            recipeBodies.put(create.row().recipe(), create.recipe());
            created.put(create.row().id(), create.row());
            updated.remove(create.row().id());
        } else if (change instanceof Change.UpdateMission update) {
            String id = update.row().id();
            (created.containsKey(id) ? created : updated).put(id, update.row());
            checkpoints.remove(id);
        } else if (change instanceof Change.UpdateCheckpoint update) {
            checkpoints.put(update.id(), update);
        } else if (change instanceof Change.AppendHistory part) {
            history.add(part);
            lockedShard = shard;
        } else if (change instanceof Change.BeginSegment begin) {
            segments.add(begin.segment());
        } else if (change instanceof Change.Announce event) {
            events.add(event);
        } else if (change instanceof Change.DeleteMission delete) {
            created.remove(delete.id());
            history.removeIf(part -> part.mission().equals(delete.id()));
            for (boolean all = false; !all; ) {
                all = HistoryTable.removeRecords(sql, List.of(delete.id()));
            }
            deleteMissions(sql, List.of(delete.id()));
        } else if (change instanceof Change.PutDocument put) {
            documents.put(put.document());
        } else if (change instanceof Change.MoveMission move) {
            moves.add(move);
        } else if (change instanceof Change.PutRobot put) {
            robots.put(put.id(), new Robot(shard, put));
        } else if (change instanceof Change.ReplaceRecipe replace) {
            recipeBodies.put(replace.hash(), replace.body());
            replacements.add(replace);
        } else if (change instanceof Change.SetFleetHold set) {
            sql.update("update shards set hold = ? where id = ?", set.hold(), shard);
        } else if (change instanceof Change.OutageHandled) {
            sql.update("update shards set outage = 0, restored = 0 where id = ?", shard);
        } else if (change instanceof Change.OfSchedule ofSchedule) {
            schedules.add(ofSchedule, shard);
        } else if (change instanceof Change.PutRobotState put) {
            robotStates.put(put.id(), Sql.row(put.id(), shard, put.state()));
        } else if (change instanceof Change.DeleteRobot delete) {
            robotStates.remove(delete.id());
            sql.update("delete from robot_states where id = ?", delete.id());
            robots.remove(delete.id());
            sql.update("delete from robots where id = ?", delete.id());
        } else {
            throw new IllegalArgumentException("No SQL for " + change.getClass());
        }
    }

    /** Their records have to be removed first. */
    static void deleteMissions(Sql sql, List<String> ids) {
        MissionIndex.remove(sql, ids);
        sql.batch("delete from missions where id = ?", ids, id -> Sql.row(id));
        sql.batch("delete from claims where mission = ?", ids, id -> Sql.row(id));
        sql.batch("delete from earlier_recipes where mission = ?", ids, id -> Sql.row(id));
    }

    void finish() {
        sql.batch(
                """
                insert into robots (id, shard, spec) values (?, ?, ?)
                on conflict (id) do update set shard = excluded.shard, spec = excluded.spec
                """,
                robots.values(),
                robot -> Sql.row(robot.put().id(), robot.shard(), robot.put().spec()));
        sql.batch(
                "insert into robot_states (id, shard, state) values (?, ?, ?) on conflict (id) do update set state = excluded.state",
                robotStates.values(),
                row -> row);
        recipes.touch(sql, recipeBodies, wallMillis);
        writeMissions();
        HistoryTable.append(sql, history, segments, lockedShard);
        schedules.finish();
        sql.batch(
                "update missions set shard = ?, robot = ? where id = ?",
                moves,
                move -> Sql.row(move.shard(), move.robot(), move.id()));
        documents.write(sql);
        FleetEventTable.append(sql, events, wallMillis);
    }

    private void writeMissions() {
        // A mission with another tree is indexed afresh.
        List<String> replaced = replacements.stream()
                .map(Change.ReplaceRecipe::mission)
                .distinct()
                .toList();
        MissionIndex.remove(sql, replaced);
        Map<String, MissionIndex.Entry> entries = Stream.concat(created.values().stream(), updated.values().stream())
                .collect(Collectors.toMap(MissionRow::id, MissionIndex.Entry::of));
        Function<MissionRow, MissionIndex.Entry> entry = row -> requireNonNull(entries.get(row.id()));
        sql.batch(
                """
                insert into missions (id, shard, robot, state, ended_at, recipe, summary, checkpoint, waiting_for)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?)
                on conflict (id) do update set state = excluded.state, ended_at = excluded.ended_at,
                  summary = excluded.summary, checkpoint = excluded.checkpoint, waiting_for = excluded.waiting_for
                """,
                created.values(),
                row -> Sql.row(
                        row.id(),
                        row.shard(),
                        row.robot(),
                        row.state(),
                        row.endedAt(),
                        row.recipe(),
                        row.summary(),
                        row.checkpoint(),
                        entry.apply(row).fields().waitingFor()));
        // A commit that is repeated in parts must not bring an ended mission back, however briefly.
        int[] found = sql.batch(
                "update missions set state = ?, ended_at = ?, summary = ?, checkpoint = ?, waiting_for = ? "
                        + IF_UNFINISHED,
                updated.values(),
                row -> Sql.row(
                        row.state(),
                        row.endedAt(),
                        row.summary(),
                        row.checkpoint(),
                        entry.apply(row).fields().waitingFor(),
                        row.id()));
        sql.batch(
                "update missions set checkpoint = ? " + IF_UNFINISHED,
                checkpoints.values(),
                update -> Sql.row(update.checkpoint(), update.id()));
        List<MissionIndex.Entry> changed = updated.values().stream().map(entry).toList();
        MissionIndex.created(sql, created.values().stream().map(entry).toList());
        MissionIndex.updated(
                sql,
                IntStream.range(0, found.length)
                        .filter(i -> found[i] > 0)
                        .mapToObj(changed::get)
                        .toList());
        MissionIndex.created(sql, MissionIndex.stored(sql, replaced));
        sql.batch(
                "update missions set recipe = ? where id = ?",
                replacements,
                replace -> Sql.row(replace.hash(), replace.mission()));
        sql.batch(
                "insert into earlier_recipes (mission, recipe) values (?, ?) on conflict do nothing",
                replacements,
                replace -> Sql.row(replace.mission(), replace.earlier()));
    }
}
