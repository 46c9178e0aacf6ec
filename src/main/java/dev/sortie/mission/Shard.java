package dev.sortie.mission;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.engine.TreeState;
import dev.sortie.store.Change;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionStore;
import dev.sortie.tree.Target;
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
final class Shard {
    private static final Logger LOG = LoggerFactory.getLogger(Shard.class);
    private static final long ALIVE_MILLIS = 1000;

    final Lease lease;
    final Worker worker;
    final Services services;
    final Roster roster = new Roster(this);

    /** The events of missions that have ended, while clients may still come back for them. */
    final Map<String, Watch> endedWatches = new HashMap<>();

    private final Map<String, Mission> missions = new HashMap<>();
    /** Missions whose first write is under way. Readers of the store can know of them before this loop hears back. */
    private final Map<String, CompletableFuture<?>> arriving = new HashMap<>();

    private final Consumer<Shard> whenLost;
    private boolean closed;

    Shard(Lease lease, Worker worker, Services services, Consumer<Shard> whenLost) {
        this.lease = lease;
        this.worker = worker;
        this.services = services;
        this.whenLost = whenLost;
    }

    boolean isClosed() {
        return closed;
    }

    /** Like {@link #ask}, for a request that is given the mission, or null if that is not running here. */
    <T extends @Nullable Object> CompletableFuture<T> askAbout(
            String id, Function<@Nullable Mission, CompletableFuture<T>> request) {
        return ask(() -> {
            CompletableFuture<?> arrival = arriving.get(id);
            return arrival == null
                    ? request.apply(missions.get(id))
                    : arrival.handle((unused, failure) -> id).thenCompose(unused -> askAbout(id, request));
        });
    }

    /** Runs a request on the loop. The result completes there too. */
    <T extends @Nullable Object> CompletableFuture<T> ask(Supplier<CompletableFuture<T>> request) {
        CompletableFuture<@Nullable Void> turn = new CompletableFuture<>();
        CompletableFuture<T> result =
                turn.thenCompose(unused -> closed ? CompletableFuture.failedFuture(Refusal.notOwner()) : request.get());
        return worker.loop.offer(() -> turn.complete(null))
                ? result
                : CompletableFuture.failedFuture(Refusal.overloaded("Too many requests are waiting. Try again later."));
    }

    /** Takes in a new mission. It acts only once it is on disk. */
    CompletableFuture<Still> create(
            String id, Submission submission, Programs.Checked checked, Recipes.Stored recipe, Offer offer) {
        services.journal().requireHealthy();
        services.admission().requireRoom(worker.loop, checked, Json.weight(submission.blackboard()));
        Lane lane = submission.robot() == null ? null : roster.laneWithRoom(submission.robot());
        if (lane != null && lane.session.isSimulated() != (offer.mode() == Target.Mode.SIMULATED_ROBOT)) {
            throw Refusal.notOwner();
        }
        Program program = checked.require();
        Instant now = Instant.ofEpochMilli(services.time().wallMillis());
        MissionSummary summary = new MissionSummary(
                id,
                requireNonNullElse(submission.name(), program.name()),
                submission.robot(),
                lane == null ? MissionState.RUNNING : MissionState.QUEUED,
                lane == null ? null : Wait.ROBOT,
                null,
                submission.tickPeriodMs(),
                submission.priority(),
                submission.preempt(),
                submission.timeoutMs(),
                submission.libraryTree(),
                submission.by(),
                now,
                lane == null ? now : null,
                null,
                null);
        Mission mission = new Mission(
                this,
                lane,
                summary,
                recipe.hash(),
                Checkpoint.Progress.START,
                0,
                calls -> new TreeState(program, calls, true),
                new MissionWrite.Birth(recipe.body(), submission.key()));
        if (!submission.blackboard().isEmpty()) {
            mission.run.write(submission.blackboard());
        }
        mission.saver.announce(summary);
        count(mission, checked.bytes());
        CompletableFuture<@Nullable Void> stored = mission.saver.stored();
        mission.save();
        arriving.put(id, stored);
        return stored.whenComplete((unused, failure) -> {
                    arriving.remove(id);
                    if (failure != null || closed) {
                        discount(mission);
                    }
                })
                .thenCompose(unused -> begin(mission))
                .thenApply(unused -> mission.still());
    }

    private CompletableFuture<@Nullable Void> begin(Mission mission) {
        if (closed) {
            return CompletableFuture.completedFuture(null);
        }
        enter(mission);
        if (mission.lane != null) {
            mission.lane.dispatch();
        }
        mission.update();
        // The answer waits until lists show the state that it gives. If that fails, the mission is accepted all the
        // same.
        return mission.saver.stored().exceptionally(failure -> null);
    }

    void count(Mission mission, int programBytes) {
        services.admission().admit(mission, programBytes);
        if (mission.lane != null) {
            mission.lane.missions++;
        }
    }

    void enter(Mission mission) {
        missions.put(mission.id(), mission);
        mission.goLive();
        if (mission.lane != null) {
            mission.lane.add(mission);
        }
    }

    /** Sets everything going that was recovered. */
    void open() {
        roster.lanes().forEach(Lane::dispatch);
        List.copyOf(missions.values()).forEach(Mission::update);
        noteAlive();
    }

    /** Lets go of a mission whose final state is on disk. */
    void retire(Mission mission) {
        missions.remove(mission.id());
        discount(mission);
        if (mission.watch != null) {
            endedWatches.put(mission.id(), mission.watch);
        }
        mission.unwatch();
        if (mission.lane != null) {
            mission.lane.remove(mission);
        }
    }

    /**
     * Commits changes, however long that takes, and then runs {@code then} on the loop if the shard is still owned. The
     * result fails at the first delay.
     */
    @CanIgnoreReturnValue
    CompletableFuture<@Nullable Void> commit(List<Change> changes, Runnable then) {
        CompletableFuture<@Nullable Void> result = new CompletableFuture<>();
        services.journal().submit(new Journal.Write() {
            @Override
            public Lease lease() {
                return lease;
            }

            @Override
            public List<Change> changes() {
                return changes;
            }

            @Override
            public void delayed() {
                result.completeExceptionally(Refusal.notYetStored());
            }

            @Override
            public void done(MissionStore.Outcome outcome) {
                worker.loop.execute(() -> {
                    if (outcome == MissionStore.Outcome.FENCED) {
                        lose();
                        result.completeExceptionally(Refusal.notOwner());
                        return;
                    }
                    if (!closed) {
                        then.run();
                    }
                    result.complete(null);
                });
            }
        });
        return result;
    }

    /** Saves what has changed and lets go of everything, without cancelling any action. */
    CompletableFuture<@Nullable Void> handOver() {
        close(true);
        return commit(List.of(), () -> {});
    }

    /** Another process has acquired the shard. */
    void lose() {
        if (!closed) {
            LOG.warn("Shard {} was taken over by another process", lease.shard());
            close(false);
            whenLost.accept(this);
        }
    }

    private void close(boolean save) {
        closed = true;
        roster.lanes().forEach(lane -> lane.session.close());
        for (Mission mission : missions.values()) {
            mission.leave(save);
            discount(mission);
            if (!save) {
                mission.saver.fail(Refusal.notOwner());
            }
        }
        missions.clear();
        endedWatches.values().forEach(Watch::close);
        endedWatches.clear();
    }

    private void discount(Mission mission) {
        services.admission().release(mission);
        mission.recorder.take();
        worker.sweep.remove(mission);
        if (mission.lane != null) {
            mission.lane.missions--;
        }
    }

    /** Recovery takes the last such note for the moment of a crash. All shards give it together, in one commit. */
    private void noteAlive() {
        worker.loop.after(ALIVE_MILLIS - worker.loop.now() % ALIVE_MILLIS, () -> {
            if (!closed) {
                commit(List.of(), this::noteAlive);
            }
        });
    }
}
