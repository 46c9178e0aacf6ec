package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.FixedResult;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Status;
import dev.sortie.model.Command;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionState;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.RobotView;
import dev.sortie.model.Submission;
import dev.sortie.robot.Answer;
import dev.sortie.simulation.RandomTrees;
import dev.sortie.testing.Client;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One seeded run: half a minute of submissions, commands and faults, and then a time without faults in which
 * everything must end.
 * {@link ModelRobot} and {@link ModelNetwork} check each command as it comes.
 */
final class FaultSchedule extends SeededRun {
    private static final long FAULTS_MILLIS = 30_000;
    private static final long SETTLE_MILLIS = 3_600_000;
    static final int STEPS = 4;
    private static final String STEP_TREE = "<Sequence><Script code='done := 0'/>"
            + IntStream.range(0, STEPS)
                    .mapToObj(step -> "<Drive step='" + step + "'/><Script code='done += 1'/>")
                    .collect(Collectors.joining())
            + "</Sequence>";

    private static final String RETRY_TREE =
            "<Sequence><Beep/><RetryUntilSuccessful num_attempts='3'><Drive/></RetryUntilSuccessful><Beep/><Dock/></Sequence>";
    static final long SLEEP_MILLIS = 25_000;
    private static final NodeType BEEP =
            NodeType.of(NodeModel.of("Beep", NodeKind.ACTION, ""), context -> new FixedResult(context, Status.SUCCESS));

    private final World world;
    private final List<String> accepted = new ArrayList<>();
    private final Map<String, String> byKey = new HashMap<>();
    private final Set<String> sequential = new HashSet<>();
    private final Map<String, String> trees = new HashMap<>();
    private final List<String> retries = new ArrayList<>();
    private final OperatorStops stops;
    private final ProcessFaults process;
    private final OutcomeChecks checks;
    private final CallFaults calls;
    private final CronFaults cron;

    FaultSchedule(long seed) {
        super(seed);
        injectsFaults = true;
        world = new World(seed, BEEP);
        stops = new OperatorStops(world);
        process = new ProcessFaults(world, random, stops);
        checks = new OutcomeChecks(world, process);
        calls = new CallFaults(world, random, process);
        cron = new CronFaults(world, random, process);
    }

    List<MissionState> run() {
        chooseFaultRates();
        world.store.whenEnded = checks::checkEnded;
        world.boot();
        for (int third = 1; third <= 3; third++) {
            at(third * FAULTS_MILLIS / 3, () -> world.keepRecordsWithin(Long.MAX_VALUE));
        }
        for (int count = random.nextInt(2, 7); count > 0; count--) {
            at(random.nextLong(FAULTS_MILLIS / 2), this::submit);
        }
        at(random.nextLong(FAULTS_MILLIS / 2), this::submitSleeper);
        for (int count = random.nextInt(3); count > 0; count--) {
            at(
                    random.nextLong(FAULTS_MILLIS / 2),
                    () -> watch(
                            world.fleet().submit(calls.mission()),
                            made -> accepted.add(made.mission().summary().id())));
            at(random.nextLong(FAULTS_MILLIS / 2), () -> watch(cron.put(), put -> {}));
        }
        for (int count = random.nextInt(40); count > 0; count--) {
            at(random.nextLong(FAULTS_MILLIS), this::disturb);
        }
        world.run(FAULTS_MILLIS);
        injectsFaults = false;
        for (long end = world.now() + SETTLE_MILLIS; world.now() < end && !isQuiet(); ) {
            world.store.missions.values().stream()
                    .filter(row -> row.endedAt() == null)
                    .forEach(row -> watch(stops.give(row.id(), Command.RESUME), view -> {}));
            for (String robot : World.ROBOTS) {
                watch(stops.resume(robot, true), view -> {});
                watch(stops.resume(robot, false), view -> {});
            }
            world.run(5000);
        }
        assertThat(surprises).isEmpty();
        calls.check();
        cron.check();
        if (process.hasRestored()) {
            accepted.retainAll(world.store.missions.keySet());
            checks.canceled.clear();
            checks.stepMissions.clear();
        }
        assertThat(accepted).as("no accepted mission is lost").allMatch(world.store.missions::containsKey);
        assertThat(world.store.missions.values()).as("every mission ends").allMatch(row -> row.endedAt() != null);
        World.ROBOTS.forEach(robot -> assertThat(world.robot(robot).running())
                .as("nothing is left running")
                .isEmpty());
        accepted.forEach(checks::checkOutcome);
        retries.stream().filter(world.store.missions::containsKey).forEach(checks::checkRetry);
        accepted.stream()
                .filter(id -> !checks.poisoned.contains(id))
                .findFirst()
                .ifPresent(id -> RecordCheck.of(world, id));
        return accepted.stream().map(id -> world.store.summaryOf(id).state()).toList();
    }

    private boolean isQuiet() {
        return cron.isQuiet()
                && !process.isRestarting()
                && world.hasPlugins
                && !world.store.down
                && world.store.missions.values().stream().allMatch(row -> row.endedAt() != null)
                && World.ROBOTS.stream()
                        .allMatch(robot -> world.robot(robot).running().isEmpty());
    }

    private void chooseFaultRates() {
        double loss = pick(0.0, 0.05, 0.25);
        double slowness = pick(0.0, 0.02, 0.15);
        double gateway = pick(0.0, 0.0, 0.3);
        // Behind a gateway whose answers say nothing, a start and its report must arrive within the protocol's 8 s.
        long longestDelay = gateway > 0 ? 1900 : 3500;
        world.faults.delay = () -> chance(slowness) ? random.nextLong(longestDelay) : random.nextLong(1, 20);
        world.faults.startDelay = () -> chance(slowness + gateway) ? random.nextLong(4000) : 0;
        world.faults.gatewayGivesUp = () -> chance(gateway);
        world.faults.gatewayHasNoRoute = () -> chance(gateway);
        world.faults.loses = () -> chance(loss);
        world.faults.repeats = () -> chance(loss);
        world.commitMillis = () -> chance(slowness) ? random.nextLong(1500) : random.nextLong(8);
        double crashes = pick(0.0, 0.003, 0.03);
        world.store.afterCommit = () -> {
            if (chance(crashes)) {
                process.crash();
            } else if (chance(crashes)) {
                throw new IllegalStateException("The store's answer was lost");
            }
        };
        for (String id : World.ROBOTS) {
            ModelRobot robot = world.robot(id);
            robot.reportsBootId = random.nextBoolean();
            robot.memoryMillis = pick(ModelRobot.NEVER, 65_000L);
            robot.patienceMillis = pick(ModelRobot.NEVER, 3000L, 30_000L);
            robot.runsInParallel = mission -> !sequential.contains(mission);
            robot.actionMillis = () -> random.nextLong(injectsFaults ? pick(20, 500, 5000, 90_000) : 50);
            robot.stopMillis = () -> chance(slowness) ? random.nextLong(15_000) : random.nextLong(100);
            robot.succeeds = () -> random.nextInt(8) > 0;
        }
    }

    private void submit() {
        int kind = random.nextInt(6);
        boolean steps = kind == 0;
        String tree = steps
                ? STEP_TREE
                : kind == 1
                        ? RETRY_TREE
                        : kind < 4
                                ? InterruptibleTrees.nodes(random)
                                : RandomTrees.xml(random, ModelRobot.ACTIONS, ModelRobot.CONDITIONS);
        String key = "key-" + random.nextLong();
        Submission submission = World.mission(
                        tree,
                        random.nextInt(4) == 0 ? World.ROBOTS.get(1) : World.ROBOT,
                        random.nextInt(3),
                        random.nextBoolean(),
                        chance(0.1) ? random.nextLong(1, 8000) : null,
                        Submission.Key.of(key, Map.of("tree", tree)))
                .with(
                        new MissionOptions(
                                chance(0.1) ? 300 : 300_000, pick(OnPreempt.values()), null, chance(0.1), null),
                        null);
        // A client that is unsure repeats its request.
        for (int copy = random.nextInt(1, 4); copy > 0; copy--) {
            at(
                    copy == 1 ? 0 : pick(0, 3, 4000),
                    () -> watch(world.fleet().submit(submission), submitted -> {
                        String id = submitted.mission().summary().id();
                        if (byKey.putIfAbsent(key, id) == null) {
                            accepted.add(id);
                        }
                        assertThat(process.hasRestored() || byKey.get(key).equals(id))
                                .as("one key makes one mission")
                                .isTrue();
                        trees.put(id, tree);
                        if (kind < 4) {
                            sequential.add(id);
                        }
                        if (steps) {
                            checks.stepMissions.add(id);
                        }
                    }));
        }
    }

    private void submitSleeper() {
        long since = world.uptime();
        watch(
                world.fleet().submit(World.mission("<Sleep msec='" + SLEEP_MILLIS + "'/>", null, 0, false, null, null)),
                submitted ->
                        checks.sleepersSince.put(submitted.mission().summary().id(), since));
    }

    /** The operator gives a robot that is out of reach up for stopped, whether or not it is. */
    private void release(String id) {
        World.Instance asked = world.instance;
        watch(world.fleet().robot(id), view -> {
            // A frozen process answers late, and its successor may be connected. That one could only believe the
            // operator.
            if (asked == world.instance && view.link() == RobotView.LinkState.OFFLINE && !world.robot(id).reachable) {
                checks.released.addAll(view.unconfirmedCancels());
                watch(world.fleet().releaseRobot(id, view.unconfirmedCancels()), after -> {});
            }
        });
    }

    /** The new tree has a step more at each end, so that every id changes. */
    private void replaceATree() {
        accepted.stream().filter(sequential::contains).forEach(id -> {
            String edited = trees.get(id)
                    .replaceFirst(
                            "^<Sequence>(.*)</Sequence>$", "<Sequence><AlwaysSuccess/>$1<AlwaysSuccess/></Sequence>");
            watch(world.fleet().replaceTree(id, Client.tree(edited)), view -> {});
        });
    }

    private void retry() {
        List<String> failed = checks.stepMissions.stream()
                .sorted()
                .filter(id -> !world.store.down
                        && !checks.poisoned.contains(id)
                        && world.store.missions.containsKey(id)
                        && world.store.summaryOf(id).state() == MissionState.FAILED)
                .toList();
        if (!failed.isEmpty()) {
            watch(
                    world.fleet().submit(world.retryOf(failed.get(0), false, Map.of())),
                    made -> retries.add(made.mission().summary().id()));
        }
    }

    private void poison() {
        if (!accepted.isEmpty()) {
            String id = accepted.get(random.nextInt(accepted.size()));
            checks.poisoned.add(id);
            world.store.rejectPoison();
            watch(world.fleet().write(id, Map.of("note", MemoryStore.POISON), "tester"), view -> {});
        }
    }

    private void disturb() {
        String name = random.nextInt(4) == 0 ? World.ROBOTS.get(1) : World.ROBOT;
        ModelRobot robot = world.robot(name);
        switch (random.nextInt(32)) {
            case 0 -> process.crash();
            case 1 -> process.replace();
            case 2 -> robot.reboot();
            case 3 -> robot.dropLinks();
            case 4 -> {
                robot.dropLinks();
                robot.reachable = false;
                long outage = pick(500, 5000, 5000, 70_000);
                at(outage, () -> robot.reachable = true);
                at(outage - 100, () -> World.ROBOTS.forEach(this::release));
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
            case 15 -> {
                world.store.down = true;
                at(1, () -> accepted.forEach(id -> command(id, pick(Command.CANCEL, Command.PAUSE))));
                at(random.nextLong(500, 3000), () -> {
                    pick((Runnable) process::crash, process::replace).run();
                    world.store.down = false;
                });
            }
            case 16 ->
                pick((Runnable) process::crashTwice, process::losePlugin, process::restoreLater, this::poison)
                        .run();
            case 17 -> watch(stops.hold(name, random.nextBoolean()), view -> {});
            case 18, 19, 20, 21 -> watch(stops.resume(name, random.nextInt(3) == 0), view -> {});
            case 22 ->
                pick(
                                (Runnable) () -> command(Command.FORCE_CANCEL),
                                () -> watch(world.fleet().hold(name, Hold.Kind.DRAIN), view -> {}))
                        .run();
            case 23 -> replaceATree();
            case 24 -> retry();
            default -> robot.set(ModelRobot.CONDITIONS.get(random.nextInt(2)), random.nextBoolean());
        }
    }

    private void command(Command command) {
        if (!accepted.isEmpty()) {
            command(accepted.get(random.nextInt(accepted.size())), command);
        }
    }

    private void command(String id, Command command) {
        if (command == Command.FORCE_CANCEL) {
            checks.forced.add(id);
        }
        watch(stops.give(id, command), view -> {
            if (command == Command.CANCEL) {
                checks.canceled.add(id);
            }
        });
    }

    /** A process that lacks the plug-in cannot load its trees. */
    @Override
    boolean isExpected(Throwable cause) {
        return super.isExpected(cause)
                || (cause instanceof InvalidTreeException && cause.getMessage().contains("Beep"));
    }

    private void at(long millis, Runnable task) {
        world.after(millis, task);
    }
}
