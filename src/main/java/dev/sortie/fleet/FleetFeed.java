package dev.sortie.fleet;

import dev.sortie.archive.Archive;
import dev.sortie.common.Json;
import dev.sortie.executor.Pools;
import dev.sortie.executor.Time;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.EventBatch;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.RobotView;
import dev.sortie.store.FleetEvent;
import dev.sortie.store.Journal;
import dev.sortie.store.MissionStore;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The fleet's events. They are read from the store, so that a client resumes without a gap after a restart, or on
 * another replica. Clients that are equally far share one read.
 */
public final class FleetFeed {
    private static final int BATCH = 500;
    private static final int MISSIONS_IN_A_SNAPSHOT = 1000;
    private static final Set<MissionState> UNFINISHED =
            EnumSet.of(MissionState.QUEUED, MissionState.RUNNING, MissionState.PAUSED, MissionState.CANCELING);

    /** The time between reads while there are commits, and while there may only be those of other replicas. */
    private static final long BUSY_MILLIS = 10;

    private static final long IDLE_MILLIS = 200;

    /**
     * The fleet as a stream begins.
     *
     * @param more whether there are further unfinished missions, which {@code GET /missions} lists
     * @param gap whether events after the last one that the client has are lost to it
     */
    @Schema(name = "FleetSnapshot")
    public record Snapshot(List<RobotView> robots, List<MissionSummary> missions, boolean more, boolean gap) {}

    /** {@code position} is what to ask after next; with a filter it may lie past the last event. */
    public record Page(List<EventBatch.Event> events, long position) {}

    private record Waiter(long after, long untilNanos, CompletableFuture<Optional<List<FleetEvent>>> events) {}

    private final MissionStore store;
    private final Time time;
    private final Pools pools;
    private final Fleet fleet;
    private final Archive archive;
    private final Queue<Waiter> arrived = new ConcurrentLinkedQueue<>();
    private final List<Waiter> waiting = new ArrayList<>();
    private final AtomicBoolean reading = new AtomicBoolean();
    private volatile boolean committed;
    private long readAtNanos;

    public FleetFeed(Fleet fleet, Archive archive, MissionStore store, Journal journal, Time time, Pools pools) {
        this.store = store;
        this.time = time;
        this.pools = pools;
        this.fleet = fleet;
        this.archive = archive;
        journal.afterCommit(() -> committed = true);
    }

    /** The events after {@code seen}, or a snapshot if those are not kept. Waits some seconds if there are none. */
    public CompletableFuture<Page> after(@Nullable Long seen, @Nullable String robot) {
        if (seen == null) {
            return snapshot(robot, false);
        }
        Waiter waiter = new Waiter(
                seen,
                time.nanos() + TimeUnit.MILLISECONDS.toNanos(MissionWatch.KEEP_ALIVE_MILLIS),
                new CompletableFuture<>());
        arrived.add(waiter);
        scheduleRead();
        return waiter.events()
                .thenComposeAsync(
                        found -> found.map(events -> CompletableFuture.completedFuture(new Page(
                                        events.stream()
                                                .filter(event -> robot == null || robot.equals(event.robot()))
                                                .map(event ->
                                                        new EventBatch.Event(event.id(), event.type(), event.data()))
                                                .toList(),
                                        events.isEmpty()
                                                ? seen
                                                : events.get(events.size() - 1).id())))
                                .orElseGet(() -> snapshot(robot, true)),
                        pools.renderer());
    }

    private CompletableFuture<Page> snapshot(@Nullable String robot, boolean gap) {
        // The id is read first, so that a change during the snapshot is repeated rather than lost.
        return CompletableFuture.supplyAsync(store::lastEventId, pools.reader())
                .thenCompose(id -> fleet.call(GetRobots.ALL)
                        .thenApplyAsync(
                                robots -> {
                                    Archive.Page missions =
                                            archive.list(UNFINISHED, robot, null, MISSIONS_IN_A_SNAPSHOT);
                                    Snapshot snapshot = new Snapshot(
                                            robots.stream()
                                                    .filter(view -> robot == null || robot.equals(view.id()))
                                                    .map(RobotView::withoutUrl)
                                                    .toList(),
                                            missions.items(),
                                            missions.next() != null,
                                            gap);
                                    return new Page(
                                            List.of(new EventBatch.Event(id, "snapshot", Json.write(snapshot))), id);
                                },
                                pools.reader()));
    }

    private void scheduleRead() {
        if (reading.compareAndSet(false, true)) {
            CompletableFuture.delayedExecutor(BUSY_MILLIS, TimeUnit.MILLISECONDS, pools.reader())
                    .execute(this::read);
        }
    }

    private void read() {
        long now = time.nanos();
        if (committed || !arrived.isEmpty() || now - readAtNanos >= TimeUnit.MILLISECONDS.toNanos(IDLE_MILLIS)) {
            committed = false;
            readAtNanos = now;
            for (Waiter waiter; (waiter = arrived.poll()) != null; ) {
                waiting.add(waiter);
            }
            serve(now);
        }
        boolean more = !waiting.isEmpty();
        reading.set(false);
        if (more || !arrived.isEmpty()) {
            scheduleRead();
        }
    }

    private void serve(long now) {
        Map<Long, List<FleetEvent>> read = new HashMap<>();
        try {
            long last = store.lastEventId();
            for (Waiter waiter : waiting) {
                if (waiter.after() != last) {
                    List<FleetEvent> events =
                            read.computeIfAbsent(waiter.after(), after -> store.eventsAfter(after, BATCH));
                    waiter.events().complete(events.isEmpty() ? Optional.empty() : Optional.of(events));
                }
            }
        } catch (RuntimeException storeIsAway) {
            // The streams stay open, and go on when the store is back. The journal reports the outage.
        }
        waiting.stream()
                .filter(waiter -> now >= waiter.untilNanos())
                .forEach(waiter -> waiter.events().complete(Optional.of(List.of())));
        waiting.removeIf(waiter -> waiter.events().isDone());
    }
}
