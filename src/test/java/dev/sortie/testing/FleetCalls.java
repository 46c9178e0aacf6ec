package dev.sortie.testing;

import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.FleetHold;
import dev.sortie.fleet.MissionCall;
import dev.sortie.fleet.ReplaceTree;
import dev.sortie.fleet.RobotCall;
import dev.sortie.fleet.Submit;
import dev.sortie.model.Command;
import dev.sortie.model.EventBatch;
import dev.sortie.model.FleetView;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionView;
import dev.sortie.model.Registered;
import dev.sortie.model.RobotView;
import dev.sortie.model.Submission;
import dev.sortie.model.Submitted;
import dev.sortie.robot.RobotSpec;
import dev.sortie.store.Ids;
import dev.sortie.tree.Sources;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A fleet's calls as methods, which read better in tests. */
public record FleetCalls(Fleet fleet) {
    public CompletableFuture<Submitted> submit(Submission submission) {
        return fleet.call(new Submit(submission));
    }

    public CompletableFuture<MissionView> mission(String id) {
        return fleet.call(new MissionCall.GetMission(id));
    }

    public CompletableFuture<MissionView> command(String id, Command command, String by) {
        return fleet.call(new MissionCall.Give(id, command, by));
    }

    public CompletableFuture<MissionView> write(String id, Map<String, Object> entries, String by) {
        return fleet.call(new MissionCall.Write(id, entries, by));
    }

    public CompletableFuture<MissionView> answer(String id, String question, String answer, String by) {
        return fleet.call(new MissionCall.Reply(id, question, answer, by));
    }

    public CompletableFuture<EventBatch> events(String id, Long seen) {
        return fleet.call(new MissionCall.GetEvents(id, seen));
    }

    public CompletableFuture<RobotView> robot(String id) {
        return fleet.call(new RobotCall.GetRobot(id));
    }

    public CompletableFuture<RobotView> releaseRobot(String id, String by) {
        return fleet.call(new RobotCall.ReleaseRobot(id, null, by));
    }

    public CompletableFuture<RobotView> releaseRobot(String id, List<String> actions) {
        return fleet.call(new RobotCall.ReleaseRobot(id, actions, "tester"));
    }

    public CompletableFuture<RobotView> hold(String robot, Hold.Kind kind) {
        return fleet.call(new RobotCall.HoldRobot(robot, kind, "a test", "tester"));
    }

    public CompletableFuture<RobotView> resume(String robot) {
        return fleet.call(new RobotCall.ResumeRobot(robot, null, "tester"));
    }

    /** Only in the shard of this robot. */
    public CompletableFuture<FleetView> holdFleet(String robot) {
        return fleet.call(new FleetHold(
                FleetHold.Operation.HOLD,
                new Hold(Hold.Kind.FLEET, "fire", "tester", Instant.EPOCH),
                null,
                Ids.shardOf(robot)));
    }

    public CompletableFuture<FleetView> resumeFleet(String robot) {
        return fleet.call(new FleetHold(FleetHold.Operation.RESUME, null, null, Ids.shardOf(robot)));
    }

    public CompletableFuture<MissionView> replaceTree(String id, String xml) {
        return fleet.call(new ReplaceTree(id, Sources.of(xml), null, List.of(), false, "tester"));
    }

    public CompletableFuture<Registered> putRobot(RobotSpec robot) {
        return fleet.call(new RobotCall.PutRobot(robot, "tester", null));
    }
}
