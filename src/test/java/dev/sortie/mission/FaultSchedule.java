package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.archive.Archive;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Failure;
import dev.sortie.model.Command;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Submission;
import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.simulation.RandomTrees;
import dev.sortie.store.Ids;
import dev.sortie.store.MissionRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One seeded run: a stormy half minute of submissions, commands and faults, and then calm in which everything must end.
 * {@link ModelRobot} and {@link ModelNetwork} check each command as it comes.
 */
final class FaultSchedule {
    private static final long STORM_MILLIS = 30_000;
    private static final long CALM_MILLIS = 3_600_000;
    private static final int STEPS = 4;
    private static final String STEP_TREE = "<Sequence><Script code='done := 0'/>"
            + IntStream.range(0, STEPS)
                    .mapToObj(step -> "<Drive step='" + step + "'/><Script code='done += 1'/>")
                    .collect(Collectors.joining())
            + "</Sequence>";

    private final Random random;
    private final World world;
    private final List<String> accepted = new ArrayList<>();
    private final Set<String> stepMissions = new HashSet<>();
    private final Set<String> canceled = new HashSet<>();
    private final Map<String, String> byKey = new HashMap<>();
    private final List<Throwable> surprises = new ArrayList<>();
    private boolean storm = true;
    private boolean restarting;

    FaultSchedule(long seed) {
        // Neighbouring seeds would begin alike.
        random = new Random(new SplittableRandom(seed).nextLong());
        world = new World(seed);
    }

    List<MissionState> run() {
        setWeather();
        world.store.whenEnded = this::checkEnded;
        world.boot();
        for (int count = random.nextInt(2, 7); count > 0; count--) {
            at(random.nextLong(STORM_MILLIS / 2), this::submit);
        }
        for (int count = random.nextInt(40); count > 0; count--) {
            at(random.nextLong(STORM_MILLIS), this::disturb);
        }
        world.run(STORM_MILLIS);
        storm = false;
        for (long end = world.now() + CALM_MILLIS; world.now() < end && !isQuiet(); ) {
            accepted.forEach(id -> watch(world.fleet().command(id, Command.RESUME, "tester"), view -> {}));
            world.run(5000);
        }
        assertThat(surprises).isEmpty();
        assertThat(accepted).as("no accepted mission is lost").allMatch(world.store.missions::containsKey);
        assertThat(world.store.missions.values()).as("every mission ends").allMatch(row -> row.endedAt() != null);
        World.ROBOTS.forEach(robot -> assertThat(world.robot(robot).running())
                .as("nothing is left running")
                .isEmpty());
        accepted.forEach(this::checkOutcome);
        accepted.stream().findFirst().ifPresent(id -> RecordCheck.of(world, id));
        return accepted.stream().map(id -> stored(id).state()).toList();
    }

    private boolean isQuiet() {
        return !restarting
                && !world.store.down
                && world.store.missions.values().stream().allMatch(row -> row.endedAt() != null)
                && World.ROBOTS.stream()
                        .allMatch(robot -> world.robot(robot).running().isEmpty());
    }

    private void setWeather() {
        double loss = pick(0.0, 0.05, 0.25);
        double slowness = pick(0.0, 0.02, 0.15);
        world.weather.delay = () -> chance(slowness) ? random.nextLong(3500) : random.nextLong(1, 20);
        world.weather.startDelay = () -> chance(slowness) ? random.nextLong(4000) : 0;
        world.weather.loses = () -> chance(loss);
        world.weather.repeats = () -> chance(loss);
        world.commitMillis = () -> chance(slowness) ? random.nextLong(1500) : random.nextLong(8);
        double crashes = pick(0.0, 0.003, 0.03);
        world.store.afterCommit = () -> {
            if (chance(crashes)) {
                crash();
            } else if (chance(crashes)) {
                throw new IllegalStateException("The store's answer was lost");
            }
        };
        for (String id : World.ROBOTS) {
            ModelRobot robot = world.robot(id);
            robot.reportsBootId = random.nextBoolean();
            robot.actionMillis = () -> random.nextLong(storm ? pick(20, 500, 5000) : 50);
            robot.stopMillis = () -> chance(slowness) ? random.nextLong(15_000) : random.nextLong(100);
            robot.succeeds = () -> random.nextInt(8) > 0;
        }
    }

    private void submit() {
        boolean steps = random.nextInt(3) == 0;
        String tree = steps ? STEP_TREE : RandomTrees.xml(random, ModelRobot.ACTIONS, ModelRobot.CONDITIONS);
        String key = "key-" + random.nextLong();
        Submission submission = World.mission(
                tree,
                random.nextInt(4) == 0 ? World.ROBOTS.get(1) : World.ROBOT,
                random.nextInt(3),
                random.nextBoolean(),
                chance(0.1) ? random.nextLong(1, 8000) : null,
                Submission.Key.of(key, Map.of("tree", tree)));
        // A client that is unsure repeats its request.
        for (int copy = random.nextInt(1, 4); copy > 0; copy--) {
            at(
                    copy == 1 ? 0 : pick(0, 3, 4000),
                    () -> watch(world.fleet().submit(submission), submitted -> {
                        String id = submitted.mission().summary().id();
                        if (byKey.putIfAbsent(key, id) == null) {
                            accepted.add(id);
                        }
                        assertThat(byKey.get(key))
                                .as("one key makes one mission")
                                .isEqualTo(id);
                        if (steps) {
                            stepMissions.add(id);
                        }
                    }));
        }
    }

    private void disturb() {
        ModelRobot robot = world.robot(random.nextInt(4) == 0 ? World.ROBOTS.get(1) : World.ROBOT);
        switch (random.nextInt(20)) {
            case 0 -> crash();
            case 1 -> replace();
            case 2 -> robot.reboot();
            case 3 -> robot.dropLinks();
            case 4 -> {
                robot.dropLinks();
                robot.reachable = false;
                at(pick(500, 5000, 5000, 70_000), () -> robot.reachable = true);
            }
            case 5 -> {
                world.store.down = true;
                at(random.nextLong(4000), () -> world.store.down = false);
            }
            case 6 -> {
                robot.refusal = pick(Answer.refused("busy"), Answer.retry("starting up"));
                at(random.nextLong(1000), () -> robot.refusal = null);
            }
            case 7 -> command(Command.CANCEL);
            case 8, 9, 10 -> command(Command.PAUSE);
            case 11, 12, 13, 14 -> command(Command.RESUME);
            default -> robot.set(ModelRobot.CONDITIONS.get(random.nextInt(2)), random.nextBoolean());
        }
    }

    private void command(Command command) {
        if (!accepted.isEmpty()) {
            String id = accepted.get(random.nextInt(accepted.size()));
            watch(world.fleet().command(id, command, "tester"), view -> {
                if (command == Command.CANCEL) {
                    canceled.add(id);
                }
            });
        }
    }

    private void crash() {
        if (!restarting) {
            world.instance.kill();
            bootAfter(pick(0, 100, 6000));
        }
    }

    /** The process hands over as on SIGTERM, or freezes and wakes after its successor has begun. */
    private void replace() {
        World.Instance old = world.instance;
        if (restarting) {
            return;
        }
        if (random.nextBoolean()) {
            World.ROBOTS.forEach(robot -> watch(old.shards.release(Ids.shardOf(robot)), unused -> {}));
            at(200, old::kill);
            bootAfter(200);
        } else {
            old.frozenUntil = world.now() + random.nextLong(4000, 9000);
            at(20_000, old::kill);
            bootAfter(3500);
        }
    }

    private void bootAfter(long millis) {
        restarting = true;
        at(millis, () -> {
            restarting = false;
            world.boot();
        });
    }

    /** A mission may end with an action running only by saying that its robot let it down. */
    private void checkEnded(MissionRow row) {
        Failure error = Json.read(row.summary(), MissionSummary.class).error();
        if (error == null
                || !(error.message().contains("offline for") || error.message().contains("did not confirm"))) {
            assertThat(world.robot(row.robot()).running())
                    .as("%s ends while its action runs", row.summary())
                    .noneMatch(run -> run.start.missionId().equals(row.id()));
        }
        assertThat(error == null ? null : error.kind())
                .as(row.summary())
                .isNotIn(Failure.Kind.RECOVERY, Failure.Kind.ERROR);
    }

    private void checkOutcome(String id) {
        MissionSummary mission = stored(id);
        if (canceled.contains(id)) {
            assertThat(mission.state() == MissionState.CANCELED
                            || (mission.error() != null && mission.error().kind() == Failure.Kind.ROBOT))
                    .as("an acknowledged cancel holds: %s", mission)
                    .isTrue();
        }
        if (stepMissions.contains(id)) {
            List<ModelRobot.Run> done = world.robot(mission.robot()).runs.values().stream()
                    .filter(run -> run.start.missionId().equals(id) && run.state == Report.ActionState.SUCCEEDED)
                    .toList();
            // A reboot can take a result with it before anyone has heard of it.
            assertThat(done.stream().map(run -> run.boot + "/" + run.start.inputs()))
                    .as("no finished step of %s runs again", id)
                    .doesNotHaveDuplicates();
            if (mission.state() == MissionState.SUCCEEDED) {
                assertThat(done.stream().map(run -> run.start.inputs()).distinct())
                        .hasSize(STEPS);
                assertThat(new Archive(world.store, world.instance.recipes)
                                .view(id)
                                .blackboard())
                        .containsEntry("done", (long) STEPS);
            }
        }
    }

    private MissionSummary stored(String id) {
        return Json.read(world.store.missions.get(id).summary(), MissionSummary.class);
    }

    /** A refusal or an outage is a fair answer to any request. Nothing else is. */
    private <T> void watch(CompletableFuture<T> request, Consumer<T> answered) {
        var unused = request.thenAccept(answered).exceptionally(failure -> {
            if (!(failure.getCause() instanceof Refusal)
                    && !String.valueOf(failure.getCause().getMessage()).startsWith("The store")) {
                surprises.add(failure);
            }
            return null;
        });
    }

    private void at(long millis, Runnable task) {
        world.after(millis, task);
    }

    private boolean chance(double probability) {
        return storm && random.nextDouble() < probability;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
