package dev.sortie.mission;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.session.RobotSession;
import dev.sortie.script.Values;
import dev.sortie.store.Change;
import dev.sortie.store.MissionStore;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A shard's robots, and the rules for adding, changing and deleting them. Belongs to the shard's loop. */
final class Roster {
    /** In one shard. */
    static final int MAX_ROBOTS = 4000;

    private final Shard shard;
    private final Map<String, Lane> lanes = new TreeMap<>();

    /** Robots whose change is on its way to the store. */
    private final Set<String> changing = new HashSet<>();

    Roster(Shard shard) {
        this.shard = shard;
    }

    Collection<Lane> lanes() {
        return lanes.values();
    }

    @Nullable
    Lane find(String id) {
        return lanes.get(id);
    }

    Lane lane(String id) {
        Lane lane = lanes.get(id);
        if (lane == null) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, "There is no robot " + Values.describe(id) + ".");
        }
        return lane;
    }

    /** The lane that a new mission joins. */
    Lane laneWithRoom(String id) {
        requireSteady(id);
        Lane lane = lane(id);
        if (lane.missions >= Lane.MAX_MISSIONS) {
            throw Refusal.overloaded("The robot's queue is at its limit of " + Lane.MAX_MISSIONS + " missions.");
        }
        return lane;
    }

    void add(RobotSpec robot, boolean configured) {
        lanes.put(robot.id(), new Lane(shard, robot, configured));
    }

    CompletableFuture<Fleet.Registered> put(RobotSpec robot) {
        Lane known = lanes.get(robot.id());
        if (known != null && known.session.spec().equals(robot)) {
            requireSteady(robot.id());
            return CompletableFuture.completedFuture(new Fleet.Registered(known.view(true), false));
        }
        if (known != null) {
            checkReplacement(known, robot);
        } else if (lanes.size() >= MAX_ROBOTS) {
            throw Refusal.conflict(
                    "The fleet is at its limit of about " + MAX_ROBOTS * MissionStore.SHARDS + " robots.");
        }
        return change(robot.id(), new Change.PutRobot(robot.id(), Json.write(robot)), () -> {
                    if (known == null) {
                        add(robot, false);
                    } else {
                        known.replace(robot);
                    }
                })
                .thenApply(unused -> new Fleet.Registered(lane(robot.id()).view(true), known == null));
    }

    CompletableFuture<RobotView> delete(String id) {
        Lane lane = lane(id);
        requireRegistered(lane);
        if (lane.missions > 0) {
            throw Refusal.conflict("The robot has missions. Cancel them first.");
        }
        if (!lane.session.actions().isIdle()) {
            throw Refusal.conflict(
                    "The robot has not confirmed a cancel. Make sure that it stands still, and release it first.");
        }
        return change(id, new Change.DeleteRobot(id), () -> {
                    lanes.remove(id);
                    lane.delete();
                })
                .thenApply(unused -> lane.view(false));
    }

    private void checkReplacement(Lane known, RobotSpec robot) {
        requireRegistered(known);
        RobotSession session = known.session;
        if (known.missions > 0
                && session.isSimulated()
                        != shard.services.adapters().named(robot.adapter()).isSimulated()) {
            throw Refusal.conflict(
                    "The robot has missions, and cannot change between simulated and real. Cancel them first.");
        }
        boolean moves = !robot.adapter().equals(session.spec().adapter())
                || !Objects.equals(robot.url(), session.spec().url());
        if (moves && session.isOnline() && !session.actions().isIdle()) {
            throw Refusal.conflict(
                    "The robot is carrying out an action at its present address. Pause or cancel its mission first.");
        }
    }

    private static void requireRegistered(Lane lane) {
        if (lane.configured) {
            throw Refusal.conflict("The robot comes from the configuration, and can only be changed there.");
        }
    }

    private void requireSteady(String id) {
        if (changing.contains(id)) {
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "The robot is being changed. Try again.");
        }
    }

    private CompletableFuture<@Nullable Void> change(String id, Change change, Runnable apply) {
        shard.services.journal().requireHealthy();
        requireSteady(id);
        changing.add(id);
        return shard.commit(List.of(change), () -> {
            changing.remove(id);
            apply.run();
        });
    }
}
