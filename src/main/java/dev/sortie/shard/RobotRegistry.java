package dev.sortie.shard;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.executor.Loop;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.mission.LoopContext;
import dev.sortie.model.Hold;
import dev.sortie.model.Registered;
import dev.sortie.model.RobotIdentity;
import dev.sortie.model.RobotView;
import dev.sortie.robot.RobotAdapter;
import dev.sortie.robot.RobotLocation;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.RobotMemory;
import dev.sortie.robot.session.RobotSession;
import dev.sortie.script.Values;
import dev.sortie.store.Change;
import dev.sortie.store.Ids;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionStore;
import dev.sortie.store.RobotSecrets;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A shard's robots, and the rules for adding, changing and deleting them. Belongs to the shard's loop. */
public final class RobotRegistry {
    /** In one shard. */
    private static final int MAX_ROBOTS = 4000;

    private final LoopContext context;
    private final Lease lease;
    private final RobotSetup setup;
    private final ShardWriter writer;
    private final MemoryBudget budget;
    private final PoolRobots pools;
    private final Reloads reloads;
    private final AbsentRobots absent;
    private final Consumer<String> whenPut;
    private List<Hold> fleetHolds = List.of();
    private final Map<String, RobotQueue> queues = new TreeMap<>();

    /** Robots whose change is on its way to the store. */
    private final Set<String> changing = new HashSet<>();

    RobotRegistry(
            LoopContext context,
            Lease lease,
            RobotSetup setup,
            ShardWriter writer,
            PoolRobots pools,
            Reloads reloads,
            MemoryBudget budget,
            Consumer<String> whenPut) {
        this.budget = budget;
        this.context = context;
        this.lease = lease;
        this.setup = setup;
        this.writer = writer;
        this.pools = pools;
        this.reloads = reloads;
        this.whenPut = whenPut;
        absent = new AbsentRobots(writer);
    }

    public Collection<RobotQueue> queues() {
        return queues.values();
    }

    public @Nullable RobotQueue find(String id) {
        return queues.get(id);
    }

    public RobotQueue queue(String id) {
        RobotQueue queue = queues.get(id);
        if (queue == null) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, "There is no robot " + Values.describe(id) + ".");
        }
        return queue;
    }

    public CompletableFuture<Registered> put(RobotSpec robot, @Nullable RobotIdentity identity) {
        RobotQueue known = queues.get(robot.id());
        if (known != null && known.session().spec().equals(robot)) {
            requireNoChangeUnderWay(robot.id());
            return CompletableFuture.completedFuture(new Registered(known.view(true), false));
        }
        if (known != null) {
            checkReplacement(known, robot);
        } else if (queues.size() >= MAX_ROBOTS) {
            throw Refusal.conflict(
                    "The fleet is at its limit of about " + MAX_ROBOTS * MissionStore.SHARDS + " robots.");
        }
        RobotMemory.requireRoom(
                budget, robot, known == null ? null : known.session().spec());
        requireChangeable(robot.id());
        setup.directory().claim(robot.id(), identity);
        return change(robot.id(), new Change.PutRobot(robot.id(), Json.write(robot)), () -> {
                    if (known == null) {
                        add(robot, false);
                    } else {
                        known.replace(robot, adapterOf(robot));
                    }
                    whenPut.accept(robot.id());
                })
                // After a handover in the meantime the robot is stored, and its new owner connects to it.
                .thenApply(unused -> new Registered(
                        writer.isClosed()
                                ? RobotView.unconnected(robot)
                                : queue(robot.id()).view(true),
                        known == null));
    }

    public CompletableFuture<RobotView> delete(String id) {
        RobotQueue queue = queue(id);
        requireNotConfigured(queue);
        if (queue.hasMissions()) {
            throw Refusal.conflict("The robot has missions. Cancel them first.");
        }
        if (!queue.session().actions().isIdle()) {
            throw Refusal.conflict(
                    "The robot has not confirmed a cancel. Make sure that it stands still, and release it first.");
        }
        requireChangeable(id);
        return change(id, new Change.DeleteRobot(id), () -> {
                    setup.directory().put(id, null);
                    queues.remove(id);
                    queue.delete();
                })
                .thenApply(unused -> queue.view(false));
    }

    void setFleetHolds(List<Hold> holds) {
        fleetHolds = holds;
        queues.values().forEach(queue -> queue.setFleetHolds(holds));
    }

    /** Connects to the shard's configured robots, and to those of its stored ones that they do not replace. */
    void restore(List<RobotSpec> stored) {
        setup.configured().stream()
                .filter(robot -> Ids.shardOf(robot.id()) == lease.shard())
                .forEach(robot -> add(robot, true));
        stored.stream().filter(robot -> !queues.containsKey(robot.id())).forEach(robot -> add(robot, false));
        queues.forEach(
                (id, queue) -> setup.directory().put(id, unheard(queue.session().spec())));
    }

    /** Call it after the missions are recovered. For an action that both name, their checkpoints count. */
    void restoreStates(Map<String, String> stored) {
        stored.forEach((id, json) -> {
            RobotQueue queue = queues.get(id);
            if (queue == null) {
                absent.keep(id, RobotState.read(id, json));
            } else {
                queue.restoreState(RobotState.read(id, json));
            }
        });
    }

    /** The robot need not be one that this process has. */
    void idleTreeCanceled(String id) {
        RobotQueue queue = queues.get(id);
        if (queue == null) {
            absent.idleTreeCanceled(id);
        } else {
            queue.idleTreeCanceled();
        }
    }

    AbsentRobots absent() {
        return absent;
    }

    void close() {
        queues.values().forEach(RobotQueue::close);
        Stream.concat(queues.keySet().stream(), changing.stream())
                .forEach(id -> setup.directory().put(id, null));
    }

    private @Nullable RobotIdentity unheard(RobotSpec robot) {
        try {
            RobotLocation location = adapterOf(robot).location(robot);
            return location == null ? null : new RobotIdentity(location, false, null);
        } catch (IllegalArgumentException e) {
            // Its link reports what is wrong with its URL.
            return null;
        }
    }

    /** The queue that a new mission joins. */
    RobotQueue queueWithRoom(String id) {
        requireNoChangeUnderWay(id);
        RobotQueue queue = queue(id);
        if (queue.missionCount() >= RobotQueue.MAX_MISSIONS) {
            throw Refusal.overloaded("The robot's queue is at its limit of " + RobotQueue.MAX_MISSIONS + " missions.");
        }
        return queue;
    }

    private void add(RobotSpec robot, boolean configured) {
        Loop loop = context.loop();
        queues.put(
                robot.id(),
                new RobotQueue(
                        loop,
                        writer,
                        setup,
                        pools,
                        reloads,
                        configured,
                        listener -> new RobotSession(
                                loop,
                                robot,
                                adapterOf(robot),
                                lease.epoch(),
                                context.timeouts(),
                                setup.jitter(),
                                budget,
                                setup.directory(),
                                listener)));
        queue(robot.id()).setFleetHolds(fleetHolds);
    }

    boolean isChanging(@Nullable String id) {
        return changing.contains(id);
    }

    boolean hasAdapter(RobotQueue queue) {
        return setup.adapters().has(queue.session().spec().adapter());
    }

    private RobotAdapter adapterOf(RobotSpec robot) {
        return setup.adapters().of(robot);
    }

    private void checkReplacement(RobotQueue known, RobotSpec robot) {
        requireNotConfigured(known);
        RobotSession session = known.session();
        if (known.missionCount() > 0
                && session.isSimulated() != adapterOf(robot).isSimulated()) {
            throw Refusal.conflict(
                    "The robot has missions, and cannot change between simulated and real. Cancel them first.");
        }
        // Options can choose the machine too, as a vehicle's serial number does behind a broker.
        RobotIdentity present = unheard(session.spec());
        boolean moves = !robot.adapter().equals(session.spec().adapter())
                || !hasSameUrl(session.spec(), robot)
                || (present != null && !present.equals(unheard(robot)));
        // A robot that could not be dialed was never told to stop what its parked missions had started.
        boolean mayBeBusy = !session.actions().isIdle()
                || (known.isTakenByParkedMission() && !session.isOnline() && !session.isSimulated());
        if (moves && mayBeBusy) {
            throw Refusal.conflict(
                    "The robot may be carrying out an action at its present address. Pause or cancel its mission first,"
                            + " and release the robot if it cannot confirm the stop.");
        }
    }

    /** Of a locked robot's URL, only the public part is known. */
    private static boolean hasSameUrl(RobotSpec known, RobotSpec robot) {
        String url = robot.url();
        return Objects.equals(url, known.url())
                || (url != null
                        && known.url() != null
                        && Adapters.isLocked(known)
                        && known.url().equals(RobotSecrets.publicUrl(url)));
    }

    private static void requireNotConfigured(RobotQueue queue) {
        if (queue.isConfigured()) {
            throw Refusal.conflict("The robot comes from the configuration, and can only be changed there.");
        }
    }

    private void requireNoChangeUnderWay(String id) {
        if (changing.contains(id)) {
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "The robot is being changed. Try again.");
        }
    }

    private void requireChangeable(String id) {
        writer.requireHealthy();
        requireNoChangeUnderWay(id);
    }

    /** Stores a change, and applies it here once it is on disk. */
    private CompletableFuture<@Nullable Void> change(String id, Change change, Runnable apply) {
        changing.add(id);
        return writer.commit(List.of(change), () -> {
            changing.remove(id);
            apply.run();
        });
    }
}
