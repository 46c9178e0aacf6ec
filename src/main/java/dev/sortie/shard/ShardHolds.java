package dev.sortie.shard;

import dev.sortie.archive.StoredShard;
import dev.sortie.common.Json;
import dev.sortie.model.FleetView;
import dev.sortie.model.Hold;
import dev.sortie.model.RobotView;
import dev.sortie.model.SeenHolds;
import dev.sortie.schedule.ShardSchedules;
import dev.sortie.store.Change;
import dev.sortie.store.ShardState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets and lifts the holds on a shard's robots. A hold acts before it is stored, and a resume needs the store. */
public final class ShardHolds {
    private static final Logger LOG = LoggerFactory.getLogger(ShardHolds.class);

    private final RobotRegistry robots;
    private final ShardWriter writer;
    private final HoldPolicy policy;
    private final @Nullable PoolQueue pool;
    private final ShardSchedules schedules;
    private final ScheduleHold scheduleHold;

    /** Also read on the journal's thread. */
    private volatile List<Hold> fleet = List.of();

    ShardHolds(
            RobotRegistry robots,
            ShardWriter writer,
            HoldPolicy policy,
            @Nullable PoolQueue pool,
            ShardSchedules schedules,
            ScheduleHold scheduleHold) {
        this.pool = pool;
        this.schedules = schedules;
        this.scheduleHold = scheduleHold;
        this.robots = robots;
        this.writer = writer;
        this.policy = policy;
    }

    public FleetView fleetView() {
        return FleetView.of(Stream.of(
                        fleet.stream(),
                        pool == null ? Stream.<Hold>empty() : pool.holds(),
                        schedules.holds(),
                        robots.queues().stream()
                                .flatMap(queue -> queue.ownHolds().stream())
                                .filter(ShardHolds::isOutage))
                .flatMap(holds -> holds));
    }

    public CompletableFuture<RobotView> hold(String robot, Hold.Kind kind, String reason, String by) {
        RobotQueue queue = robots.queue(robot);
        queue.hold(kind, reason, by);
        return writer.whenStored().thenApply(unused -> queue.view(true));
    }

    public CompletableFuture<RobotView> resume(String robot, @Nullable SeenHolds seen) {
        RobotQueue queue = robots.queue(robot);
        if (seen != null) {
            seen.withoutFleet().requireSame(queue.ownHolds());
        }
        writer.requireHealthy();
        queue.allowIdleTree();
        queue.lift(any -> true);
        return writer.whenStored().thenApply(unused -> queue.view(true));
    }

    /** A repeat changes nothing. */
    public CompletableFuture<@Nullable Void> holdFleet(Hold hold) {
        List<Hold> all = hold.addedTo(fleet);
        if (!all.equals(fleet)) {
            setFleetHolds(all);
            robots.queues().forEach(RobotQueue::dispatch);
        }
        return writer.whenStored();
    }

    public CompletableFuture<@Nullable Void> resumeFleet(@Nullable SeenHolds seen) {
        if (seen != null) {
            seen.requireIncludes(fleetView().holds());
        }
        writer.requireHealthy();
        setFleetHolds(List.of());
        if (pool != null) {
            pool.resume();
        }
        scheduleHold.lift();
        robots.queues().forEach(queue -> queue.lift(ShardHolds::isOutage));
        return writer.whenStored();
    }

    /**
     * Call it once the shard's missions are recovered, and before any of them goes on.
     *
     * @param missing the robots that parked missions name, and that this process does not have
     */
    void restore(StoredShard stored, Set<String> missing, Instant now) {
        ShardState state = stored.state();
        Set<String> expecting = stored.robotsExpectingMissions();
        if (!state.fleetHolds().isEmpty()) {
            setFleetHolds(merged(state.fleetHolds()));
        }
        Hold outage = outage(state, now);
        scheduleHold.restore(stored, outage);
        if (outage != null) {
            String reason = outage.reason();
            Set<String> busy = new TreeSet<>(missing);
            missing.forEach(robot -> robots.absent().hold(robot, outage));
            for (RobotQueue queue : robots.queues()) {
                if (queue.hasMissions()
                        || expecting.contains(queue.session().spec().id())
                        || queue.session().spec().idle() != null) {
                    queue.hold(Hold.Kind.OUTAGE, reason, Hold.SERVICE);
                    busy.add(queue.session().spec().id());
                }
            }
            if (!busy.isEmpty()) {
                LOG.warn(
                        "{} These robots are held: {}. Check them and cancel what is stale, then POST /fleet/resume, or /robots/{id}/resume for one",
                        reason,
                        String.join(", ", busy));
            }
        }
        if (state.restored() || state.outageMillis() > 0) {
            writer.commit(List.of(new Change.OutageHandled()));
        }
    }

    /** Whether the site may have changed since the shard was last owned. */
    boolean isStale(ShardState state) {
        return state.restored() || state.outageMillis() > policy.resumeWithinMillis();
    }

    /** The hold that the time without an owner, or a restore, calls for. */
    @Nullable
    Hold outage(ShardState state, Instant now) {
        if (!isStale(state)) {
            return null;
        }
        String reason = state.restored()
                ? "The store was restored from a backup, so missions may be further on than it says."
                : "Sortie was down for " + DurationFormatUtils.formatDurationWords(state.outageMillis(), true, true)
                        + ", so the site may have changed.";
        return new Hold(Hold.Kind.OUTAGE, reason, Hold.SERVICE, now);
    }

    private static boolean isOutage(Hold hold) {
        return hold.kind() == Hold.Kind.OUTAGE;
    }

    private static List<Hold> merged(List<String> stored) {
        List<Hold> all = List.of();
        for (Hold hold : stored.stream()
                .flatMap(ShardHolds::read)
                .sorted(Comparator.comparing(Hold::at))
                .toList()) {
            all = hold.addedTo(all);
        }
        return all;
    }

    /** A shard's row holds a list of holds, or a single one. */
    private static Stream<Hold> read(String stored) {
        return stored.startsWith("[")
                ? Stream.of(Json.read(stored, Hold[].class))
                : Stream.of(Json.read(stored, Hold.class));
    }

    private void setFleetHolds(List<Hold> holds) {
        fleet = holds;
        robots.setFleetHolds(holds);
        writer.commitLatest(() -> {
            List<Hold> latest = fleet;
            return List.of(new Change.SetFleetHold(latest.isEmpty() ? null : Json.write(latest)));
        });
    }
}
