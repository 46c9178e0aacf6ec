package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.common.Json;
import dev.sortie.model.MissionSummary;
import dev.sortie.store.Change;
import dev.sortie.store.Document;
import dev.sortie.store.FleetEvent;
import dev.sortie.store.Ids;
import dev.sortie.store.KeyClaim;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionRow;
import dev.sortie.store.MissionStore;
import dev.sortie.store.RecordStore;
import dev.sortie.store.ScheduleStore;
import dev.sortie.store.ShardState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A store for simulated time, which can be down, or fail after it has committed. */
final class MemoryStore implements MissionStore {

    /** The store rejects every commit that holds this. */
    static final String POISON = "\u2620";

    final NavigableMap<String, MissionRow> missions = new TreeMap<>();
    final Map<String, String> recipes = new HashMap<>();
    final MemoryRecords records = new MemoryRecords();
    final MemorySchedules schedules = new MemorySchedules();
    boolean down;
    Predicate<Change> rejects = change -> false;
    int updates;

    /** Runs when a commit is on disk. What it throws is a lost acknowledgement. */
    Runnable afterCommit = () -> {};

    Consumer<MissionRow> whenEnded = row -> {};

    private final Map<String, MissionRow> afterTheirEnd = new HashMap<>();
    private final Map<Integer, Lease> leases = new HashMap<>();
    private final Map<Integer, Long> aliveAt = new HashMap<>();
    private final Map<String, String> robots = new TreeMap<>();
    private final Map<String, String> robotStates = new TreeMap<>();
    private final Map<Integer, Long> outages = new HashMap<>();
    private final Map<Integer, String> fleetHolds = new HashMap<>();
    private final Set<Integer> restored = new HashSet<>();
    private final Map<String, KeyClaim> keys = new HashMap<>();
    final Map<List<String>, Document> documents = new LinkedHashMap<>();
    private final List<FleetEvent> events = new ArrayList<>();

    @Override
    public Lease acquire(int shard, long wallMillis) {
        requireUp();
        Lease last = leases.getOrDefault(shard, new Lease(shard, 0, 0, 0));
        long gap = wallMillis - aliveAt.getOrDefault(shard, wallMillis);
        outages.merge(shard, gap, Math::max);
        aliveAt.put(shard, wallMillis);
        leases.put(
                shard,
                new Lease(shard, Math.max(last.epoch() + 1, wallMillis / 1000), wallMillis, last.downtime() + gap));

        return leases.get(shard);
    }

    @Override
    public List<Outcome> commit(List<Group> groups, long wallMillis) {
        requireUp();
        if (groups.stream().flatMap(group -> group.changes().stream()).anyMatch(rejects)) {
            throw new Rejected(new IllegalStateException("The store cannot hold a character"));
        }
        List<Outcome> outcomes =
                groups.stream().map(group -> apply(group, wallMillis)).toList();
        // A repeated commit may hold a mission's last two checkpoints. No other write may follow its end.
        afterTheirEnd
                .values()
                .forEach(row ->
                        assertThat(row).as("an ended mission stays as it is").isEqualTo(missions.get(row.id())));
        afterTheirEnd.clear();
        afterCommit.run();
        return outcomes;
    }

    private void update(MissionRow row) {
        if (missions.get(row.id()).endedAt() != null) {
            afterTheirEnd.put(row.id(), row);
            return;
        }
        missions.put(row.id(), row);
        if (row.endedAt() != null) {
            whenEnded.accept(row);
        }
    }

    private Outcome apply(Group group, long wallMillis) {
        if (!group.lease().equals(leases.get(group.lease().shard()))) {
            return Outcome.FENCED;
        }
        aliveAt.put(group.lease().shard(), wallMillis);
        for (Change change : group.changes()) {
            if (change instanceof Change.CreateMission create) {
                KeyClaim key = create.key();
                if (key != null
                        && !keys.computeIfAbsent(key.key(), unused -> key).equals(key)) {
                    return Outcome.KEY_TAKEN;
                }
                recipes.put(create.row().recipe(), create.recipe());
                missions.put(create.row().id(), create.row());
            } else if (change instanceof Change.UpdateCheckpoint update) {
                updates++;
                update(withCheckpoint(missions.get(update.id()), update.checkpoint()));
            } else if (change instanceof Change.UpdateMission update) {
                updates++;
                update(update.row());
            } else if (change instanceof Change.DeleteMission delete) {
                missions.remove(delete.id());
                keys.values().removeIf(claim -> claim.mission().equals(delete.id()));
            } else if (change instanceof Change.AppendHistory part) {
                records.append(part);
            } else if (change instanceof Change.BeginSegment begin) {
                records.begin(begin.segment());
            } else if (change instanceof Change.PutDocument put) {
                Document document = put.document();
                documents.compute(
                        List.of(document.kind(), document.id()),
                        (key, earlier) -> document.body() == null ? null : document);
            } else if (change instanceof Change.MoveMission move) {
                missions.compute(
                        move.id(),
                        (id, row) -> new MissionRow(
                                id,
                                move.shard(),
                                move.robot(),
                                row.state(),
                                row.endedAt(),
                                row.recipe(),
                                row.summary(),
                                row.checkpoint()));
            } else if (change instanceof Change.PutRobot robot) {
                robots.put(robot.id(), robot.spec());
            } else if (change instanceof Change.DeleteRobot robot) {
                robots.remove(robot.id());
                robotStates.remove(robot.id());
            } else if (change instanceof Change.ReplaceRecipe replace) {
                recipes.put(replace.hash(), replace.body());
            } else if (change instanceof Change.SetFleetHold set) {
                fleetHolds.compute(group.lease().shard(), (shard, earlier) -> set.hold());
            } else if (change instanceof Change.OutageHandled) {
                outages.remove(group.lease().shard());
                restored.remove(group.lease().shard());
            } else if (change instanceof Change.OfSchedule ofSchedule) {
                schedules.apply(ofSchedule, keys);
            } else if (change instanceof Change.PutRobotState robot) {
                robotStates.put(robot.id(), robot.state());
            } else if (change instanceof Change.Announce event) {
                events.add(new FleetEvent(events.size() + 1, event.type(), event.robot(), event.data()));
            }
        }
        return Outcome.COMMITTED;
    }

    MissionSummary summaryOf(String id) {
        return Json.read(missions.get(id).summary(), MissionSummary.class);
    }

    /** Changes what is stored of a mission without a commit. */
    void editCheckpoint(String id, UnaryOperator<String> edit) {
        missions.compute(id, (same, row) -> withCheckpoint(row, edit.apply(row.checkpoint())));
    }

    private static MissionRow withCheckpoint(MissionRow row, String checkpoint) {
        return new MissionRow(
                row.id(), row.shard(), row.robot(), row.state(), null, row.recipe(), row.summary(), checkpoint);
    }

    void rejectPoison() {
        rejects = change -> change.toString().contains(POISON);
    }

    /** Running the result restores the store to this moment. */
    Runnable backUp() {
        List<Runnable> tables = List.of(
                backUp(missions),
                records.backUp(),
                backUp(leases),
                backUp(aliveAt),
                backUp(robots),
                backUp(robotStates),
                backUp(fleetHolds),
                backUp(schedules.states),
                backUp(schedules.missions),
                backUp(documents),
                backUp(keys));
        return () -> tables.forEach(Runnable::run);
    }

    private static <K, V> Runnable backUp(Map<K, V> table) {
        Map<K, V> saved = new LinkedHashMap<>(table);
        return () -> {
            table.clear();
            table.putAll(saved);
        };
    }

    void markRestored() {
        restored.addAll(leases.keySet());
    }

    @Override
    public ShardState shardState(int shard) {
        return new ShardState(
                outages.getOrDefault(shard, 0L), restored.contains(shard), List.copyOf(fleetHolds.values()));
    }

    @Override
    public ScheduleStore schedules() {
        return schedules;
    }

    @Override
    public List<Long> epochs() {
        return leases.values().stream().map(Lease::epoch).distinct().sorted().toList();
    }

    @Override
    public Map<String, String> robotStates(int shard) {
        return Map.copyOf(robotStates);
    }

    @Override
    public List<String> robots(int shard) {
        return robots.keySet().stream()
                .filter(id -> Ids.shardOf(id) == shard)
                .map(robots::get)
                .toList();
    }

    @Override
    public List<Document> documents(int shard) {
        return documents.values().stream()
                .filter(document -> document.shard() == shard)
                .toList();
    }

    @Override
    public List<Document> documents(String kind) {
        requireUp();
        return documents.values().stream()
                .filter(document -> document.kind().equals(kind))
                .toList();
    }

    @Override
    public boolean has(Document document) {
        requireUp();
        return documents.containsKey(List.of(document.kind(), document.id()));
    }

    @Override
    public List<MissionRow> liveMissions(int shard) {
        return missions.values().stream()
                .filter(row -> row.shard() == shard && row.endedAt() == null)
                .toList();
    }

    @Override
    public MissionRow mission(String id) {
        requireUp();
        return missions.get(id);
    }

    @Override
    public String summary(String id) {
        MissionRow row = mission(id);
        return row == null ? null : row.summary();
    }

    @Override
    public long checkpointLength(String mission) {
        MissionRow row = mission(mission);
        return row == null ? 0 : row.checkpoint().length();
    }

    @Override
    public long recipeLength(String hash) {
        String body = recipe(hash);
        return body == null ? 0 : body.length();
    }

    @Override
    public List<String> summaries(Set<String> states, String robot, String before, int limit) {
        return (before == null ? missions : missions.headMap(before, false))
                .descendingMap().values().stream()
                        .filter(row -> (states.isEmpty() || states.contains(row.state()))
                                && (robot == null || robot.equals(row.robot())))
                        .limit(limit)
                        .map(MissionRow::summary)
                        .toList();
    }

    @Override
    public String recipe(String hash) {
        return recipes.get(hash);
    }

    @Override
    public KeyClaim claim(String key) {
        requireUp();
        return keys.get(key);
    }

    @Override
    public RecordStore records() {
        return records;
    }

    @Override
    public long lastEventId() {
        return events.size();
    }

    @Override
    public List<FleetEvent> eventsAfter(long after, int limit) {
        return events.stream().skip(after).limit(limit).toList();
    }

    private void requireUp() {
        if (down) {
            throw new IllegalStateException("The store is down");
        }
    }
}
