package dev.sortie.shard;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.archive.Recipes;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.mission.LoopContext;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionHost;
import dev.sortie.mission.MissionSetup;
import dev.sortie.mission.TreeChange;
import dev.sortie.mission.action.ServiceCalls;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.LibraryTree;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Submission;
import dev.sortie.schedule.ScheduleSetup;
import dev.sortie.schedule.ShardSchedules;
import dev.sortie.script.Values;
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
            RobotSetup setup,
            Admission admission,
            ScheduleSetup scheduling,
            Consumer<Shard> whenLost) {
        this.lease = lease;
        this.context = context;
        this.admission = admission;
        this.whenLost = whenLost;
        writer = new ShardWriter(context.loop(), context.journal(), lease, this::fenced);
        robots = new RobotRegistry(context, lease, setup, writer, admission.budget(), recovery::retry);
        calls = new ServiceCalls(
                context.loop(),
                context.journal(),
                context.services(),
                event -> writer.commit(List.of(event), () -> {}));
        schedules =
                new ShardSchedules(context.loop(), context.journal(), writer::commit, scheduling, admission.budget());
        holds = new ShardHolds(robots, writer, setup.holds());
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

    public @Nullable MissionWatch endedWatch(String mission) {
        return endedWatches.get(mission);
    }

    /** Takes in a new mission. It acts only once it is on disk. */
    public CompletableFuture<MissionSnapshot> create(
            String id, Submission submission, Programs.Checked checked, Recipes.Stored recipe) {
        writer.requireHealthy();
        admission.requireRoom(context.loop(), checked, Values.bytesOfEach(submission.blackboard()));
        RobotQueue queue = submission.robot() == null ? null : robots.queueWithRoom(submission.robot());
        if (queue != null && !queue.canRun(checked)) {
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
            Mission mission,
            TreeChange change,
            Programs.Checked checked,
            Recipes.Stored recipe,
            @Nullable LibraryTree tree,
            List<LibraryTree> trees,
            String by) {
        writer.requireHealthy();
        admission.requireRoom(context.loop(), checked, 0);
        String robot = mission.summary().robot();
        RobotQueue queue = robot == null ? null : robots.queue(robot);
        if (queue != null && !queue.canRun(checked)) {
            throw Refusal.notOwner();
        }
        mission.saveAndLeave();
        Checkpoint checkpoint = change.checkpoint(mission.snapshot().progress());
        release(mission);
        Admission.Account account = admission.account(checked);
        Mission later = new Mission(
                this,
                queue,
                account,
                MissionSetup.replaced(
                        mission.summary().withTree(tree, trees), recipe.hash(), checked.require(), checkpoint));
        later.succeed(mission, recipe.body(), by);
        reserve(later, account);
        admit(later);
        withQueue(later, its -> its.replace(mission, later));
        later.reconcile();
        return later;
    }

    @Override
    public void ended(Mission mission) {
        String id = mission.id();
        missions.remove(id);
        release(mission);
        if (mission.isWatched()) {
            endedWatches.put(id, mission.watch());
            mission.watch().whenExpired(() -> endedWatches.remove(id));
        }
        withQueue(mission, queue -> queue.remove(mission));
    }

    @Override
    public void fenced() {
        if (!closed) {
            LOG.warn("Shard {} was taken over by another process", lease.shard());
            close(false);
            whenLost.accept(this);
        }
    }

    ShardWriter writer() {
        return writer;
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
        withQueue(mission, queue -> queue.add(mission));
    }

    private void admit(Mission mission) {
        missions.put(mission.id(), mission);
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
        String robot = mission.summary().robot();
        if (robot != null) {
            change.accept(robots.queue(robot));
        }
    }
}
