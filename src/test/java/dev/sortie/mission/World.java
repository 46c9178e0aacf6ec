package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import dev.sortie.archive.Archive;
import dev.sortie.archive.Recipes;
import dev.sortie.archive.ShardLoader;
import dev.sortie.claim.Claims;
import dev.sortie.dispatch.PoolDispatcher;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.BuiltInNodes;
import dev.sortie.executor.Loop;
import dev.sortie.executor.Pools;
import dev.sortie.executor.Time;
import dev.sortie.fleet.FleetCall;
import dev.sortie.fleet.LocalFleet;
import dev.sortie.gateway.ServiceDirectory;
import dev.sortie.history.History;
import dev.sortie.history.RecordUpkeep;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.mission.checkpoint.SegmentSize;
import dev.sortie.model.Command;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.RobotView;
import dev.sortie.model.Submission;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.StubRobot;
import dev.sortie.shard.Adapters;
import dev.sortie.shard.Admission;
import dev.sortie.shard.HoldPolicy;
import dev.sortie.shard.RobotSetup;
import dev.sortie.shard.Shards;
import dev.sortie.store.CommitPace;
import dev.sortie.store.Ids;
import dev.sortie.store.Journal;
import dev.sortie.store.MissionStore;
import dev.sortie.testing.Client;
import dev.sortie.testing.FleetCalls;
import dev.sortie.tree.Sources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;

/** The real mission, robot and recovery code on one thread and a simulated clock, with a model store and robots. */
final class World implements Time {
    static final String ROBOT = "amr-1";
    static final List<String> ROBOTS = List.of(ROBOT, "amr-2");

    private static final long EPOCH_MILLIS = 1_800_000_000_000L;
    private static final LoggerContext LOGS = (LoggerContext) LoggerFactory.getILoggerFactory();
    private static final ThreadLocal<World> RUNNING = new ThreadLocal<>();

    private record Event(long time, long order, Runnable task) {}

    final MemoryStore store = new MemoryStore();
    final ModelSchedules schedules = new ModelSchedules(this);
    final ModelServices services = new ModelServices(this);
    final ModelNetwork.Faults faults = new ModelNetwork.Faults();

    /** Whether the robots count as living in the process. A test then reboots them with it. */
    boolean builtInRobots;

    /** What the next process to boot has. */
    boolean hasPlugins = true;

    HoldPolicy holdPolicy = new HoldPolicy(true, 600_000);
    List<String> configured = ROBOTS;
    Function<String, RobotSpec> specs = id -> RobotSpec.of(id, "model", null);

    /** The shards that are owned at all. Most tests need only their robots', which saves time. */
    final Set<Integer> shardsInUse = ROBOTS.stream().map(Ids::shardOf).collect(Collectors.toCollection(TreeSet::new));

    LongSupplier commitMillis = () -> 2;
    /** So small that most missions have several segments. */
    SegmentSize segmentSize = new SegmentSize(600, 40);

    int maxMissions = 100_000;
    long heap = 2L << 30;

    /** The latest process. */
    Instance instance;

    private final Programs withPlugins;
    private final Programs withoutPlugins = new Programs(new NodeTypes(BuiltInNodes.all(), Map.of()));
    private final Random random;
    private final Map<String, ModelRobot> robots = new HashMap<>();
    private final List<Instance> instances = new ArrayList<>();
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
    private long now;
    private long uptime;
    private long order;
    private Throwable escaped;

    World(long seed, NodeType... plugins) {
        random = new Random(seed);
        withPlugins = new Programs(new NodeTypes(
                Stream.concat(BuiltInNodes.all().stream(), Stream.of(plugins)).toList(), Map.of()));
        if (LOGS.getTurboFilterList().stream().noneMatch(Silence.class::isInstance)) {
            LOGS.addTurboFilter(new Silence());
        }
    }

    /** A world whose service runs, with its robots online. */
    static World started(NodeType... plugins) {
        World world = new World(1, plugins);
        world.boot();
        world.run(100);
        return world;
    }

    /** Like {@link #started}, with the shards that have the pools and the resources. */
    static World site(Consumer<World> setUp) {
        World world = new World(1);
        world.shardsInUse.addAll(List.of(PoolDispatcher.SHARD, Claims.SHARD));
        setUp.accept(world);
        world.boot();
        world.run(100);
        return world;
    }

    final class Instance {
        final Loop loop = new Loop(World.this);
        final ModelNetwork network = new ModelNetwork(World.this);
        final Journal journal = new Journal(
                store,
                World.this,
                later(() -> commitMillis.getAsLong()),
                later(() -> 250),
                CommitPace.AT_ONCE,
                Journal.Listener.NONE);
        final Executor pool = later(() -> 0);
        final ServiceDirectory directory = services.directory(this::schedule);
        final Recipes recipes = new Recipes(hasPlugins ? withPlugins : withoutPlugins, store, directory.names());
        final Adapters adapters = new Adapters(List.of(network));
        final Shards shards = new Shards(
                List.of(new LoopContext(
                        loop, journal, new MissionObserver() {}, StubRobot.TIMEOUTS, directory, segmentSize)),
                new ShardLoader(store, recipes, World.this, pool),
                new RobotSetup(adapters, configured.stream().map(specs).toList(), random, holdPolicy),
                new Admission(maxMissions, new MemoryBudget(heap)));
        final LocalFleet fleet = new LocalFleet(
                shards, new Archive(store, recipes), recipes, adapters, journal, new Pools(pool, pool, pool), random);
        long frozenUntil;
        boolean dead;

        private Executor later(LongSupplier delay) {
            return task -> schedule(delay.getAsLong(), task);
        }

        void schedule(long delay, Runnable task) {
            after(delay, () -> {
                if (!dead && now < frozenUntil) {
                    schedule(frozenUntil - now, task);
                } else if (!dead) {
                    task.run();
                }
            });
        }

        private void acquire(int shard) {
            var unused = shards.acquire(shard).exceptionally(failure -> {
                assertThat(failure).hasRootCauseMessage("The store is down");
                schedule(250, () -> {
                    if (instance == this) {
                        acquire(shard);
                    }
                });
                return null;
            });
        }

        void kill() {
            dead = true;
            network.closeAll();
        }
    }

    /** Starts a process, which takes over from any that still runs. */
    void boot() {
        shardsInUse.forEach(bootIdle()::acquire);
    }

    /** Starts a process that owns nothing yet. Every idle tree docks, and lifts as its clean-up. */
    Instance bootIdle() {
        instance = new Instance();
        instances.add(instance);
        instance.shards.runSchedulesWith(schedules.setup(instance));
        instance.fleet.findIdleTreesWith(
                (robot, tree) -> mission("<Finally><Dock/><Lift/></Finally>", robot, 0, false, null, null)
                        .with(MissionOptions.IDLE, null));
        return instance;
    }

    /** Kills the process, and starts another after a while. */
    void restart(long downMillis) {
        instance.kill();
        run(downMillis);
        boot();
        run(100);
    }

    FleetCalls fleet() {
        return new FleetCalls(instance.fleet);
    }

    ModelRobot robot() {
        return robot(ROBOT);
    }

    ModelRobot robot(String id) {
        return robots.computeIfAbsent(id, unused -> new ModelRobot(this));
    }

    /** For how long there has been a process. */
    long uptime() {
        return uptime;
    }

    void killAll() {
        instances.forEach(Instance::kill);
    }

    long now() {
        return now;
    }

    @Override
    public long nanos() {
        return now * 1_000_000;
    }

    @Override
    public long wallMillis() {
        return EPOCH_MILLIS + now;
    }

    void after(long millis, Runnable task) {
        events.add(new Event(now + millis, order++, task));
    }

    void run(long millis) {
        runUntil(() -> false, millis);
    }

    void runUntil(BooleanSupplier done, long atMostMillis) {
        long end = now + atMostMillis;
        RUNNING.set(this);
        try {
            for (long next = stepLoops(); !done.getAsBoolean() && (now < end || next <= now); next = stepLoops()) {
                long step = Math.max(0, Math.min(next, end) - now);
                uptime += instances.isEmpty() ? 0 : step;
                now += step;
                if (!events.isEmpty() && events.peek().time() <= now) {
                    events.remove().task().run();
                }
            }
        } finally {
            RUNNING.remove();
        }
    }

    /** Returns when something happens next. */
    private long stepLoops() {
        long next = Long.MAX_VALUE;
        instances.removeIf(each -> each.dead);
        for (Instance each : instances) {
            for (int steps = 0; now >= each.frozenUntil && each.loop.step(); steps++) {
                assertThat(steps).as("a loop spins").isLessThan(100_000);
            }
            next = Math.min(next, Math.max(each.frozenUntil, each.loop.nextDue()));
        }
        if (escaped != null) {
            throw new AssertionError("A fault escaped on a loop", escaped);
        }
        return events.isEmpty() ? next : Math.min(next, events.peek().time());
    }

    /** Runs until a request is answered, and throws its refusal if it has one. */
    <T> T await(CompletableFuture<T> request) {
        runUntil(request::isDone, 60_000);
        assertThat(request).isDone();
        try {
            return request.join();
        } catch (CompletionException e) {
            throw (RuntimeException) e.getCause();
        }
    }

    static Submission mission(
            String nodes, String robot, int priority, boolean preempt, Long timeoutMs, Submission.Key key) {
        return new Submission(
                Sources.of(nodes.startsWith("<root") ? nodes : Client.tree(nodes)),
                null,
                robot,
                null,
                Map.of(),
                10,
                priority,
                preempt,
                timeoutMs,
                key,
                "tester");
    }

    /** Submits a mission, and gives it a moment to start. */
    String submit(Submission submission) {
        String id = await(fleet().submit(submission)).mission().summary().id();
        run(20);
        return id;
    }

    String submit(String nodes) {
        return submit(mission(nodes, ROBOT, 0, false, null, null));
    }

    String submit(String nodes, Map<String, Object> blackboard) {
        return submit(new Submission(
                Sources.of(Client.tree(nodes)), null, ROBOT, null, blackboard, 10, 0, false, null, null, "tester"));
    }

    String submitWithoutRobot(String nodes) {
        return submit(mission(nodes, null, 0, false, null, null));
    }

    History history() {
        return new History(store, instance.recipes, Duration.ofMinutes(1));
    }

    Archive archive() {
        return new Archive(store, instance.recipes);
    }

    /** The files that a stored mission's tree is made from. */
    Sources sources(String id) {
        return instance.recipes.body(store.missions.get(id).recipe()).sources();
    }

    /** May throw the refusal of a mission that cannot be retried. */
    Submission retryOf(String id, boolean fromStart, Map<String, Object> entries) {
        return history().retry(id, fromStart, entries, null, "tester");
    }

    /** Compacts the records, and removes the oldest segments of those that are larger than this. */
    void keepRecordsWithin(long bytes) {
        RecordUpkeep upkeep = new RecordUpkeep(store.records, new RecordUpkeep.Caps(bytes, Long.MAX_VALUE));
        for (boolean more = true; more; ) {
            more = upkeep.run(wallMillis());
        }
    }

    <T> T call(FleetCall<T> call) {
        T result = await(instance.fleet.call(call));
        run(50);
        return result;
    }

    RobotView robotView() {
        return await(fleet().robot(ROBOT));
    }

    void resumeRobot() {
        await(fleet().resume(ROBOT));
        run(20);
    }

    MissionView view(String id) {
        return await(fleet().mission(id));
    }

    MissionSummary summary(String id) {
        return view(id).summary();
    }

    MissionState state(String id) {
        return summary(id).state();
    }

    void command(String id, Command command) {
        await(fleet().command(id, command, "tester"));
        run(20);
    }

    /** Keeps thousands of simulated outages out of the log, and fails the test on what a loop had to catch. */
    private static final class Silence extends TurboFilter {
        @Override
        public FilterReply decide(
                Marker marker,
                ch.qos.logback.classic.Logger logger,
                Level level,
                String format,
                Object[] arguments,
                Throwable thrown) {
            World world = RUNNING.get();
            if (world != null
                    && thrown != null
                    && !(thrown instanceof MissionStore.Rejected)
                    && !(thrown instanceof IllegalStateException
                            && String.valueOf(thrown.getMessage()).startsWith("The store"))) {
                world.escaped = thrown;
            }
            return world == null ? FilterReply.NEUTRAL : FilterReply.DENY;
        }
    }
}
