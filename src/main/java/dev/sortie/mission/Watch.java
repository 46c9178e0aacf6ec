package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.EntryName;
import dev.sortie.engine.TreeState;
import dev.sortie.executor.Timer;
import dev.sortie.robot.Report;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a mission does into events, from the first client until a while after the last. Clients ask for what
 * follows the last event that they have, so one that stalls costs nothing.
 */
final class Watch extends Timer {
    static final long KEPT_MILLIS = 120_000;
    static final long KEEP_ALIVE_MILLIS = 10_000;

    /** An entry that changes on every tick is reported this often. */
    private static final long BLACKBOARD_MILLIS = 250;

    private static final long MAX_WEIGHT = 2L << 20;
    private static final long WEIGHT_OF_A_LOOP = 32L << 20;
    private static final int WEIGHT_OF_AN_EVENT = 200;
    private static final int WEIGHT_OF_A_NODE = 64;

    record NodesEvent(long tick, long timeMs, List<MissionView.NodeChange> changes) {}

    record BlackboardEvent(long tick, Map<String, @Nullable Object> entries) {}

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record ActionEvent(
            String phase,
            String id,
            int nodeId,
            String node,
            String type,
            @Nullable Map<String, Object> inputs,
            Report.@Nullable ActionState state,
            @Nullable Double progress,
            @Nullable Map<String, @Nullable Object> outputs,
            @Nullable String message) {}

    private record Waiter(long after, CompletableFuture<EventLog.@Nullable Batch> batch) {}

    private final Shard shard;
    private final String id;
    private final EventLog log;
    private final List<Waiter> waiters = new ArrayList<>();
    private final byte[] statuses;
    private final Map<String, Object> entries;

    /** Null once the mission has ended. */
    private @Nullable Mission mission;

    private boolean unreportedWrites;
    private long blackboardDue;
    private long keepAliveDue;
    private long askedAt;

    Watch(Mission mission) {
        super(mission.worker().loop);
        this.mission = mission;
        shard = mission.shard;
        id = mission.id();
        log = new EventLog(mission.lastEventId);
        statuses = mission.run.tree.statusesSeen();
        entries = new HashMap<>(mission.run.tree.blackboard());
        shard.worker.watches++;
    }

    /** The events after an id, as soon as there are any. Null if that takes a snapshot and the mission has ended. */
    CompletableFuture<EventLog.@Nullable Batch> after(@Nullable Long seen) {
        askedAt = loop.now();
        fireBy(askedAt + KEPT_MILLIS);
        EventLog.Batch batch = seen == null ? snapshot() : next(seen);
        if (seen == null || batch == null || batch.over() || !batch.entries().isEmpty()) {
            return CompletableFuture.completedFuture(batch);
        }
        if (waiters.isEmpty()) {
            keepAliveDue = askedAt + KEEP_ALIVE_MILLIS;
        }
        fireBy(keepAliveDue);
        Waiter waiter = new Waiter(seen, new CompletableFuture<>());
        waiters.add(waiter);
        return waiter.batch();
    }

    void ticked() {
        Mission watched = requireNonNull(mission);
        TreeState tree = watched.run.tree;
        boolean moved = tree.differsFrom(statuses);
        if (moved) {
            List<MissionView.NodeChange> changes = new ArrayList<>();
            tree.forEachChange(statuses, node -> changes.add(MissionView.NodeChange.of(tree, node)));
            add("nodes", new NodesEvent(watched.run.ticks(), tree.now(), changes), changes.size() * WEIGHT_OF_A_NODE);
        }
        boolean firstWrite = !unreportedWrites && tree.board().changed();
        unreportedWrites |= firstWrite;
        if (unreportedWrites && (moved || loop.now() >= blackboardDue)) {
            written();
        } else if (firstWrite) {
            fireBy(blackboardDue);
        }
    }

    /** Reports the entries that have changed. */
    void written() {
        Mission watched = requireNonNull(mission);
        TreeState tree = watched.run.tree;
        Map<String, @Nullable Object> changes = new TreeMap<>();
        tree.forEachEntry((name, slot) -> {
            if (name.scope() == EntryName.MAIN) {
                Object stored = tree.board().get(slot);
                Object value = stored == null ? null : Values.forJson(stored);
                if (!Objects.equals(
                        value, value == null ? entries.remove(name.key()) : entries.put(name.key(), value))) {
                    changes.put(name.key(), value);
                }
            }
        });
        unreportedWrites = false;
        if (!changes.isEmpty()) {
            blackboardDue = loop.now() + BLACKBOARD_MILLIS;
            add("blackboard", new BlackboardEvent(watched.run.ticks(), changes), Json.weight(changes));
        }
    }

    /** Reports an action's start or, with a status, its progress or end. */
    void action(Call call, Report.@Nullable ActionStatus status) {
        String node = requireNonNull(mission).run.tree.program().path(call.node.id());
        if (status == null) {
            add(
                    "action",
                    new ActionEvent(
                            "started",
                            call.id,
                            call.node.id(),
                            node,
                            call.node.type(),
                            call.inputs,
                            null,
                            null,
                            null,
                            null),
                    node.length() + Json.weight(call.inputs));
        } else {
            add(
                    "action",
                    new ActionEvent(
                            status.state() == Report.ActionState.RUNNING ? "feedback" : "ended",
                            call.id,
                            call.node.id(),
                            node,
                            call.node.type(),
                            null,
                            status.state(),
                            status.progress(),
                            Json.plain(status.outputs()),
                            status.message()),
                    node.length() + status.message().length() + Json.weight(status.outputs()));
        }
    }

    void state(MissionSummary summary) {
        Long finalId = summary.finalEventId();
        if (finalId == null) {
            written();
            add("state", summary, WEIGHT_OF_AN_EVENT);
            return;
        }
        log.add(new EventLog.Entry(finalId, "state", summary, WEIGHT_OF_AN_EVENT), true);
        mission = null;
        entries.clear();
        fireNext();
    }

    /** The mission has left this process. */
    void close() {
        waiters.forEach(waiter -> waiter.batch().completeExceptionally(Refusal.notOwner()));
        waiters.clear();
        cancel();
        shard.worker.watches--;
        if (mission != null) {
            mission.unwatch();
        }
    }

    @Override
    protected void fire() {
        long now = loop.now();
        if (unreportedWrites && mission != null && now >= blackboardDue) {
            written();
        }
        waiters.removeIf(waiter -> {
            EventLog.Batch batch = next(waiter.after());
            boolean ready = batch == null || !batch.entries().isEmpty() || now >= keepAliveDue;
            if (ready) {
                waiter.batch().complete(batch);
            }
            return ready;
        });
        log.trim(Math.min(MAX_WEIGHT, WEIGHT_OF_A_LOOP / shard.worker.watches));
        if (now >= askedAt + KEPT_MILLIS && (mission == null || !mission.isFinishing())) {
            shard.endedWatches.remove(id);
            close();
            return;
        }
        fireBy(Math.min(
                waiters.isEmpty() ? Math.max(askedAt + KEPT_MILLIS, now + KEEP_ALIVE_MILLIS) : keepAliveDue,
                unreportedWrites && mission != null ? blackboardDue : NEVER));
    }

    private EventLog.@Nullable Batch next(long seen) {
        EventLog.Batch batch = log.after(seen);
        return batch != null ? batch : snapshot();
    }

    private EventLog.@Nullable Batch snapshot() {
        Mission watched = mission;
        if (watched == null) {
            return null;
        }
        written();
        Supplier<MissionView> view = watched.still()::snapshot;
        return new EventLog.Batch(List.of(new EventLog.Entry(watched.lastEventId, "snapshot", view, 0)), false);
    }

    private void add(String type, Object data, int weight) {
        log.add(
                new EventLog.Entry(++requireNonNull(mission).lastEventId, type, data, weight + WEIGHT_OF_AN_EVENT),
                false);
        // After the present tick, so that its events travel together.
        fireNext();
    }
}
