package dev.sortie.shard;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.archive.Recipes;
import dev.sortie.claim.ClaimCalls;
import dev.sortie.claim.Claims;
import dev.sortie.common.Refusal;
import dev.sortie.dispatch.Candidate;
import dev.sortie.dispatch.PoolDispatcher;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.mission.LoopContext;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionHost;
import dev.sortie.mission.MissionSetup;
import dev.sortie.mission.MissionStage;
import dev.sortie.mission.TreeChange;
import dev.sortie.mission.action.ServiceCalls;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Submission;
import dev.sortie.schedule.ScheduleSetup;
import dev.sortie.schedule.ShardSchedules;
import dev.sortie.script.Values;
import dev.sortie.store.Document;
import dev.sortie.store.Lease;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The robots and missions that are owned together, under one lease and on one loop. */
public final class Shard implements MissionHost {
    private record Retrying(String mission, Submission.@Nullable Key key) {}

    private static final Logger LOG = LoggerFactory.getLogger(Shard.class);

    private final Lease lease;
    private final LoopContext context;
    private final Admission admission;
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
    private final Map<String, Mission> missions = new HashMap<>();

    /** Missions whose first write is under way. Readers of the store can know of them before this loop hears back. */
    private final Map<String, CompletableFuture<?>> arriving = new HashMap<>();

    /** The events of missions that have ended, while clients may still come back for them. */
    private final Map<String, MissionWatch> endedWatches = new HashMap<>();

    /** For each failed mission that is being retried here, the retry. A double click must not make two. */
    private final Map<String, Retrying> retried = new HashMap<>();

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
        admission = services.admission();
        RobotSetup setup = services.robots();
        this.whenLost = whenLost;
        writer = new ShardWriter(context.loop(), context.journal(), lease, this::fenced);
        poolRobots = new PoolRobots(this, services.calls());
        moves = new Moves(this, services);
        pool = lease.shard() == PoolDispatcher.SHARD ? new PoolQueue(this, services.calls()) : null;
        places = lease.shard() == Claims.SHARD ? new SharedPlaces(context, writer, services.loader()) : null;
        robots = new RobotRegistry(context, lease, setup, writer, poolRobots, admission.budget(), recovery::retry);
        calls = new ServiceCalls(
                context.loop(),
                context.journal(),
                context.services(),
                event -> writer.commit(List.of(event), () -> {}));
        schedules =
                new ShardSchedules(context.loop(), context.journal(), writer::commit, scheduling, admission.budget());
        holds = new ShardHolds(robots, writer, setup.holds(), pool);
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
            CompletableFuture<?> arrival = arriving.get(id);
            return arrival == null
                    ? request.apply(missions.get(id))
                    : arrival.handle((unused, failure) -> id).thenCompose(unused -> askAbout(id, request));
        });
    }

    // What follows is only for the shard's loop.

    public RobotRegistry robots() {
        return robots;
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

    public @Nullable MissionWatch endedWatch(String mission) {
        return endedWatches.get(mission);
    }

    /** Takes in a new mission. It acts only once it is on disk. */
    public CompletableFuture<MissionSnapshot> create(
            String id, Submission submission, Programs.Checked checked, Recipes.Stored recipe) {
        writer.requireHealthy();
        admission.requireRoom(context.loop(), checked, Values.bytesOfEach(submission.blackboard()));
        RobotQueue queue = submission.robot() == null ? null : robots.queueWithRoom(submission.robot());
        if (queue != null
                && (!queue.canRun(checked)
                        || (submission.options().idle() && queue.availability() != Candidate.Availability.FREE))) {
            // The robot was changed while the tree was being loaded. This refusal has the request repeated.
            throw Refusal.notOwner();
        }
        if (queue != null
                && Submission.Key.isOfSchedule(submission.key())
                && queue.hasFailureHold()
                && !submission.options().overrideHold()) {
            throw Refusal.conflict(ShardSchedules.ROBOT_HELD);
        }
        String retryOf = submission.options().retryOf();
        Retrying earlier = retried.get(retryOf);
        // The store turns a repeat under the same key into the first request's answer.
        if (earlier != null && (earlier.key() == null || !earlier.key().equals(submission.key()))) {
            throw Refusal.conflict("The mission " + earlier.mission() + " is retrying it already.");
        }
        Program program = checked.require();
        MissionSummary summary = MissionSummary.submitted(
                id,
                requireNonNullElse(submission.name(), program.name()),
                submission,
                Instant.ofEpochMilli(context.wallMillis()));
        Admission.Account account = admission.account(checked);
        Mission mission = new Mission(
                this,
                queue,
                account,
                MissionSetup.submitted(
                        summary,
                        recipe.hash(),
                        program,
                        new CheckpointSaver.Insertion(recipe.body(), submission.key()),
                        submission.origin()));
        CompletableFuture<@Nullable Void> stored = mission.insert(submission.blackboard(), submission.origin() != null);
        if (retryOf != null) {
            retried.putIfAbsent(retryOf, new Retrying(id, submission.key()));
        }
        reserve(mission, account);
        arriving.put(id, stored);
        return stored.whenComplete((unused, failure) -> {
                    arriving.remove(id);
                    if (failure != null || closed) {
                        release(mission);
                    }
                })
                .thenCompose(unused -> begin(mission))
                .thenApply(unused -> mission.snapshot());
    }

    /** Has a mission go on with another tree, in the same place among its robot's missions. */
    public Mission replaceTree(
            Mission mission, TreeChange change, ShardCalls.LoadedTree tree, MissionSummary summary, String by) {
        writer.requireHealthy();
        admission.requireRoom(context.loop(), tree.checked(), 0);
        RobotQueue queue = queueOf(mission);
        if (queue != null && !queue.canRun(tree.checked())) {
            throw Refusal.notOwner();
        }
        withPool(mission, its -> its.remove(mission));
        release(mission);
        Admission.Account account = admission.account(tree.checked());
        Mission later = successor(mission, queue, account, summary, change, tree, "tree", by);
        reserve(later, account);
        admit(later);
        withQueue(later, its -> its.replace(mission, later));
        withPool(later, its -> its.add(later));
        later.reconcile();
        return later;
    }

    /** Gives a queued mission another place in the queue that it is in. */
    public CompletableFuture<MissionSnapshot> setPriority(Mission mission, int priority, String by) {
        writer.requireHealthy();
        MissionSummary summary = mission.summary();
        dequeue(mission);
        mission.amend(summary.placed(summary.robot(), summary.pool(), priority), "move", by);
        enqueue(mission);
        withQueue(mission, RobotQueue::dispatch);
        mission.reconcile();
        return mission.whenStored().thenApply(unused -> mission.snapshot());
    }

    @Override
    public void rewritten(Mission mission) {
        withPool(mission, its -> {
            its.remove(mission);
            its.add(mission);
        });
        returnIfUnfit(mission);
    }

    @Override
    public void ended(Mission mission) {
        String id = mission.id();
        takeOut(mission);
        if (mission.isWatched()) {
            endedWatches.put(id, mission.watch());
            whereabouts().entered(id, lease.shard());
            mission.watch().whenExpired(() -> {
                endedWatches.remove(id);
                whereabouts().left(id, lease.shard());
            });
        }
        withQueue(mission, RobotQueue::dispatch);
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

    /** Sets a mission going that has just been restored here after a move, unless it was parked. */
    void arrived(String id, long lastEventId) {
        Mission mission = missions.get(id);
        if (mission != null) {
            mission.continueEventsAfter(lastEventId);
            returnIfUnfit(mission);
            withQueue(mission, RobotQueue::dispatch);
            mission.reconcile();
        }
    }

    /** The mission has ended or is about to move. */
    void takeOut(Mission mission) {
        missions.remove(mission.id());
        whereabouts().left(mission.id(), lease.shard());
        release(mission);
        dequeue(mission);
        withQueue(mission, RobotQueue::turnsMayChange);
    }

    /** The same mission with another tree. It is neither live nor counted yet. */
    Mission successor(
            Mission mission,
            @Nullable RobotQueue queue,
            Admission.Account account,
            MissionSummary summary,
            TreeChange change,
            ShardCalls.LoadedTree tree,
            String verb,
            String by) {
        mission.saveAndLeave();
        Checkpoint checkpoint = change.checkpoint(mission.snapshot().progress());
        Mission later = new Mission(
                this,
                queue,
                account,
                MissionSetup.replaced(
                        summary, tree.recipe().hash(), tree.checked().require(), checkpoint));
        later.succeed(mission, tree.recipe().body(), verb, by);
        return later;
    }

    /** Takes in a recovered mission, which does nothing until {@link #open}. */
    void restore(@Nullable RobotQueue queue, Programs.Checked checked, MissionSetup setup) {
        Admission.Account account = admission.account(checked);
        Mission mission = new Mission(this, queue, account, setup);
        reserve(mission, account);
        enter(mission);
    }

    void pauseCallers() {
        List.copyOf(missions.values()).forEach(Mission::pauseIfItCalls);
    }

    /** Sets everything going that was recovered. */
    void open() {
        List.copyOf(missions.values()).forEach(this::returnIfUnfit);
        robots.queues().forEach(RobotQueue::dispatch);
        List.copyOf(missions.values()).forEach(Mission::reconcile);
    }

    /** Saves what has changed and lets go of everything, without cancelling any action. */
    CompletableFuture<@Nullable Void> handOver() {
        return calls.drain().thenCompose(unused -> {
            close(true);
            return writer.commit(List.of(), () -> {});
        });
    }

    private CompletableFuture<@Nullable Void> begin(Mission mission) {
        if (closed) {
            return CompletableFuture.completedFuture(null);
        }
        enter(mission);
        withQueue(mission, RobotQueue::dispatch);
        mission.reconcile();
        // The answer waits for the next checkpoint, so that lists agree with it. The mission is accepted either way.
        return mission.whenStored().exceptionally(failure -> null);
    }

    private void enter(Mission mission) {
        admit(mission);
        enqueue(mission);
    }

    private void enqueue(Mission mission) {
        withQueue(mission, queue -> queue.add(mission));
        withPool(mission, its -> its.add(mission));
    }

    private void dequeue(Mission mission) {
        withQueue(mission, queue -> queue.remove(mission));
        withPool(mission, its -> its.remove(mission));
    }

    /** The robot that a pool chose for a mission may have changed or gone since. */
    private void returnIfUnfit(Mission mission) {
        RobotQueue queue = queueOf(mission);
        if (mission.summary().awaitsPool()
                && mission.summary().robot() != null
                && mission.stage() == MissionStage.QUEUED
                && (queue == null || !poolRobots.fits(mission, queue))) {
            poolRobots.sendBack(mission);
        }
    }

    private void admit(Mission mission) {
        missions.put(mission.id(), mission);
        whereabouts().entered(mission.id(), lease.shard());
        mission.goLive();
        if (mission.summary().retryOf() != null) {
            retried.putIfAbsent(mission.summary().retryOf(), new Retrying(mission.id(), null));
        }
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
        for (Mission mission : missions.values()) {
            mission.leave(save);
            release(mission);
        }
        missions.clear();
        endedWatches.values().forEach(MissionWatch::close);
        endedWatches.clear();
    }

    /** Counts a mission against the limits of the process and of its robot. */
    private void reserve(Mission mission, Admission.Account account) {
        account.open(mission.blackboardBytes());
        withQueue(mission, RobotQueue::reserve);
    }

    private void release(Mission mission) {
        mission.release();
        retried.computeIfPresent(
                mission.summary().retryOf(), (unused, retry) -> retry.mission().equals(mission.id()) ? null : retry);
        withQueue(mission, RobotQueue::unreserve);
    }

    private void withQueue(Mission mission, Consumer<RobotQueue> change) {
        RobotQueue queue = queueOf(mission);
        if (queue != null) {
            change.accept(queue);
        }
    }

    private void withPool(Mission mission, Consumer<PoolQueue> change) {
        if (mission.summary().robot() == null && mission.summary().pool() != null) {
            change.accept(pool());
        }
    }

    private static @Nullable RobotQueue queueOf(Mission mission) {
        return (RobotQueue) mission.robot();
    }
}
