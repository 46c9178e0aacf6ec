package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.claim.Claims;
import dev.sortie.dispatch.PoolDispatcher;
import dev.sortie.fleet.FleetCall;
import dev.sortie.fleet.MissionCall;
import dev.sortie.fleet.MoveMission;
import dev.sortie.fleet.ResourceCall;
import dev.sortie.fleet.RobotCall;
import dev.sortie.fleet.Submit;
import dev.sortie.model.Command;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionState;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.PoolRule;
import dev.sortie.model.ResourceView;
import dev.sortie.model.Submission;
import dev.sortie.robot.IdleTree;
import dev.sortie.robot.RobotSpec;
import dev.sortie.shard.Shard;
import dev.sortie.store.Ids;
import dev.sortie.store.MissionRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One seeded run of a site on one to three processes: orders for pools and for named robots through shared resources,
 * under faults and commands, and then a time without faults in which all must end.
 */
final class SiteSchedule extends SeededRun {
    private static final long FAULTS_MILLIS = 20_000;
    private static final long SETTLE_MILLIS = 900_000;
    private static final List<String> ROBOTS = List.of("amr-1", "amr-2", "amr-3", "amr-4");

    private final World world;
    private final ModelCluster cluster;
    private final SiteChecks checks;
    private final List<String> accepted = new ArrayList<>();
    private final boolean nests;

    SiteSchedule(long seed) {
        super(seed);
        nests = random.nextBoolean();
        world = new World(seed);
        world.configured = ROBOTS;
        IdleTree idle = random.nextInt(3) == 0 ? new IdleTree("charge", "robot.battery < 50") : null;
        world.specs = id -> new RobotSpec(
                id,
                "model",
                null,
                null,
                null,
                Map.of(),
                id.equals("amr-1") ? "hold" : "continue",
                Map.of("kind", ROBOTS.indexOf(id) < 2 ? "tug" : "cart"),
                idle);
        ROBOTS.forEach(robot -> world.shardsInUse.add(Ids.shardOf(robot)));
        world.shardsInUse.addAll(List.of(PoolDispatcher.SHARD, Claims.SHARD));
        checks = new SiteChecks(world);
        cluster = new ModelCluster(world, random);
    }

    /** Gives the kind of error, or else the state, of each mission. */
    List<String> run() {
        cluster.start(random.nextInt(1, 4));
        world.run(50);
        new TreeMap<>(SiteTrees.CAPACITIES)
                .forEach((name, capacity) ->
                        world.await(cluster.fleet().call(new ResourceCall.PutResource(name, capacity))));
        chooseFaultRates();
        injectsFaults = true;
        for (int count = random.nextInt(3, 9); count > 0; count--) {
            world.after(random.nextLong(FAULTS_MILLIS / 3), this::submitOrder);
        }
        for (int party = random.nextInt(3) * 2; party > 0; party--) {
            String name = "dock-" + party % 2;
            world.after(random.nextLong(2000), () -> arrive(name));
        }
        for (int count = random.nextInt(30); count > 0; count--) {
            world.after(random.nextLong(FAULTS_MILLIS), this::disturb);
        }
        world.run(FAULTS_MILLIS);
        injectsFaults = false;
        ROBOTS.forEach(robot -> world.robot(robot).set("battery", 80.0));
        for (long end = world.now() + SETTLE_MILLIS; world.now() < end && !isQuiet(); world.run(2000)) {
            unfinished().forEach(id -> call(new MissionCall.Give(id, Command.RESUME, "tester"), view -> {}));
            ROBOTS.forEach(robot -> call(new RobotCall.ResumeRobot(robot, null, "tester"), view -> {}));
            releaseWhatIsKept();
        }

        assertThat(surprises).isEmpty();
        assertThat(accepted).as("no accepted mission is lost").allMatch(world.store.missions::containsKey);
        world.store.missions.keySet().forEach(id -> checks.checkEnd(id, nests));
        assertThat(isQuiet())
                .as("no claim or move is left: %s", world.store.documents.values())
                .isTrue();
        checks.checkRendezvous();
        accepted.stream().findFirst().filter(id -> random.nextInt(4) == 0).ifPresent(id -> RecordCheck.of(world, id));
        return accepted.stream()
                .map(world.store::summaryOf)
                .map(mission -> mission.error() == null
                        ? mission.state().name()
                        : mission.error().kind().name())
                .toList();
    }

    private List<String> unfinished() {
        return world.store.missions.values().stream()
                .filter(row -> row.endedAt() == null)
                .map(MissionRow::id)
                .toList();
    }

    private boolean isQuiet() {
        return unfinished().isEmpty()
                && !world.store.down
                && world.store.documents.size() == SiteTrees.CAPACITIES.size();
    }

    private void chooseFaultRates() {
        double loss = pick(0.0, 0.02, 0.15);
        double slowness = pick(0.0, 0.02, 0.1);
        double lostAnswers = pick(0.0, 0.01, 0.05);
        double crashes = pick(0.0, 0.0, 0.005);
        world.faults.delay = () -> chance(slowness) ? random.nextLong(1900) : random.nextLong(1, 20);
        world.faults.loses = () -> chance(loss);
        world.faults.repeats = () -> chance(loss);
        world.commitMillis = () -> chance(slowness) ? random.nextLong(1000) : random.nextLong(8);
        world.store.afterCommit = () -> {
            if (chance(crashes)) {
                cluster.loseAMember(false);
            } else if (chance(lostAnswers)) {
                throw new IllegalStateException("The store's answer was lost");
            }
        };
        for (String id : ROBOTS) {
            ModelRobot robot = world.robot(id);
            robot.actionMillis = () -> random.nextLong(injectsFaults ? pick(20, 300, 300, 3000) : 50);
            robot.stopMillis = () -> chance(slowness) ? random.nextLong(15_000) : random.nextLong(100);
            robot.succeeds = () -> random.nextInt(16) > 0;
        }
    }

    private PoolRule pool() {
        return new PoolRule(
                pick(Map.of(), Map.of("kind", "tug"), Map.of("kind", "cart")),
                pick(null, null, "robot.battery > 30"),
                pick(null, "robot.battery"));
    }

    private String anyRobot() {
        return ROBOTS.get(random.nextInt(ROBOTS.size()));
    }

    private void submitOrder() {
        boolean named = random.nextInt(3) == 0;
        Submission order = World.mission(
                        SiteTrees.order(random, nests),
                        named ? anyRobot() : null,
                        random.nextInt(3),
                        random.nextBoolean(),
                        null,
                        Submission.Key.of("key-" + random.nextLong(), Map.of()))
                .with(
                        new MissionOptions(300_000, pick(OnPreempt.values()), null, named && chance(0.2), null)
                                .with(Map.of(), named ? null : pool()),
                        null);
        Set<String> ids = new HashSet<>();
        for (long delay : List.of(0L, pick(3L, 4000L))) {
            world.after(
                    delay,
                    () -> call(new Submit(order), made -> {
                        if (ids.add(made.mission().summary().id())) {
                            accepted.add(made.mission().summary().id());
                        }
                        assertThat(ids).as("one key makes one mission").hasSize(1);
                    }));
        }
    }

    /** These are only ever paused, since a party that is cancelled as the other one arrives may count or not. */
    private void arrive(String name) {
        String tree = "<Rendezvous name='" + name + "' timeout_ms='" + random.nextInt(1, 2000) + "'/>";
        world.after(
                random.nextLong(2000),
                () -> unfinished().stream()
                        .filter(id -> !accepted.contains(id))
                        .findFirst()
                        .ifPresent(id -> call(new MissionCall.Give(id, Command.PAUSE, "tester"), view -> {})));
        // A mission without a robot goes to the shard of its key.
        Submission.Key key = Stream.generate(() -> Submission.Key.of("key-" + random.nextLong(), Map.of()))
                .filter(any -> world.shardsInUse.contains(Ids.shardOf(any.key())))
                .findFirst()
                .orElseThrow();
        call(
                new Submit(World.mission(tree, null, 0, false, null, key)
                        .with(MissionOptions.DEFAULT.with(Map.of("party", name), null), null)),
                made -> {});
    }

    /** The operator pushes the robot out at the moment at which the owner takes the release. */
    private void releaseWhatIsKept() {
        World.Instance owner = cluster.owner(Claims.SHARD);
        if (owner == null || !owner.shards.owns(Claims.SHARD)) {
            return;
        }
        Shard shard = owner.shards.get(Claims.SHARD);
        watch(
                shard.ask(() -> shard.places().change(resources -> {
                    resources
                            .list()
                            .forEach(resource -> resource.holders().stream()
                                    .filter(ResourceView.Holder::kept)
                                    .forEach(holder -> {
                                        resources.release(resource.name(), holder.robot(), holder.mission(), "tester");
                                        checks.takeOut(holder.robot(), resource.name());
                                    }));
                    return true;
                })),
                released -> {});
    }

    private void disturb() {
        String name = anyRobot();
        ModelRobot robot = world.robot(name);
        String id = accepted.isEmpty() ? null : accepted.get(random.nextInt(accepted.size()));
        switch (random.nextInt(id == null ? 12 : 24)) {
            case 0 -> cluster.loseAMember(random.nextBoolean());
            case 1, 2 -> cluster.handAShardOver();
            case 3 -> robot.reboot();
            case 4 -> {
                robot.dropLinks();
                robot.reachable = false;
                world.after(pick(500, 5000, 5000, 70_000), () -> robot.reachable = true);
            }
            case 5 -> {
                world.store.down = true;
                world.after(random.nextLong(3000), () -> world.store.down = false);
            }
            case 6 ->
                call(
                        new RobotCall.HoldRobot(name, pick(Hold.Kind.OPERATOR, Hold.Kind.DRAIN), "a test", "tester"),
                        view -> {});
            case 7, 8 -> call(new RobotCall.ResumeRobot(name, null, "tester"), view -> {});
            case 9 -> robot.set("battery", pick(10.0, 40.0, 90.0));
            case 10 -> robot.set("PathClear", random.nextBoolean());
            case 11 -> releaseWhatIsKept();
            case 12, 13, 14, 15, 16, 17, 18 ->
                call(
                        new MissionCall.Give(
                                id,
                                pick(
                                        Command.CANCEL,
                                        Command.CANCEL,
                                        Command.FORCE_CANCEL,
                                        Command.PAUSE,
                                        Command.PAUSE,
                                        Command.RESUME,
                                        Command.RESUME),
                                "tester"),
                        view -> {});
            case 19, 20 -> call(new MoveMission(id, name, null, null, "tester"), view -> {});
            case 21 -> call(new MoveMission(id, null, pool(), random.nextInt(3), "tester"), view -> {});
            case 22 -> call(new MoveMission(id, null, null, random.nextInt(3), "tester"), view -> {});
            default -> {
                if (!world.store.down && world.store.summaryOf(id).state() == MissionState.FAILED) {
                    watch(
                            CompletableFuture.completedFuture(id)
                                    .thenApply(failed -> world.retryOf(failed, false, Map.of())),
                            retry -> call(new Submit(retry), made -> {}));
                }
            }
        }
    }

    private <T> void call(FleetCall<T> call, Consumer<T> answered) {
        watch(cluster.fleet().call(call), answered);
    }
}
