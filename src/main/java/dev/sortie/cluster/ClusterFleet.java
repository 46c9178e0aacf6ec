package dev.sortie.cluster;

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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The missions and robots of all replicas. */
final class ClusterFleet implements Fleet {
    private final Fleet local;
    private final Router router;

    ClusterFleet(Fleet local, Router router) {
        this.local = local;
        this.router = router;
    }

    @Override
    public CompletableFuture<Submitted> submit(Submission submission) {
        if (submission.key() != null) {
            return router.ask(submission.shard().orElseThrow(), new Request.Submit(submission));
        }
        // A key of our own makes it safe to send again, and picks a shard at random for a mission without a robot.
        String key = UUID.randomUUID().toString();
        Submission keyed = submission.withKey(new Submission.Key(key, key));
        int shard = keyed.shard().orElseThrow();
        Supplier<CompletableFuture<Submitted>> routed = () ->
                router.ask(shard, new Request.Submit(keyed)).thenApply(made -> new Submitted(made.mission(), false));
        return router.isHere(shard)
                ? local.submit(submission)
                        .exceptionallyCompose(failure ->
                                Router.isMoving(failure) ? routed.get() : CompletableFuture.failedFuture(failure))
                : routed.get();
    }

    @Override
    public CompletableFuture<MissionView> mission(String id) {
        return toMission(id, new Request.GetMission(id));
    }

    @Override
    public CompletableFuture<TreeView> tree(String id) {
        return toMission(id, new Request.GetTree(id));
    }

    @Override
    public CompletableFuture<MissionView> command(String id, Command command, String by) {
        return toMission(id, new Request.Give(id, command, by));
    }

    @Override
    public CompletableFuture<MissionView> write(String id, Map<String, @Nullable Object> entries, String by) {
        return toMission(id, new Request.Write(id, entries, by));
    }

    @Override
    public CompletableFuture<MissionView> answer(String id, @Nullable String question, String answer, String by) {
        return toMission(id, new Request.Reply(id, question, answer, by));
    }

    @Override
    public CompletableFuture<EventBatch> events(String id, @Nullable Long seen) {
        return toMission(id, new Request.GetEvents(id, seen));
    }

    @Override
    public CompletableFuture<Registered> putRobot(RobotSpec robot, String by) {
        return toRobot(robot.id(), new Request.PutRobot(robot, by));
    }

    @Override
    public CompletableFuture<RobotView> deleteRobot(String id, String by) {
        return toRobot(id, new Request.DeleteRobot(id, by));
    }

    @Override
    public CompletableFuture<RobotView> releaseRobot(String id, String by) {
        return toRobot(id, new Request.ReleaseRobot(id, by));
    }

    @Override
    public CompletableFuture<RobotView> robot(String id) {
        return toRobot(id, new Request.GetRobot(id));
    }

    @Override
    public CompletableFuture<List<RobotView>> robots() {
        return router.askAll(Request.GetRobots::new)
                .thenApply(parts -> parts.stream()
                        .flatMap(List::stream)
                        .sorted(Comparator.comparing(RobotView::id))
                        .toList());
    }

    @Override
    public CompletableFuture<Offer> offer(String robot) {
        return toRobot(robot, new Request.GetOffer(robot));
    }

    private <T> CompletableFuture<T> toMission(String id, Request<T> request) {
        return Ids.isMission(id)
                ? router.ask(Ids.shardOfMission(id), request)
                : CompletableFuture.failedFuture(Refusal.noMission(id));
    }

    private <T> CompletableFuture<T> toRobot(String id, Request<T> request) {
        return router.ask(Ids.shardOf(id), request);
    }
}
