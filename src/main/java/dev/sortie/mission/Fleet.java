package dev.sortie.mission;

import dev.sortie.common.Refusal;
import dev.sortie.robot.RobotSpec;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Everything that can be asked of missions and robots. Arguments and results are plain data, so that a request can be
 * passed on to the process that owns its shard. No method blocks, and no result completes on a tick loop. A result
 * fails with {@link Refusal}, {@link InvalidTreeException} or {@link ScriptException} for what the caller should know.
 * One that succeeds is on disk.
 */
public interface Fleet {
    /** {@code repeated} says that an earlier request with the same idempotency key made the mission. */
    record Submitted(MissionView mission, boolean repeated) {}

    record Registered(RobotView robot, boolean created) {}

    CompletableFuture<Submitted> submit(Submission submission);

    CompletableFuture<MissionView> mission(String id);

    CompletableFuture<TreeView> tree(String id);

    CompletableFuture<MissionView> command(String id, Command command, String by);

    CompletableFuture<MissionView> write(String id, Map<String, @Nullable Object> entries, String by);

    CompletableFuture<MissionView> answer(String id, @Nullable String question, String answer, String by);

    /** The events after {@code seen}, or a snapshot. Waits some seconds for them if there are none. */
    CompletableFuture<EventBatch> events(String id, @Nullable Long seen);

    CompletableFuture<Registered> putRobot(RobotSpec robot, String by);

    CompletableFuture<RobotView> deleteRobot(String id, String by);

    /** Takes an operator's word that the robot has stopped what it did not confirm. */
    CompletableFuture<RobotView> releaseRobot(String id, String by);

    CompletableFuture<RobotView> robot(String id);

    /** Sorted by id. */
    CompletableFuture<List<RobotView>> robots();

    CompletableFuture<Offer> offer(String robot);
}
