package dev.sortie.fleet;

import dev.sortie.archive.MissionMove;
import dev.sortie.claim.ClaimAnswer;
import dev.sortie.dispatch.Candidate;
import dev.sortie.engine.NodeMatch;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.model.Capabilities;
import dev.sortie.robot.IdleTree;
import dev.sortie.shard.ShardCalls;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Carries the shards' calls through the whole fleet. Some come from a loop, so none of this blocks or throws. */
final class RoutedShardCalls implements ShardCalls {
    private final LocalFleet local;

    /** How many commits of notices the claims' owner has yet to hear of. One call at a time tells it of all. */
    private final AtomicInteger unreported = new AtomicInteger();

    RoutedShardCalls(LocalFleet local) {
        this.local = local;
    }

    @Override
    public CompletableFuture<ClaimAnswer> awaitAnswer(String claim) {
        return local.wholeFleet().call(new ShardCall.AwaitClaim(claim));
    }

    @Override
    public void noticesStored() {
        if (unreported.getAndIncrement() == 0) {
            reportNotices();
        }
    }

    @Override
    public CompletableFuture<List<Candidate>> survey(int shard, Set<String> telemetryKeys) {
        return local.wholeFleet().call(new ShardCall.SurveyRobots(shard, telemetryKeys));
    }

    @Override
    public void report(Candidate robot) {
        // The next survey makes up for one that is lost.
        var unused = local.wholeFleet().call(new ShardCall.ReportRobot(robot));
    }

    @Override
    public CompletableFuture<LoadedTree> loadFor(@Nullable String robot, String recipe, Program present) {
        CompletableFuture<Capabilities> offer = robot == null
                ? CompletableFuture.completedFuture(Capabilities.ANY_ROBOT)
                : local.wholeFleet().call(new RobotCall.GetOffer(robot));
        return offer.thenApplyAsync(
                capabilities -> {
                    Programs.Checked checked = local.recipes().checkFor(recipe, capabilities);
                    NodeMatch match = new NodeMatch(present, checked.require());
                    return new LoadedTree(checked, local.recipes().toStore(checked, capabilities), match);
                },
                local.pools().compiler());
    }

    @Override
    public CompletableFuture<List<Candidate>> announce(MissionMove move) {
        return local.wholeFleet().call(new ShardCall.ReceiveMission(move));
    }

    @Override
    public CompletableFuture<?> submitIdleTree(String robot, IdleTree tree) {
        return CompletableFuture.completedFuture(tree.treeName())
                .thenApplyAsync(
                        name -> local.idleSubmissions().of(robot, name),
                        local.pools().compiler())
                .thenCompose(submission -> local.call(new Submit(submission)));
    }

    @Override
    public Map<String, Object> constants() {
        return local.recipes().constants();
    }

    private void reportNotices() {
        int covered = unreported.get();
        var unused = local.wholeFleet().call(new ShardCall.ReadClaimNotices()).handle((read, ownerIsAway) -> {
            if (unreported.addAndGet(-covered) > 0) {
                reportNotices();
            }
            return null;
        });
    }
}
