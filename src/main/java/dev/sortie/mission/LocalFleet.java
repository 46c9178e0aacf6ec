package dev.sortie.mission;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Programs;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.ActionLedger;
import dev.sortie.script.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries requests to the loop that owns what they concern, or to the store for a mission that has ended. */
public final class LocalFleet implements Fleet {
    private static final Logger LOG = LoggerFactory.getLogger(LocalFleet.class);

    /** They are written on the mission's loop, between other missions' ticks. */
    private static final int MAX_ENTRIES_AT_ONCE = 20_000;

    private final Services services;
    private final Shards shards;
    private final Archive archive;
    private final Ids ids;

    /** The counts of this process's robots. */
    public record RobotCounts(int online, int offline, int blocked, int unconfirmedCancels) {}

    public LocalFleet(Services services, Shards shards) {
        this.services = services;
        this.shards = shards;
        archive = new Archive(services.store(), services.recipes());
        ids = new Ids(services.random());
    }

    @Override
    public CompletableFuture<Submitted> submit(Submission submission) {
        return attempt(() -> {
            services.journal().requireHealthy();
            Submission.Key key = submission.key();
            if (key == null) {
                return create(submission);
            }
            return repeat(
                    key,
                    () -> create(submission)
                            .exceptionallyCompose(failure -> failure.getCause() instanceof Saver.KeyTaken
                                    ? repeat(key, () -> CompletableFuture.failedFuture(Refusal.notOwner()))
                                    : CompletableFuture.failedFuture(failure)));
        });
    }

    private CompletableFuture<Submitted> repeat(Submission.Key key, Supplier<CompletableFuture<Submitted>> otherwise) {
        return read(() -> Optional.ofNullable(services.store().claim(key.key())))
                .thenCompose(claim -> {
                    if (claim.isEmpty()) {
                        return otherwise.get();
                    }
                    if (!claim.get().fingerprint().equals(key.fingerprint())) {
                        throw Refusal.invalid(
                                "This Idempotency-Key was used for a different request, which made the mission "
                                        + claim.get().mission() + ".");
                    }
                    return mission(claim.get().mission()).thenApply(mission -> new Submitted(mission, true));
                });
    }

    private CompletableFuture<Submitted> create(Submission submission) {
        String robot = submission.robot();
        OptionalInt number = submission.shard();
        Shard shard = number.isPresent() ? shards.get(number.getAsInt()) : shards.any();
        return (robot == null ? CompletableFuture.completedFuture(Offer.NO_ROBOT) : offer(robot))
                .thenComposeAsync(
                        offer -> {
                            Programs.Checked checked = services.programs().check(submission.sources(), offer.target());
                            checked.require();
                            Recipes.Stored recipe = services.recipes().store(checked, offer);
                            Submission checkedValues = submission.withBlackboard(values(submission.blackboard()));
                            String id = ids.next(
                                    shard.lease.shard(), services.time().wallMillis());
                            return render(
                                    shard.ask(() -> shard.create(id, checkedValues, checked, recipe, offer)),
                                    still -> new Submitted(
                                            still.view()
                                                    .with(
                                                            null,
                                                            checked.diagnostics(submission
                                                                    .blackboard()
                                                                    .keySet())),
                                            false));
                        },
                        services.compiler());
    }

    @Override
    public CompletableFuture<MissionView> mission(String id) {
        return withMission(id, LocalFleet::look, Still::view, () -> archive.view(id));
    }

    @Override
    public CompletableFuture<TreeView> tree(String id) {
        return withMission(id, LocalFleet::look, still -> TreeView.of(still.tree()), () -> archive.tree(id));
    }

    @Override
    public CompletableFuture<MissionView> command(String id, Command command, String by) {
        return change(id, mission -> mission.command(command, by), command == Command.CANCEL);
    }

    @Override
    public CompletableFuture<MissionView> write(String id, Map<String, @Nullable Object> entries, String by) {
        return CompletableFuture.supplyAsync(() -> values(entries), services.renderer())
                .thenCompose(values -> change(id, mission -> mission.write(values, by), false));
    }

    @Override
    public CompletableFuture<MissionView> answer(String id, @Nullable String question, String answer, String by) {
        return change(id, mission -> mission.answer(question, answer, by), false);
    }

    @Override
    public CompletableFuture<EventBatch> events(String id, @Nullable Long seen) {
        return attempt(() -> {
            Shard shard = shards.get(Ids.shardOfMission(id));
            return offLoop(shard.askAbout(id, mission -> {
                        Watch watch = mission != null ? mission.watch() : shard.endedWatches.get(id);
                        return watch == null
                                ? CompletableFuture.<EventLog.@Nullable Batch>completedFuture(null)
                                : watch.after(seen);
                    }))
                    .thenCompose(batch -> batch != null
                            ? CompletableFuture.completedFuture(batch.written())
                            : read(() -> archive.events(id, seen)));
        });
    }

    @Override
    public CompletableFuture<Registered> putRobot(RobotSpec robot, String by) {
        return CompletableFuture.runAsync(() -> services.adapters().check(robot), services.reader())
                .thenCompose(
                        unused -> audited("put", robot.id(), by, withRoster(robot.id(), roster -> roster.put(robot))));
    }

    @Override
    public CompletableFuture<RobotView> deleteRobot(String id, String by) {
        return audited("delete", id, by, withRoster(id, roster -> roster.delete(id)));
    }

    @Override
    public CompletableFuture<RobotView> releaseRobot(String id, String by) {
        return audited("release", id, by, withRoster(id, roster -> {
            roster.lane(id).session.actions().release();
            return CompletableFuture.completedFuture(roster.lane(id).view(true));
        }));
    }

    @Override
    public CompletableFuture<RobotView> robot(String id) {
        return withRoster(
                id, roster -> CompletableFuture.completedFuture(roster.lane(id).view(true)));
    }

    @Override
    public CompletableFuture<List<RobotView>> robots() {
        return eachLane(lane -> lane.view(false))
                .thenApply(robots ->
                        robots.sorted(Comparator.comparing(RobotView::id)).toList());
    }

    public CompletableFuture<RobotCounts> countRobots() {
        return eachLane(lane -> {
                    ActionLedger actions = lane.session.actions();
                    int online = lane.session.isOnline() ? 1 : 0;
                    return new RobotCounts(
                            online,
                            1 - online,
                            actions.isBlocked() ? 1 : 0,
                            actions.unconfirmedCancels().size());
                })
                .thenApply(counts -> counts.reduce(
                        new RobotCounts(0, 0, 0, 0),
                        (a, b) -> new RobotCounts(
                                a.online() + b.online(),
                                a.offline() + b.offline(),
                                a.blocked() + b.blocked(),
                                a.unconfirmedCancels() + b.unconfirmedCancels())));
    }

    @Override
    public CompletableFuture<Offer> offer(String robot) {
        return withRoster(robot, roster -> {
            Lane lane = roster.find(robot);
            if (lane == null) {
                throw Refusal.invalid("There is no robot " + Values.describe(robot)
                        + ". GET /robots lists the robots, and PUT /robots/{id} adds one.");
            }
            return lane.offer();
        });
    }

    private static Map<String, @Nullable Object> values(Map<String, @Nullable Object> entries) {
        if (entries.size() > MAX_ENTRIES_AT_ONCE) {
            throw Refusal.invalid(
                    "The request writes more than the limit of " + MAX_ENTRIES_AT_ONCE + " entries at once.");
        }
        return Values.ofEach(entries);
    }

    private static CompletableFuture<Still> look(Mission mission) {
        return CompletableFuture.completedFuture(mission.still());
    }

    private CompletableFuture<MissionView> change(String id, Consumer<Mission> change, boolean isCancel) {
        return withMission(
                id,
                mission -> {
                    change.accept(mission);
                    return mission.saver.stored().thenApply(unused -> mission.still());
                },
                Still::view,
                () -> {
                    MissionState state = archive.summary(id).state();
                    if (!isCancel || state != MissionState.CANCELED) {
                        throw Refusal.conflict("The mission has ended as " + state + ".");
                    }
                    return archive.view(id);
                });
    }

    private <T> CompletableFuture<T> withMission(
            String id, Function<Mission, CompletableFuture<Still>> onLoop, Function<Still, T> view, Supplier<T> ended) {
        return attempt(() -> {
            Shard shard = shards.get(Ids.shardOfMission(id));
            return offLoop(shard.askAbout(
                            id,
                            mission -> mission == null
                                    ? CompletableFuture.completedFuture(Optional.<Still>empty())
                                    : onLoop.apply(mission).thenApply(Optional::of)))
                    .thenCompose(still -> still.isPresent()
                            ? CompletableFuture.completedFuture(view.apply(still.get()))
                            : read(ended));
        });
    }

    private <T> CompletableFuture<T> withRoster(String robot, Function<Roster, CompletableFuture<T>> request) {
        return attempt(() -> {
            Shard shard = shards.get(Ids.shardOf(robot));
            return offLoop(shard.ask(() -> request.apply(shard.roster)));
        });
    }

    private <T> CompletableFuture<Stream<T>> eachLane(Function<Lane, T> view) {
        List<CompletableFuture<List<T>>> parts = shards.all().stream()
                .map(shard -> shard.ask(() -> CompletableFuture.completedFuture(
                        shard.roster.lanes().stream().map(view).toList())))
                .toList();
        return render(
                CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new)),
                unused -> parts.stream().flatMap(part -> part.join().stream()));
    }

    private static <T> CompletableFuture<T> audited(
            String command, String robot, String by, CompletableFuture<T> result) {
        return result.thenApply(value -> {
            LOG.atInfo()
                    .addKeyValue("robot", robot)
                    .addKeyValue("by", by)
                    .log("Robot {}: {} by {}", robot, command, StringUtils.normalizeSpace(by));
            return value;
        });
    }

    private <T> CompletableFuture<T> read(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, services.reader());
    }

    private <A extends @Nullable Object, B> CompletableFuture<B> render(
            CompletableFuture<A> result, Function<A, B> view) {
        return offLoop(result).thenApply(view);
    }

    /** Failures leave the loop too, which {@code thenApplyAsync} would not see to. */
    private <T extends @Nullable Object> CompletableFuture<T> offLoop(CompletableFuture<T> result) {
        return result.whenCompleteAsync((value, failure) -> {}, services.renderer());
    }

    private static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> request) {
        try {
            return request.get();
        } catch (Refusal e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
