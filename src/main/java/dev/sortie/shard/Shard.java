package dev.sortie.shard;

import static java.util.Objects.requireNonNull;

import dev.sortie.claim.ClaimCalls;
import dev.sortie.claim.Claims;
import dev.sortie.common.Refusal;
import dev.sortie.dispatch.PoolDispatcher;
import dev.sortie.mission.LoopContext;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionHost;
import dev.sortie.mission.action.ServiceCalls;
import dev.sortie.model.Hold;
import dev.sortie.schedule.ScheduleSetup;
import dev.sortie.schedule.ShardSchedules;
import dev.sortie.store.Document;
import dev.sortie.store.Lease;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The robots and missions that are owned together, under one lease and on one loop. */
public final class Shard implements MissionHost {

    private static final Logger LOG = LoggerFactory.getLogger(Shard.class);

    private final Lease lease;
    private final LoopContext context;
    private final ShardMissions missions;
    private final ShardWriter writer;
    private final RobotRegistry robots;
    private final ShardHolds holds;
    private final ServiceCalls calls;
    private final ShardSchedules schedules;
    private final ShardServices services;
    private final PoolRobots poolRobots;
    private final Moves moves;
    private final @Nullable PoolQueue pool;
    private final @Nullable SharedPlaces places;
    private final Recovery recovery = new Recovery(this);
    private final Consumer<Shard> whenLost;

    private boolean closed;

    Shard(
            Lease lease,
            LoopContext context,
            ShardServices services,
            ScheduleSetup scheduling,
            Consumer<Shard> whenLost) {
        this.lease = lease;
        this.context = context;
        this.services = services;
        Admission admission = services.admission();
        Reloads reloads = new Reloads(this, services.calls());
        missions = new ShardMissions(this, admission, reloads);
        RobotSetup setup = services.robots();
        this.whenLost = whenLost;
        writer = new ShardWriter(context.loop(), context.journal(), lease, this::fenced);
        poolRobots = new PoolRobots(this, services.calls());
        moves = new Moves(this, services);
        pool = lease.shard() == PoolDispatcher.SHARD ? new PoolQueue(this, services.calls()) : null;
        places = lease.shard() == Claims.SHARD ? new SharedPlaces(context, writer, services.loader()) : null;
        robots = new RobotRegistry(
                context, lease, setup, writer, poolRobots, reloads, admission.budget(), recovery::retry);
        calls = new ServiceCalls(
                context.loop(), context.journal(), context.services(), event -> writer.commit(List.of(event)));
        ScheduleHold scheduleHold = new ScheduleHold(lease.shard(), writer);
        schedules = new ShardSchedules(
                context.loop(), context.journal(), writer::commit, scheduleHold::on, scheduling, admission.budget());
        holds = new ShardHolds(robots, writer, setup.holds(), pool, schedules, scheduleHold);
    }

    @Override
    public Lease lease() {
        return lease;
    }

    @Override
    public LoopContext context() {
        return context;
    }

    @Override
    public ServiceCalls serviceCalls() {
        return calls;
    }

    @Override
    public ClaimCalls claimCalls() {
        return services.calls();
    }

    /** Runs a request on the loop, from any thread. The result completes on the loop too. */
    public <T extends @Nullable Object> CompletableFuture<T> ask(Supplier<CompletableFuture<T>> request) {
        CompletableFuture<@Nullable Void> turn = new CompletableFuture<>();
        CompletableFuture<T> result =
                turn.thenCompose(unused -> closed ? CompletableFuture.failedFuture(Refusal.notOwner()) : request.get());
        return context.loop().offer(() -> turn.complete(null))
                ? result
                : CompletableFuture.failedFuture(Refusal.overloaded("Too many requests are waiting. Try again later."));
    }

    /** Like {@link #ask}, for a request that is given the mission, or null if that is not running here. */
    public <T extends @Nullable Object> CompletableFuture<T> askAbout(
            String id, Function<@Nullable Mission, CompletableFuture<T>> request) {
        return ask(() -> {
            CompletableFuture<?> arrival = missions.firstWrite(id);
            return arrival == null
                    ? request.apply(missions.find(id))
                    : arrival.handle((unused, failure) -> id).thenCompose(unused -> askAbout(id, request));
        });
    }

    // What follows is only for the shard's loop.

    public RobotRegistry robots() {
        return robots;
    }

    public ShardMissions missions() {
        return missions;
    }

    public ShardHolds holds() {
        return holds;
    }

    public ShardSchedules schedules() {
        return schedules;
    }

    public Recovery recovery() {
        return recovery;
    }

    public PoolRobots poolRobots() {
        return poolRobots;
    }

    public Moves moves() {
        return moves;
    }

    /** Only in the shard {@link PoolDispatcher#SHARD}. */
    public PoolQueue pool() {
        return requireNonNull(pool);
    }

    /** Only in the shard {@link Claims#SHARD}. */
    public SharedPlaces places() {
        return requireNonNull(places);
    }

    @Override
    public void rewritten(Mission mission) {
        missions.rewritten(mission);
    }

    @Override
    public void ended(Mission mission) {
        missions.ended(mission);
    }

    @Override
    public void fenced() {
        if (!closed) {
            LOG.warn("Shard {} was taken over by another process", lease.shard());
            close(false);
            whenLost.accept(this);
        }
    }

    Whereabouts whereabouts() {
        return services.whereabouts();
    }

    ShardWriter writer() {
        return writer;
    }

    /** Comes before the missions are recovered. {@code outage} is the hold that the time without an owner calls for. */
    void restoreDocuments(List<Document> documents, @Nullable Hold outage) {
        moves.restore(documents);
        if (pool != null) {
            pool.restore(documents, outage);
        }
        if (places != null) {
            places.restore(documents);
        }
    }

    /** Saves what has changed and lets go of everything, without cancelling any action. */
    CompletableFuture<@Nullable Void> handOver() {
        return calls.drain().thenCompose(unused -> {
            close(true);
            return writer.commit(List.of());
        });
    }

    private void close(boolean save) {
        closed = true;
        writer.close();
        schedules.close();
        robots.close();
        moves.close();
        whereabouts().shardClosed(lease.shard());
        if (pool != null) {
            pool.close();
        }
        if (places != null) {
            places.keeper().close();
        }
        missions.close(save);
    }
}
