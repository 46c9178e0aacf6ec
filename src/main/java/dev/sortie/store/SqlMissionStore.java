package dev.sortie.store;

import dev.sortie.common.Refusal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.util.Assert;
import org.sqlite.SQLiteErrorCode;

final class SqlMissionStore implements MissionStore {
    private static final String SELECT_MISSION =
            "select id, shard, robot, state, ended_at, recipe, summary, checkpoint from missions ";
    private static final RowMapper<MissionRow> MISSION = (row, n) -> new MissionRow(
            row.getString(1),
            row.getInt(2),
            row.getString(3),
            row.getString(4),
            row.getObject(5) == null ? null : row.getLong(5),
            row.getString(6),
            row.getString(7),
            row.getString(8));

    private final Database database;
    private final RecipeTable recipes = new RecipeTable();

    private final RobotSecrets secrets;

    SqlMissionStore(Database database, Encryption encryption) {
        this.database = database;
        secrets = new RobotSecrets(encryption);
    }

    @Override
    public Lease acquire(int shard, long wallMillis) {
        Assert.state(database.locked(), "This process does not hold the lock on the store");
        return database.write(sql -> {
            // The first statement locks the row, so that the last owner cannot commit between the two.
            // Only release 0.1.0 reads the generation.
            sql.update("""
                    insert into shards (id, epoch, generation, alive_at) values (?, ?, 0, 0)
                    on conflict (id) do update set generation = shards.generation + 1,
                        epoch = case when excluded.epoch > shards.epoch then excluded.epoch else shards.epoch + 1 end
                    """, shard, wallMillis / 1000);
            long aliveAt = sql.number("select alive_at from shards where id = ?", shard);
            long gap = aliveAt == 0 ? 0 : wallMillis - aliveAt;
            return sql.list(
                            """
                            update shards set alive_at = ?, downtime = downtime + ?,
                                outage = case when outage > ? then outage else ? end where id = ?
                            returning epoch, downtime
                            """,
                            (row, n) -> new Lease(shard, row.getLong(1), wallMillis, row.getLong(2)),
                            wallMillis,
                            gap,
                            gap,
                            gap,
                            shard)
                    .get(0);
        });
    }

    @Override
    public List<Outcome> commit(List<Group> groups, long wallMillis) {
        if (groups.isEmpty()) {
            return List.of();
        }
        List<Group> encrypted = groups.stream().map(secrets::encrypt).toList();
        try {
            return database.write(sql -> new Commit(sql, recipes, wallMillis).apply(encrypted));
        } catch (RuntimeException | Error e) {
            recipes.forget();
            if (e instanceof DataAccessException failure
                    && failure.getMostSpecificCause() instanceof SQLException cause
                    && objectsToTheData(cause)) {
                throw new Rejected(cause);
            }
            if (e instanceof Refusal unstorableText && unstorableText.kind() == Refusal.Kind.INVALID) {
                throw new Rejected(unstorableText);
            }
            throw e;
        }
    }

    /** PostgreSQL's classes of bad data, broken constraints, passed limits and triggers, or SQLite's codes for them. */
    private static boolean objectsToTheData(SQLException error) {
        String state = error.getSQLState();
        return state != null
                ? Strings.CS.startsWithAny(state, "22", "23", "54", "P0")
                : error.getErrorCode() == SQLiteErrorCode.SQLITE_TOOBIG.code
                        || error.getErrorCode() == SQLiteErrorCode.SQLITE_CONSTRAINT.code;
    }

    @Override
    public ShardState shardState(int shard) {
        List<String> holds = database.read().texts("select hold from shards where hold is not null order by id");
        return database.read()
                .list(
                        "select outage, restored from shards where id = ?",
                        (row, n) -> new ShardState(row.getLong(1), row.getInt(2) != 0, holds),
                        shard)
                .get(0);
    }

    @Override
    public ScheduleStore schedules() {
        return new SqlScheduleStore(database);
    }

    @Override
    public List<Long> epochs() {
        return database.read().list("select distinct epoch from shards order by epoch", (row, n) -> row.getLong(1));
    }

    @Override
    public Map<String, String> robotStates(int shard) {
        return database
                .read()
                .list(
                        "select id, state from robot_states where shard = ?",
                        (row, n) -> Map.entry(row.getString(1), row.getString(2)),
                        shard)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public List<String> robots(int shard) {
        return database.read().texts("select spec from robots where shard = ? order by id", shard).stream()
                .map(secrets::decrypt)
                .toList();
    }

    @Override
    public List<Document> documents(int shard) {
        return DocumentTable.ofShard(database.read(), shard);
    }

    @Override
    public List<Document> documents(String kind) {
        return DocumentTable.ofKind(database.read(), kind);
    }

    @Override
    public boolean has(Document document) {
        return DocumentTable.has(database.read(), document);
    }

    @Override
    public List<MissionRow> liveMissions(int shard) {
        return database.read()
                .list(SELECT_MISSION + "where shard = ? and ended_at is null order by id", MISSION, shard);
    }

    @Override
    public @Nullable MissionRow mission(String id) {
        return database.read().first(SELECT_MISSION + "where id = ?", MISSION, id);
    }

    @Override
    public @Nullable String summary(String id) {
        return database.read().text("select summary from missions where id = ?", id);
    }

    @Override
    public List<String> summaries(Set<String> states, @Nullable String robot, @Nullable String before, int limit) {
        return Listing.page(database.read(), MissionFilter.of(states, robot), before, limit);
    }

    @Override
    public @Nullable String recipe(String hash) {
        return database.read().text("select body from recipes where hash = ?", hash);
    }

    @Override
    public @Nullable KeyClaim claim(String key) {
        return database.read()
                .first(
                        "select fingerprint, mission from claims where hash = ?",
                        (row, n) -> new KeyClaim(key, row.getString(1), row.getString(2)),
                        key);
    }

    @Override
    public RecordStore records() {
        return new SqlRecordStore(database);
    }

    @Override
    public long checkpointLength(String mission) {
        return database.read()
                .number("select coalesce(max(octet_length(checkpoint)), 0) from missions where id = ?", mission);
    }

    @Override
    public long recipeLength(String hash) {
        return database.read().number("select coalesce(max(octet_length(body)), 0) from recipes where hash = ?", hash);
    }

    @Override
    public long lastEventId() {
        return FleetEventTable.lastId(database.read());
    }

    @Override
    public List<FleetEvent> eventsAfter(long after, int limit) {
        return FleetEventTable.after(database.read(), after, limit);
    }
}
