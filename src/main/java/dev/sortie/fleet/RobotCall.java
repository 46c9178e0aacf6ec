package dev.sortie.fleet;

import dev.sortie.common.Refusal;
import dev.sortie.model.Capabilities;
import dev.sortie.model.Registered;
import dev.sortie.model.RobotView;
import dev.sortie.robot.RobotSpec;
import dev.sortie.script.Values;
import dev.sortie.shard.RobotQueue;
import dev.sortie.store.Ids;
import java.util.concurrent.CompletableFuture;

/** A call about one robot. */
public sealed interface RobotCall<T> extends FleetCall<T> {
    /** The robot's id. */
    String id();

    @Override
    default CompletableFuture<T> route(Routing routing) {
        return routing.toOwner(Ids.shardOf(id()), this);
    }

    record GetRobot(String id) implements RobotCall<RobotView> {
        @Override
        public CompletableFuture<RobotView> run(LocalFleet fleet) {
            return fleet.withRobots(
                    id,
                    robots -> CompletableFuture.completedFuture(robots.queue(id).view(true)));
        }

        @Override
        public boolean repeatable() {
            return true;
        }
    }

    /** What a robot offers, for loading a tree for it. */
    record GetOffer(String robot) implements RobotCall<Capabilities> {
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

        @Override
        public boolean repeatable() {
            return true;
        }
    }

    record PutRobot(RobotSpec robot, String by) implements RobotCall<Registered> {
        @Override
        public String id() {
            return robot.id();
        }

        @Override
        public CompletableFuture<Registered> run(LocalFleet fleet) {
            return CompletableFuture.runAsync(
                            () -> fleet.adapters().check(robot), fleet.pools().reader())
                    .thenCompose(unused -> fleet.changeRobot(id(), "put", by, robots -> robots.put(robot)));
        }

        @Override
        public boolean repeatable() {
            return false;
        }
    }

    record DeleteRobot(String id, String by) implements RobotCall<RobotView> {
        @Override
        public CompletableFuture<RobotView> run(LocalFleet fleet) {
            return fleet.changeRobot(id, "delete", by, robots -> robots.delete(id));
        }

        @Override
        public boolean repeatable() {
            return false;
        }
    }

    /** Takes an operator's word that the robot has stopped what it did not confirm. */
    record ReleaseRobot(String id, String by) implements RobotCall<RobotView> {
        @Override
        public CompletableFuture<RobotView> run(LocalFleet fleet) {
            return fleet.changeRobot(id, "release", by, robots -> {
                RobotQueue queue = robots.queue(id);
                queue.session().actions().release();
                return CompletableFuture.completedFuture(queue.view(true));
            });
        }

        @Override
        public boolean repeatable() {
            return false;
        }
    }
}
