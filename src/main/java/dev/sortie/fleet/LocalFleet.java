package dev.sortie.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.archive.Archive;
import dev.sortie.archive.Recipes;
import dev.sortie.common.Refusal;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Pools;
import dev.sortie.memory.NoRoom;
import dev.sortie.mission.Mission;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.model.Capabilities;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.PoolRule;
import dev.sortie.shard.Adapters;
import dev.sortie.shard.RobotDirectory;
import dev.sortie.shard.RobotQueue;
import dev.sortie.shard.RobotRegistry;
import dev.sortie.shard.Shard;
import dev.sortie.shard.ShardCalls;
import dev.sortie.shard.Shards;
import dev.sortie.shard.Whereabouts;
import dev.sortie.store.Ids;
import dev.sortie.store.Journal;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs calls in this process. It gives them the ways to the loop that owns a mission or a robot, and to the store for a
 * mission that has ended.
 */
public final class LocalFleet implements Fleet {
    private static final Logger LOG = LoggerFactory.getLogger(LocalFleet.class);

    private static final long MOVE_PAUSE_MILLIS = 5;
    private static final int TRIES_DURING_A_MOVE = 400;

    private final Shards shards;
    private final Archive archive;
    private final Recipes recipes;
    private final Adapters adapters;
    private final Journal journal;
    private final Pools pools;
    private final Ids ids;
    private final ShardCalls shardCalls = new RoutedShardCalls(this);
    private volatile Fleet wholeFleet = this;
    private volatile @Nullable IdleSubmissions idleSubmissions;

    public LocalFleet(
            Shards shards,
            Archive archive,
            Recipes recipes,
            Adapters adapters,
            Journal journal,
            Pools pools,
            RandomGenerator random) {
        this.shards = shards;
        this.archive = archive;
        this.recipes = recipes;
        this.adapters = adapters;
        this.journal = journal;
        this.pools = pools;
        ids = new Ids(random);
        shards.connect(shardCalls);
    }

    /** In a cluster, gives the shards their way to those of other replicas. */
    public void routeThrough(Fleet cluster) {
        wholeFleet = cluster;
    }

    public void findIdleTreesWith(IdleSubmissions submissions) {
        idleSubmissions = submissions;
    }

    @Override
    public <T> CompletableFuture<T> call(FleetCall<T> call) {
        return call instanceof MissionCall<T> about ? runFollowingMoves(about, TRIES_DURING_A_MOVE) : run(call);
    }

    /** A mission that is between two shards is in neither for a moment, which its caller should not notice. */
    private <T> CompletableFuture<T> runFollowingMoves(MissionCall<T> call, int tries) {
        long movesBefore = whereabouts().moves();
        return run(call).exceptionallyCompose(failure -> {
            boolean missed =
                    whereabouts().isBetweenShards(call.id()) || whereabouts().moves() != movesBefore;
            if (tries == 0 || !missed || !Refusal.isMoving(failure)) {
                return CompletableFuture.failedFuture(failure);
            }
            return offLoop(delay(shards.any(), MOVE_PAUSE_MILLIS))
                    .thenCompose(unused -> runFollowingMoves(call, tries - 1));
        });
    }

    private <T> CompletableFuture<T> run(FleetCall<T> call) {
        try {
            return call.run(this);
        } catch (Refusal e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Reads something of each robot that this process owns, on the robot's loop. */
    public <T> CompletableFuture<Stream<T>> fromEachRobot(Function<RobotQueue, T> read) {
        CompletableFuture<Stream<T>> all = CompletableFuture.completedFuture(Stream.empty());
        for (Shard shard : shards.all()) {
            all = all.thenCombine(
                    shard.ask(() -> CompletableFuture.completedFuture(
                            shard.robots().queues().stream().map(read).toList())),
                    (earlier, part) -> Stream.concat(earlier, part.stream()));
        }
        return offLoop(all);
    }

    /** Shows a mission from a snapshot that its loop takes or, if it has ended, from the store. */
    <T> CompletableFuture<T> readMission(String id, Function<MissionSnapshot, T> view, Function<Archive, T> ended) {
        return withMission(id, mission -> CompletableFuture.completedFuture(mission.snapshot()), false, view, ended);
    }

    /**
     * Changes a mission on its loop, and shows it once the change is on disk. A mission that has ended is a conflict,
     * unless it ended as {@code acceptedFinalState}.
     */
    CompletableFuture<MissionView> changeMission(
            String id, Consumer<Mission> change, @Nullable MissionState acceptedFinalState) {
        return changeMission(id, change, acceptedFinalState, MissionSnapshot::view);
    }

    CompletableFuture<MissionView> changeMission(
            String id,
            Consumer<Mission> change,
            @Nullable MissionState acceptedFinalState,
            Function<MissionSnapshot, MissionView> view) {
        return withMission(
                id,
                mission -> {
                    change.accept(mission);
                    return mission.whenStored().thenApply(unused -> mission.snapshot());
                },
                acceptedFinalState == MissionState.CANCELED,
                view,
                stored -> {
                    MissionSummary summary = stored.summary(id);
                    if (summary.state() != acceptedFinalState) {
                        throw notRunning(summary);
                    }
                    try {
                        return stored.view(id);
                    } catch (NoRoom e) {
                        // The cancel has taken effect, and must not look refused.
                        return MissionView.of(summary);
                    }
                });
    }

    /** Runs a request on a shard's loop, and gives the result off it. */
    <T> CompletableFuture<T> onShard(int number, Function<Shard, CompletableFuture<T>> request) {
        Shard shard = shards.get(number);
        return offLoop(shard.ask(() -> request.apply(shard)));
    }

    /** Runs a request on the loop that owns a robot of this id, whether or not there is one. */
    <T> CompletableFuture<T> withRobots(String robot, Function<RobotRegistry, CompletableFuture<T>> request) {
        return onShard(Ids.shardOf(robot), shard -> request.apply(shard.robots()));
    }

    /** Runs a change on the shard that owns a robot of this id, and logs who made it. */
    <T> CompletableFuture<T> changeRobot(
            String robot, String verb, String by, Function<Shard, CompletableFuture<T>> change) {
        return onShard(Ids.shardOf(robot), change).thenApply(result -> {
            LOG.atInfo()
                    .addKeyValue("robot", robot)
                    .addKeyValue("by", by)
                    .log("Robot {}: {} by {}", robot, verb, StringUtils.normalizeSpace(by));
            return result;
        });
    }

    <T> CompletableFuture<T> readArchive(Function<Archive, T> read) {
        return CompletableFuture.supplyAsync(() -> read.apply(archive), pools.reader());
    }

    /** Moves what follows a result off the loop. Unlike {@code thenApplyAsync}, it does so for a failure too. */
    <T extends @Nullable Object> CompletableFuture<T> offLoop(CompletableFuture<T> result) {
        return result.whenCompleteAsync((value, failure) -> {}, pools.renderer());
    }

    /** Completes on the shard's loop after some time on that loop's clock, which a test can advance. */
    static CompletableFuture<Boolean> delay(Shard shard, long millis) {
        CompletableFuture<Boolean> later = new CompletableFuture<>();
        Loop loop = shard.context().loop();
        loop.execute(() -> loop.after(millis, () -> later.complete(true)));
        return later;
    }

    /** The shard of this number, or without one any that is owned. */
    Shard shard(OptionalInt number) {
        return number.isPresent() ? shards.get(number.getAsInt()) : shards.any();
    }

    Shard shardOfMission(String id) {
        return shards.get(requireNonNullElse(whereabouts().shardOf(id), Ids.shardOfMission(id)));
    }

    /** Runs a request on the loop that has a mission. It is a conflict if the mission has ended or is parked. */
    <T> CompletableFuture<T> onMission(String id, BiFunction<Shard, Mission, CompletableFuture<T>> request) {
        Shard shard = shardOfMission(id);
        return offLoop(shard.askAbout(
                id,
                mission -> mission != null
                        ? request.apply(shard, mission)
                        : readArchive(stored -> {
                            throw notRunning(stored.summary(id));
                        })));
    }

    static Refusal notRunning(MissionSummary stored) {
        return Refusal.conflict(
                stored.state().isFinal()
                        ? "The mission has ended as " + stored.state() + "."
                        : stored.waitingReason() + " It can only be canceled.");
    }

    Whereabouts whereabouts() {
        return shards.whereabouts();
    }

    Fleet wholeFleet() {
        return wholeFleet;
    }

    ShardCalls shardCalls() {
        return shardCalls;
    }

    IdleSubmissions idleSubmissions() {
        return requireNonNull(idleSubmissions);
    }

    boolean owns(int shard) {
        return shards.owns(shard);
    }

    String newMissionId(Shard shard) {
        return ids.next(shard.lease().shard(), shard.context().wallMillis());
    }

    CompletableFuture<Capabilities> capabilities(@Nullable String robot, @Nullable PoolRule pool) {
        return robot == null
                ? CompletableFuture.completedFuture(pool == null ? Capabilities.NO_ROBOT : Capabilities.ANY_ROBOT)
                : call(new RobotCall.GetOffer(robot));
    }

    Recipes recipes() {
        return recipes;
    }

    RobotDirectory directory() {
        return shards.directory();
    }

    Adapters adapters() {
        return adapters;
    }

    Journal journal() {
        return journal;
    }

    Pools pools() {
        return pools;
    }

    private <T> CompletableFuture<T> withMission(
            String id,
            Function<Mission, CompletableFuture<MissionSnapshot>> onLoop,
            boolean cancelsParked,
            Function<MissionSnapshot, T> view,
            Function<Archive, T> ended) {
        Shard shard = shardOfMission(id);
        return offLoop(shard.<Optional<MissionSnapshot>>askAbout(id, mission -> {
                    if (mission != null) {
                        return onLoop.apply(mission).thenApply(Optional::of);
                    }
                    return cancelsParked && shard.recovery().isParked(id)
                            ? shard.recovery().cancel(id).thenApply(unused -> Optional.empty())
                            : CompletableFuture.completedFuture(Optional.empty());
                }))
                .thenCompose(snapshot -> snapshot.isPresent()
                        ? CompletableFuture.completedFuture(view.apply(snapshot.get()))
                        : readArchive(ended));
    }
}
