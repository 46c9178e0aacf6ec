package dev.sortie.shard;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.archive.Recipes;
import dev.sortie.common.Refusal;
import dev.sortie.dispatch.Candidate;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionSetup;
import dev.sortie.mission.MissionStage;
import dev.sortie.mission.TreeChange;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.mission.events.MissionWatch;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.PoolRule;
import dev.sortie.model.Submission;
import dev.sortie.schedule.ShardSchedules;
import dev.sortie.script.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A shard's unfinished missions: how they come in, join their queues and leave. Belongs to the shard's loop. */
public final class ShardMissions {
    private record Retrying(String mission, Submission.@Nullable Key key) {}

    private final Shard shard;
    private final Admission admission;
    private final Reloads reloads;

    private final Map<String, Mission> missions = new HashMap<>();

    /** Missions whose first write is under way. Readers of the store can know of them before this loop hears back. */
    private final Map<String, CompletableFuture<?>> arriving = new HashMap<>();

    /** The events of missions that have ended, while clients may still come back for them. */
    private final Map<String, MissionWatch> endedWatches = new HashMap<>();

    /** For each failed mission that is being retried here, the retry. A double click must not make two. */
    private final Map<String, Retrying> retried = new HashMap<>();

    ShardMissions(Shard shard, Admission admission, Reloads reloads) {
        this.shard = shard;
        this.admission = admission;
        this.reloads = reloads;
    }

    @Nullable
    Mission find(String id) {
        return missions.get(id);
    }

    /** The first write of a mission, while that is under way. */
    @Nullable
    CompletableFuture<?> firstWrite(String id) {
        return arriving.get(id);
    }

    public @Nullable MissionWatch endedWatch(String mission) {
        return endedWatches.get(mission);
    }

    /** Takes in a new mission. It acts only once it is on disk. */
    public CompletableFuture<MissionSnapshot> create(
            String id, Submission submission, Programs.Checked checked, Recipes.Stored recipe) {
        shard.writer().requireHealthy();
        Program program = checked.require();
        MissionSummary summary = MissionSummary.submitted(
                id,
                requireNonNullElse(submission.name(), program.name()),
                submission,
                shard.context().wallTime());
        admission.requireRoom(shard.context().loop(), checked, summary, Values.bytesOfEach(submission.blackboard()));
        RobotQueue queue = submission.robot() == null ? null : shard.robots().queueWithRoom(submission.robot());
        if (queue != null
                && (!queue.canRun(checked)
                        || (submission.options().idle() && queue.availability() != Candidate.Availability.FREE))) {
            // The robot was changed while the tree was being loaded. This refusal has the request repeated.
            throw Refusal.notOwner();
        }
        if (queue != null
                && Submission.Key.isOfSchedule(submission.key())
                && queue.refusesScheduled(submission.options().overrideHold())) {
            throw Refusal.conflict(ShardSchedules.ROBOT_HELD);
        }
        String retryOf = submission.options().retryOf();
        Retrying earlier = retried.get(retryOf);
        // The store turns a repeat under the same key into the first request's answer.
        if (earlier != null && (earlier.key() == null || !earlier.key().equals(submission.key()))) {
            throw Refusal.conflict("The mission " + earlier.mission() + " is retrying it already.");
        }
        Admission.Account account = admission.account(checked, summary);
        Mission mission = new Mission(
                shard,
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
        reserve(mission, account, checked);
        arriving.put(id, stored);
        return stored.whenComplete((unused, failure) -> {
                    arriving.remove(id);
                    if (failure != null || shard.writer().isClosed()) {
                        release(mission);
                    }
                })
                .thenCompose(unused -> begin(mission))
                .thenApply(unused -> mission.snapshot());
    }

    /** Has a mission go on with another tree, in the same place among its robot's missions. */
    public Mission replaceTree(
            Mission mission, TreeChange change, ShardCalls.LoadedTree tree, MissionSummary summary, String by) {
        shard.writer().requireHealthy();
        admission.requireRoom(shard.context().loop(), tree.checked(), summary, 0);
        RobotQueue queue = queueOf(mission);
        if (queue != null && !queue.canRun(tree.checked())) {
            throw Refusal.notOwner();
        }
        return swap(mission, change, tree, summary, "tree", by);
    }

    /** {@link #replaceTree} without its refusals. */
    @CanIgnoreReturnValue
    Mission swap(
            Mission mission,
            TreeChange change,
            ShardCalls.LoadedTree tree,
            MissionSummary summary,
            String verb,
            String by) {
        withPool(mission, its -> its.remove(mission));
        release(mission);
        Admission.Account account = admission.account(tree.checked(), summary);
        Mission later = successor(mission, queueOf(mission), account, summary, change, tree, verb, by);
        reserve(later, account, tree.checked());
        register(later);
        withQueue(later, its -> its.replace(mission, later));
        withPool(later, its -> its.add(later));
        later.reconcile();
        return later;
    }

    /** Throws {@link Refusal} if there is no memory for a queued mission to be moved to this pool. */
    public void requireRoomFor(PoolRule pool) {
        admission.requireRoom(pool);
    }

    /** Gives a queued mission another place in the queue that it is in. */
    public CompletableFuture<MissionSnapshot> setPriority(Mission mission, int priority, String by) {
        shard.writer().requireHealthy();
        MissionSummary summary = mission.summary();
        dequeue(mission);
        mission.commands().amend(summary.placed(summary.robot(), summary.pool(), priority), "move", by);
        enqueue(mission);
        withQueue(mission, RobotQueue::dispatch);
        mission.reconcile();
        return mission.whenStored().thenApply(unused -> mission.snapshot());
    }

    void rewritten(Mission mission) {
        withPool(mission, its -> {
            its.remove(mission);
            its.add(mission);
        });
        withQueue(mission, RobotQueue::turnsMayChange);
    }

    void ended(Mission mission) {
        String id = mission.id();
        takeOut(mission);
        if (mission.isWatched()) {
            endedWatches.put(id, mission.watch());
            shard.whereabouts().entered(id, shard.lease().shard());
            mission.watch().whenExpired(() -> {
                endedWatches.remove(id);
                shard.whereabouts().left(id, shard.lease().shard());
            });
        }
        withQueue(mission, RobotQueue::dispatch);
    }

    /** Sets a mission going that has just been restored here after a move, unless it was parked. */
    void arrived(String id, long lastEventId) {
        Mission mission = missions.get(id);
        if (mission != null) {
            mission.continueEventsAfter(lastEventId);
            returnIfRobotIsGone(mission);
            withQueue(mission, RobotQueue::dispatch);
            mission.reconcile();
        }
    }

    /** The mission has ended or is about to move. */
    void takeOut(Mission mission) {
        missions.remove(mission.id());
        shard.whereabouts().left(mission.id(), shard.lease().shard());
        release(mission);
        dequeue(mission);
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
                shard,
                queue,
                account,
                MissionSetup.replaced(
                        summary, tree.recipe().hash(), tree.checked().require(), checkpoint));
        later.takeOverFrom(mission, tree.recipe().body(), verb, by);
        return later;
    }

    /** Takes in a recovered mission, which does nothing until {@link #open}. */
    void restore(@Nullable RobotQueue queue, Programs.Checked checked, MissionSetup setup) {
        Admission.Account account = admission.account(checked, setup.summary());
        Mission mission = new Mission(shard, queue, account, setup);
        reserve(mission, account, checked);
        enter(mission);
    }

    void pauseCallers() {
        List.copyOf(missions.values()).forEach(mission -> mission.commands().pauseIfItCalls());
    }

    /** Sets everything going that was recovered. */
    void open() {
        List.copyOf(missions.values()).forEach(this::returnIfRobotIsGone);
        shard.robots().queues().forEach(RobotQueue::dispatch);
        List.copyOf(missions.values()).forEach(Mission::reconcile);
    }

    void close(boolean save) {
        for (Mission mission : missions.values()) {
            mission.leave(save);
            release(mission);
        }
        missions.clear();
        endedWatches.values().forEach(MissionWatch::close);
        endedWatches.clear();
    }

    private CompletableFuture<@Nullable Void> begin(Mission mission) {
        if (shard.writer().isClosed()) {
            return CompletableFuture.completedFuture(null);
        }
        enter(mission);
        withQueue(mission, RobotQueue::dispatch);
        mission.reconcile();
        // The answer waits for the next checkpoint, so that lists agree with it. The mission is accepted either way.
        return mission.whenStored().exceptionally(failure -> null);
    }

    private void enter(Mission mission) {
        register(mission);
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
    private void returnIfRobotIsGone(Mission mission) {
        if (mission.summary().awaitsPool()
                && mission.summary().robot() != null
                && mission.stage() == MissionStage.QUEUED
                && queueOf(mission) == null) {
            shard.poolRobots().sendBack(mission);
        }
    }

    private void register(Mission mission) {
        missions.put(mission.id(), mission);
        shard.whereabouts().entered(mission.id(), shard.lease().shard());
        mission.goLive();
        if (mission.summary().retryOf() != null) {
            retried.putIfAbsent(mission.summary().retryOf(), new Retrying(mission.id(), null));
        }
    }

    /** Counts a mission against the limits of the process and of its robot. */
    private void reserve(Mission mission, Admission.Account account, Programs.Checked checked) {
        account.open(mission.blackboardBytes());
        reloads.add(mission, checked.recipe());
        withQueue(mission, RobotQueue::reserve);
    }

    private void release(Mission mission) {
        mission.release();
        reloads.remove(mission);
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
            change.accept(shard.pool());
        }
    }

    private static @Nullable RobotQueue queueOf(Mission mission) {
        return (RobotQueue) mission.robot();
    }
}
