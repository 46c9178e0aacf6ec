package dev.sortie.mission.events;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.EntryName;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Timer;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.model.EventData;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.robot.Report;
import dev.sortie.script.Values;
import dev.sortie.store.Lease;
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
public final class MissionWatch extends Timer {
    /** A client that has waited this long is answered without events, so that it can keep its connection alive. */
    public static final long KEEP_ALIVE_MILLIS = 10_000;

    /** How long events are kept after the last client asked. */
    private static final long KEPT_MILLIS = 120_000;

    /** An entry that changes on every tick is reported this often. */
    private static final long BLACKBOARD_MILLIS = 250;

    private static final long EVENT_IDS_AN_EPOCH = 1_000_000;
    private static final int WEIGHT_OF_AN_EVENT = 200;
    private static final int WEIGHT_OF_A_NODE = 64;

    /** The mission that is watched. */
    public interface Subject {
        TreeState tree();

        long ticks();

        MissionSnapshot snapshot();

        /** Whether the id of its final event is fixed, so that the watch must stay to send that event. */
        boolean hasEnded();

        void watchClosed(long lastEventId);
    }

    private record Waiter(long after, CompletableFuture<EventBuffer.@Nullable Batch> batch) {}

    private final WatchBudget budget;
    private final EventBuffer events;
    private final List<Waiter> waiters = new ArrayList<>();

    // The nodes and the blackboard as they were last reported.
    private final byte[] statuses;
    private final Map<String, Object> entries;

    /** Null once the mission's final event is out, so that the watch does not keep the mission in memory. */
    private @Nullable Subject subject;

    private Runnable whenExpired = () -> {};
    private boolean unreportedWrites;
    private long blackboardDue;
    private long keepAliveDue;
    private long askedAt;

    /** {@code snapshotId} is the id that a snapshot has until the first event. */
    public MissionWatch(Loop loop, WatchBudget budget, Subject subject, long snapshotId) {
        super(loop);
        this.budget = budget;
        this.subject = subject;
        events = new EventBuffer(snapshotId);
        statuses = subject.tree().statusesSeen();
        entries = new HashMap<>(subject.tree().blackboard());
        budget.opened();
    }

    /**
     * Epochs keep up with the clock's seconds, so each lease has its own range of event ids. They keep rising without
     * being stored, also on a restored store.
     */
    public static long firstEventId(Lease lease) {
        return lease.epoch() * EVENT_IDS_AN_EPOCH;
    }

    public long lastEventId() {
        return events.latest();
    }

    /** The events after an id, as soon as there are any. Null if that takes a snapshot and the mission has ended. */
    public CompletableFuture<EventBuffer.@Nullable Batch> after(@Nullable Long seen) {
        askedAt = loop.now();
        fireBy(askedAt + KEPT_MILLIS);
        EventBuffer.Batch batch = seen == null ? snapshot() : next(seen);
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

    /** Reports the nodes that a tick or a halt has changed, and the blackboard with them or when it is due. */
    public void reportNodes() {
        Subject mission = requireNonNull(subject);
        TreeState tree = mission.tree();
        boolean nodesChanged = tree.differsFrom(statuses);
        if (nodesChanged) {
            List<MissionView.NodeChange> changes = new ArrayList<>();
            tree.forEachChange(statuses, node -> changes.add(MissionView.NodeChange.of(tree, node)));
            add(
                    "nodes",
                    new EventData.NodeChanges(mission.ticks(), tree.now(), changes),
                    changes.size() * WEIGHT_OF_A_NODE);
        }
        boolean firstWrite = !unreportedWrites && tree.board().changed();
        unreportedWrites |= firstWrite;
        if (unreportedWrites && (nodesChanged || loop.now() >= blackboardDue)) {
            reportBlackboard();
        } else if (firstWrite) {
            fireBy(blackboardDue);
        }
    }

    /** Reports the entries that have changed. */
    public void reportBlackboard() {
        Subject mission = requireNonNull(subject);
        TreeState tree = mission.tree();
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
            add("blackboard", new EventData.BlackboardChange(mission.ticks(), changes), Json.weight(changes));
        }
    }

    public void actionStarted(String id, RemoteAction node, Map<String, Object> inputs) {
        String path = path(node);
        add(
                "action",
                new EventData.ActionChange("started", id, node.id(), path, node.type(), inputs, null, null, null, null),
                path.length() + Json.weight(inputs));
    }

    /** Reports an action's progress or end. */
    public void actionChanged(RemoteAction node, Report.ActionStatus status) {
        String path = path(node);
        add(
                "action",
                new EventData.ActionChange(
                        status.state() == Report.ActionState.RUNNING ? "feedback" : "ended",
                        status.id(),
                        node.id(),
                        path,
                        node.type(),
                        null,
                        status.state(),
                        status.progress(),
                        Json.plain(status.outputs()),
                        status.message()),
                path.length() + status.message().length() + Json.weight(status.outputs()));
    }

    public void stateChanged(MissionSummary summary) {
        Long finalId = summary.finalEventId();
        if (finalId == null) {
            reportBlackboard();
            add("state", summary, WEIGHT_OF_AN_EVENT);
            return;
        }
        events.add(new EventBuffer.Entry(finalId, "state", summary, WEIGHT_OF_AN_EVENT), true);
        subject = null;
        entries.clear();
        fireNext();
    }

    /** {@code listener} runs when the watch closes because no client has asked for a while. */
    public void whenExpired(Runnable listener) {
        whenExpired = listener;
    }

    /** Sends the clients that wait to the mission's next owner, and frees the events. */
    public void close() {
        waiters.forEach(waiter -> waiter.batch().completeExceptionally(Refusal.notOwner()));
        waiters.clear();
        cancel();
        budget.closed();
        if (subject != null) {
            subject.watchClosed(lastEventId());
        }
    }

    @Override
    protected void fire() {
        long now = loop.now();
        if (unreportedWrites && subject != null && now >= blackboardDue) {
            reportBlackboard();
        }
        waiters.removeIf(waiter -> {
            EventBuffer.Batch batch = next(waiter.after());
            boolean ready = batch == null || !batch.entries().isEmpty() || now >= keepAliveDue;
            if (ready) {
                waiter.batch().complete(batch);
            }
            return ready;
        });
        events.trim(budget.weightForEach());
        if (now >= askedAt + KEPT_MILLIS && (subject == null || !subject.hasEnded())) {
            whenExpired.run();
            close();
            return;
        }
        fireBy(Math.min(
                waiters.isEmpty() ? Math.max(askedAt + KEPT_MILLIS, now + KEEP_ALIVE_MILLIS) : keepAliveDue,
                unreportedWrites && subject != null ? blackboardDue : NEVER));
    }

    private String path(RemoteAction node) {
        return requireNonNull(subject).tree().program().path(node.id());
    }

    private EventBuffer.@Nullable Batch next(long seen) {
        EventBuffer.Batch batch = events.after(seen);
        return batch != null ? batch : snapshot();
    }

    private EventBuffer.@Nullable Batch snapshot() {
        Subject mission = subject;
        if (mission == null) {
            return null;
        }
        reportBlackboard();
        Supplier<MissionView> view = mission.snapshot()::viewWithNodes;
        return new EventBuffer.Batch(List.of(new EventBuffer.Entry(lastEventId(), "snapshot", view, 0)), false);
    }

    private void add(String type, Object data, int weight) {
        events.add(new EventBuffer.Entry(lastEventId() + 1, type, data, weight + WEIGHT_OF_AN_EVENT), false);
        // Clients are answered after the present tick, so that its events travel together.
        fireNext();
    }
}
