package dev.sortie.archive;

import dev.sortie.common.Json;
import dev.sortie.engine.Programs;
import dev.sortie.executor.Time;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.MissionSummary;
import dev.sortie.robot.RobotSpec;
import dev.sortie.script.ScriptException;
import dev.sortie.store.Document;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionRow;
import dev.sortie.store.MissionStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** Acquires a shard in the store, and reads its robots and unfinished missions. */
public final class ShardLoader {
    private static final Logger LOG = LoggerFactory.getLogger(ShardLoader.class);

    private final MissionStore store;
    private final Recipes recipes;
    private final Time time;
    private final Executor reader;

    public ShardLoader(MissionStore store, Recipes recipes, Time time, Executor reader) {
        this.store = store;
        this.recipes = recipes;
        this.time = time;
        this.reader = reader;
    }

    /** Does not block. The result fails if the store does. */
    public CompletableFuture<StoredShard> load(int shard) {
        return CompletableFuture.supplyAsync(() -> read(shard), reader);
    }

    /** The mission that a move brings, or none if it has been taken in before. Does not block. */
    public CompletableFuture<StoredShard.Missions> arrival(MissionMove move) {
        return CompletableFuture.supplyAsync(
                () -> read(
                        store.has(move.toDocument())
                                ? Stream.ofNullable(store.mission(move.mission()))
                                        .toList()
                                : List.of()),
                reader);
    }

    /** Does not block. */
    public CompletableFuture<List<Document>> documents(String kind) {
        return CompletableFuture.supplyAsync(() -> store.documents(kind), reader);
    }

    private StoredShard read(int shard) {
        Lease lease = store.acquire(shard, time.wallMillis());
        List<RobotSpec> robots = new ArrayList<>();
        for (String spec : store.robots(shard)) {
            try {
                robots.add(Json.read(spec, RobotSpec.class));
            } catch (JacksonException e) {
                LOG.error("A stored robot of shard {} is damaged, and must be registered again", shard);
            }
        }
        // The moves are read second, so that they cover every row that has just come.
        List<MissionRow> rows = store.liveMissions(shard);
        Set<String> moving = MissionMove.among(store.documents(MissionMove.KIND))
                .map(MissionMove::mission)
                .collect(Collectors.toSet());
        return new StoredShard(
                lease,
                store.shardState(shard),
                robots,
                store.robotStates(shard),
                store.schedules().inShard(shard),
                store.documents(shard),
                read(rows.stream().filter(row -> !moving.contains(row.id())).toList()),
                rows.stream()
                        .filter(row -> moving.contains(row.id()))
                        .map(MissionRow::robot)
                        .filter(Objects::nonNull)
                        .collect(Collectors.toSet()));
    }

    private StoredShard.Missions read(List<MissionRow> rows) {
        List<StoredShard.StoredMission> missions = new ArrayList<>();
        List<StoredShard.Unreadable> unreadable = new ArrayList<>();
        Map<String, Programs.Checked> programs = new HashMap<>();
        for (MissionRow row : rows) {
            Work.count(HeapSize.of(row));
            try {
                // First, so that a newer release's mission is known as such even if its summary cannot be read.
                Checkpoint checkpoint = Checkpoint.read(row.checkpoint());
                missions.add(new StoredShard.StoredMission(
                        row,
                        Json.read(row.summary(), MissionSummary.class),
                        checkpoint,
                        programs.computeIfAbsent(row.recipe(), recipes::load)));
            } catch (IllegalArgumentException | JacksonException | ScriptException e) {
                unreadable.add(new StoredShard.Unreadable(row, e));
            }
        }
        return new StoredShard.Missions(missions, unreadable);
    }
}
