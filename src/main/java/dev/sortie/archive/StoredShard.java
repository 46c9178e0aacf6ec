package dev.sortie.archive;

import dev.sortie.engine.Programs;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.MissionSummary;
import dev.sortie.robot.RobotSpec;
import dev.sortie.store.Document;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionRow;
import dev.sortie.store.ShardState;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the store holds of a shard that this process has just acquired. */
public record StoredShard(
        Lease lease,
        ShardState state,
        List<RobotSpec> robots,
        Map<String, String> robotStates,
        Map<String, String> schedules,
        List<Document> documents,
        Missions missions,
        Set<String> robotsExpectingMissions) {
    public record Missions(List<StoredMission> readable, List<Unreadable> unreadable) {}

    public record StoredMission(
            MissionRow row, MissionSummary summary, Checkpoint checkpoint, Programs.Checked checked) {}

    public record Unreadable(MissionRow row, RuntimeException cause) {}
}
