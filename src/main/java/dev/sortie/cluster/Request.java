package dev.sortie.cluster;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sortie.common.Refusal;
import dev.sortie.mission.Command;
import dev.sortie.mission.EventBatch;
import dev.sortie.mission.Fleet;
import dev.sortie.mission.Ids;
import dev.sortie.mission.MissionView;
import dev.sortie.mission.Offer;
import dev.sortie.mission.RobotView;
import dev.sortie.mission.Submission;
import dev.sortie.mission.TreeView;
import dev.sortie.robot.RobotSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A call of {@link Fleet} as data, which gives a {@code T}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
sealed interface Request<T> {
    /** The replica that carries a request out. It refuses one for a shard that it does not own. */
    record Owner(Fleet fleet, IntPredicate owns) {}

    CompletableFuture<T> on(Owner owner);

    /** Whether it may be sent again when its reply was lost. */
    default boolean repeatable() {
        return true;
    }

    /** A request that could undo what someone else did in between, if it were carried out twice. */
    sealed interface Once<T> extends Request<T> {
        @Override
        default boolean repeatable() {
            return false;
        }
    }

    record Ping() implements Request<Boolean> {
        @Override
        public CompletableFuture<Boolean> on(Owner owner) {
            return CompletableFuture.completedFuture(true);
        }
    }

    record Submit(Submission submission) implements Request<Fleet.Submitted> {
        @Override
        public CompletableFuture<Fleet.Submitted> on(Owner owner) {
            return owner.fleet().submit(submission);
        }

        @Override
        public boolean repeatable() {
            return submission.key() != null;
        }
    }

    record GetMission(String id) implements Request<MissionView> {
        @Override
        public CompletableFuture<MissionView> on(Owner owner) {
            return owner.fleet().mission(id);
        }
    }

    record GetTree(String id) implements Request<TreeView> {
        @Override
        public CompletableFuture<TreeView> on(Owner owner) {
            return owner.fleet().tree(id);
        }
    }

    record Give(String id, Command command, String by) implements Request<MissionView> {
        @Override
        public CompletableFuture<MissionView> on(Owner owner) {
            return owner.fleet().command(id, command, by);
        }

        /** A cancel or a pause must get through, and changes nothing in a mission that has had it. */
        @Override
        public boolean repeatable() {
            return command != Command.RESUME;
        }
    }

    record Write(String id, Map<String, @Nullable Object> entries, String by) implements Once<MissionView> {
        @Override
        public CompletableFuture<MissionView> on(Owner owner) {
            return owner.fleet().write(id, entries, by);
        }
    }

    record Reply(String id, @Nullable String question, String answer, String by) implements Once<MissionView> {
        @Override
        public CompletableFuture<MissionView> on(Owner owner) {
            return owner.fleet().answer(id, question, answer, by);
        }
    }

    record GetEvents(String id, @Nullable Long seen) implements Request<EventBatch> {
        @Override
        public CompletableFuture<EventBatch> on(Owner owner) {
            return owner.fleet().events(id, seen);
        }
    }

    record PutRobot(RobotSpec robot, String by) implements Once<Fleet.Registered> {
        @Override
        public CompletableFuture<Fleet.Registered> on(Owner owner) {
            return owner.fleet().putRobot(robot, by);
        }
    }

    record DeleteRobot(String id, String by) implements Once<RobotView> {
        @Override
        public CompletableFuture<RobotView> on(Owner owner) {
            return owner.fleet().deleteRobot(id, by);
        }
    }

    record ReleaseRobot(String id, String by) implements Once<RobotView> {
        @Override
        public CompletableFuture<RobotView> on(Owner owner) {
            return owner.fleet().releaseRobot(id, by);
        }
    }

    record GetRobot(String id) implements Request<RobotView> {
        @Override
        public CompletableFuture<RobotView> on(Owner owner) {
            return owner.fleet().robot(id);
        }
    }

    record GetOffer(String robot) implements Request<Offer> {
        @Override
        public CompletableFuture<Offer> on(Owner owner) {
            return owner.fleet().offer(robot);
        }
    }

    record GetRobots(Set<Integer> shards) implements Request<List<RobotView>> {
        @Override
        public CompletableFuture<List<RobotView>> on(Owner owner) {
            // The list covers whatever is owned at the moment, so a shard may neither come nor go around it.
            requireAll(owner);
            return owner.fleet().robots().thenApply(robots -> {
                requireAll(owner);
                return robots.stream()
                        .filter(robot -> shards.contains(Ids.shardOf(robot.id())))
                        .toList();
            });
        }

        private void requireAll(Owner owner) {
            if (!shards.stream().allMatch(owner.owns()::test)) {
                throw Refusal.notOwner();
            }
        }
    }
}
