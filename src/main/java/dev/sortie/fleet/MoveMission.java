package dev.sortie.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.engine.Status;
import dev.sortie.mission.Mission;
import dev.sortie.mission.MissionStage;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.model.PoolRule;
import dev.sortie.shard.Shard;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gives a queued mission another robot or pool, another priority, or both. What is null stays as it is. */
public record MoveMission(
        String id,
        @Nullable String robot,
        @Nullable PoolRule pool,
        @Nullable Integer priority,
        String by) implements MissionCall<MissionView> {

    @Override
    public CompletableFuture<MissionView> run(LocalFleet fleet) {
        return fleet.onMission(id, (shard, mission) -> {
                    requireQueued(mission);
                    return isElsewhere(mission.summary())
                            ? move(fleet, shard, mission)
                            : shard.missions()
                                    .setPriority(
                                            mission,
                                            requireNonNullElse(
                                                    priority, mission.summary().priority()),
                                            by);
                })
                .thenApply(MissionSnapshot::view);
    }

    private boolean isElsewhere(MissionSummary now) {
        return robot != null
                ? (!robot.equals(now.robot()) || now.pool() != null)
                : (pool != null && !pool.equals(now.pool()));
    }

    private CompletableFuture<MissionSnapshot> move(LocalFleet fleet, Shard shard, Mission mission) {
        fleet.journal().requireHealthy();
        Program program = mission.tree().program();
        if (mission.tree().status(1) != Status.IDLE) {
            throw Refusal.conflict(
                    "The mission goes on from a step that its robot has come to, so no other robot can take it.");
        }
        if (pool != null) {
            Submit.checkPool(pool, mission.summary().overrideHold(), program);
            shard.missions().requireRoomFor(pool);
        }
        return fleet.shardCalls()
                .loadFor(robot, mission.recipe(), program)
                .thenCompose(tree -> shard.askAbout(id, present -> {
                    if (!mission.equals(present)) {
                        // It has ended, moved or been given another tree since. This has the call made again.
                        throw Refusal.notOwner();
                    }
                    requireQueued(mission);
                    MissionSummary moved = mission.summary()
                            .placed(
                                    robot,
                                    pool,
                                    requireNonNullElse(
                                            priority, mission.summary().priority()));
                    return shard.moves().send(mission, moved, tree, "move", by).stored();
                }));
    }

    private static void requireQueued(Mission mission) {
        if (mission.stage() != MissionStage.QUEUED || mission.summary().idle()) {
            throw Refusal.conflict(
                    mission.summary().idle()
                            ? "The mission is its robot's idle tree."
                            : "The mission is " + mission.summary().state()
                                    + ". Only one that is QUEUED can be moved.");
        }
    }
}
