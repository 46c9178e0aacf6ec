package dev.sortie.store;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.util.Assert;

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

    /** With a key of its own, so no later store can read the secrets that this one writes. */
    SqlMissionStore(Database database) {
        this(database, Encryption.temporary());
    }

    SqlMissionStore(Database database, Encryption encryption) {
        this.database = database;
        secrets = new RobotSecrets(encryption);
    }

    @Override
    public Lease acquire(int shard, long wallMillis) {
        Assert.state(database.locked(), "This process does not hold the lock on the store");
        return database.write(sql -> sql.list(
                        """
                        insert into shards (id, epoch, generation, alive_at) values (?, ?, 0, 0)
                        on conflict (id) do update set generation = shards.generation + 1,
                          epoch = case when excluded.epoch > shards.epoch then excluded.epoch else shards.epoch + 1 end
                        returning epoch, generation, alive_at
                        """,
                        (row, n) -> new Lease(shard, row.getLong(1), row.getLong(2), row.getLong(3)),
                        shard,
                        wallMillis / 1000)
                .get(0));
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
            throw e;
        }
    }

    @Override
    public List<String> robots(int shard) {
        return database.read().texts("select spec from robots where shard = ? order by id", shard).stream()
                .map(secrets::decrypt)
                .toList();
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
    public List<String> summaries(Set<String> states, @Nullable String robot, @Nullable String before, int limit) {
        Listing listing = Listing.of(states, robot, before, limit);
        return database.read().texts(listing.sql(), listing.arguments().toArray());
    }

    @Override
    public @Nullable String recipe(String hash) {
        return database.read().first("select body from recipes where hash = ?", (row, n) -> row.getString(1), hash);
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
    public List<String> history(String mission, int from, int limit) {
        return database.read()
                .texts(
                        "select entries from history where mission = ? and part >= ? order by part limit ?",
                        mission,
                        from,
                        limit);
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
    public List<Long> historyLengths(String mission, int from, int limit) {
        return database.read()
                .list(
                        "select octet_length(entries) from history where mission = ? and part >= ? order by part limit ?",
                        (row, n) -> row.getLong(1),
                        mission,
                        from,
                        limit);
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
