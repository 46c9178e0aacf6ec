package dev.sortie.fleet;

import dev.sortie.common.Refusal;
import dev.sortie.model.Capabilities;
import dev.sortie.model.Hold;
import dev.sortie.model.Registered;
import dev.sortie.model.RobotIdentity;
import dev.sortie.model.RobotView;
import dev.sortie.model.SeenHolds;
import dev.sortie.robot.RobotSpec;
import dev.sortie.script.Values;
import dev.sortie.shard.RobotQueue;
import dev.sortie.store.Ids;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A call about one robot. */
public sealed interface RobotCall<T> extends FleetCall<T> {
    /** The robot's id. */
    String id();

    @Override
    default CompletableFuture<T> route(Routing routing) {
        return routing.toOwner(Ids.shardOf(id()), this);
    }

    record GetRobot(String id) implements RobotCall<RobotView>, FleetCall.Query {
        @Override
        public CompletableFuture<RobotView> run(LocalFleet fleet) {
            return fleet.withRobots(
                    id,
                    robots -> CompletableFuture.completedFuture(robots.queue(id).view(true)));
        }
    }

    /** What a robot offers, for loading a tree for it. */
    record GetOffer(String robot) implements RobotCall<Capabilities>, FleetCall.Query {
        @Override
        public String id() {
            return robot;
        }

        @Override
        public CompletableFuture<Capabilities> run(LocalFleet fleet) {
            return fleet.withRobots(robot, robots -> {
                RobotQueue queue = robots.find(robot);
                if (queue == null) {
                    throw Refusal.invalid("There is no robot " + Values.describe(robot)
                            + ". GET /robots lists the robots, and PUT /robots/{id} adds one.");
                }
                return queue.capabilities();
            });
        }
    }

    /** What a robot that is about to be put says of itself. The list is empty if it has no identity, or stays where it is. */
    record Identify(RobotSpec robot) implements RobotCall<List<RobotIdentity>> {
        @Override
        public String id() {
            return robot.id();
        }

        @Override
        public CompletableFuture<List<RobotIdentity>> run(LocalFleet fleet) {
            return RobotProbe.identify(fleet, robot)
                    .thenApply(identity -> identity.stream()
                            .filter(found -> !fleet.directory().isAt(id(), found.location()))
                            .toList());
        }

        @Override
        public boolean repeatable() {
            return true;
        }
    }

    /** Fails if the replica that runs it drives this machine under another id. */
    record RequireUnknown(String id, RobotIdentity identity) implements RobotCall<Boolean> {
        @Override
        public CompletableFuture<Boolean> run(LocalFleet fleet) {
            fleet.directory().requireNoDuplicate(id, identity);
            return CompletableFuture.completedFuture(true);
        }

        @Override
        public boolean repeatable() {
            return true;
        }
    }

    /** {@code identity} is known only once the call has been routed through a cluster. */
    record PutRobot(RobotSpec robot, String by, @Nullable RobotIdentity identity) implements RobotCall<Registered> {
        @Override
        public String id() {
            return robot.id();
        }

        @Override
        public CompletableFuture<Registered> run(LocalFleet fleet) {
            return (identity != null
                            ? CompletableFuture.completedFuture(Optional.of(identity))
                            : RobotProbe.identify(fleet, robot))
                    .thenCompose(found -> fleet.changeRobot(
                            id(), "put", by, shard -> shard.robots().put(robot, found.orElse(null))));
        }

        @Override
        public CompletableFuture<Registered> route(Routing routing) {
            int shard = Ids.shardOf(id());
            return new Identify(robot)
                    .route(routing)
                    .thenCompose(found -> found.isEmpty()
                            ? routing.toOwner(shard, this)
                            : routing.toEveryOwner(shards -> new RequireUnknown(id(), found.get(0)))
                                    .thenCompose(
                                            unused -> routing.toOwner(shard, new PutRobot(robot, by, found.get(0)))));
        }
    }

    record DeleteRobot(String id, String by) implements RobotCall<RobotView> {
        @Override
        public CompletableFuture<RobotView> run(LocalFleet fleet) {
            return fleet.changeRobot(id, "delete", by, shard -> shard.robots().delete(id));
        }
    }

    record HoldRobot(String id, Hold.Kind kind, String reason, String by) implements RobotCall<RobotView> {
        @Override
        public CompletableFuture<RobotView> run(LocalFleet fleet) {
            return fleet.changeRobot(
                    id,
                    kind == Hold.Kind.DRAIN ? "drain" : "hold",
                    by,
                    shard -> shard.holds().hold(id, kind, reason, by));
        }

        @Override
        public boolean repeatable() {
            return true;
        }
    }

    record ResumeRobot(String id, @Nullable SeenHolds seen, String by) implements RobotCall<RobotView> {
        @Override
        public CompletableFuture<RobotView> run(LocalFleet fleet) {
            return fleet.changeRobot(id, "resume", by, shard -> shard.holds().resume(id, seen));
        }
    }

    /** Takes an operator's word that the robot has stopped what it did not confirm. */
    record ReleaseRobot(String id, @Nullable List<String> actions, String by) implements RobotCall<RobotView> {
        @Override
        public CompletableFuture<RobotView> run(LocalFleet fleet) {
            return fleet.changeRobot(id, "release", by, shard -> {
                RobotQueue queue = shard.robots().queue(id);
                return queue.release(actions).thenApply(unused -> queue.view(true));
            });
        }
    }
}
