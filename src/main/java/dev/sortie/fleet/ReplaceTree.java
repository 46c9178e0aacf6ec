package dev.sortie.fleet;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Refusal;
import dev.sortie.engine.NodeMatch;
import dev.sortie.engine.Programs;
import dev.sortie.mission.Mission;
import dev.sortie.mission.TreeChange;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.model.LibraryTree;
import dev.sortie.model.MissionView;
import dev.sortie.shard.Shard;
import dev.sortie.shard.ShardCalls;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gives a queued or paused mission another tree. With {@code dryRun} it only finds out whether that is possible. */
public record ReplaceTree(
        String id,
        Sources sources,
        @Nullable LibraryTree libraryTree,
        List<LibraryTree> libraryTrees,
        boolean dryRun,
        String by)
        implements MissionCall<MissionView> {
    private static final long POLL_MILLIS = 20;

    @Override
    public CompletableFuture<MissionView> run(LocalFleet fleet) {
        return fleet.onMission(id, (shard, mission) -> CompletableFuture.completedFuture(mission.snapshot()))
                .thenCompose(mission -> load(fleet, mission))
                .thenCompose(loaded -> {
                    Shard shard = fleet.shardOfMission(id);
                    return replace(fleet, loaded, shard.context().timeouts().cancelMillis())
                            .thenApply(MissionSnapshot::view)
                            .thenApply(view -> view.with(
                                    null,
                                    loaded.checked()
                                            .diagnostics(requireNonNull(view.blackboard())
                                                    .keySet())));
                });
    }

    @Override
    public boolean repeatable() {
        return dryRun;
    }

    private CompletableFuture<ShardCalls.LoadedTree> load(LocalFleet fleet, MissionSnapshot mission) {
        TreeChange.requireStill(mission);
        return fleet.capabilities(mission.summary().robot(), mission.summary().pool())
                .thenCompose(now -> now.mode() == Target.Mode.UNHEARD_ROBOT
                        // After a restart the robot may not have said again what it offers.
                        ? fleet.readArchive(archive ->
                                fleet.recipes().body(archive.row(id).recipe()).offer())
                        : CompletableFuture.completedFuture(now))
                .thenApplyAsync(
                        capabilities -> {
                            Programs.Checked checked = fleet.recipes().check(sources, capabilities);
                            NodeMatch match = new NodeMatch(mission.tree().program(), checked.require());
                            checked.require().inputs().requireIn(mission.tree().blackboard());
                            return new ShardCalls.LoadedTree(
                                    checked, fleet.recipes().toStore(checked, capabilities), match);
                        },
                        fleet.pools().compiler())
                .thenCompose(loaded -> Submit.requireResources(
                                fleet, loaded.checked().require())
                        .thenApply(unused -> loaded));
    }

    /** A pause is answered before the robot has stopped, so this waits a while for that. */
    private CompletableFuture<MissionSnapshot> replace(
            LocalFleet fleet, ShardCalls.LoadedTree loaded, long millisLeft) {
        return fleet.onMission(id, (shard, mission) -> {
            MissionSnapshot now = mission.snapshot();
            if (TreeChange.isStopping(now) && !dryRun) {
                if (millisLeft <= 0) {
                    throw Refusal.conflict(
                            "The robot has not yet confirmed that it has stopped, or a call is under way.");
                }
                return LocalFleet.delay(shard, POLL_MILLIS)
                        .thenCompose(unused -> replace(fleet, loaded, millisLeft - POLL_MILLIS));
            }
            TreeChange change = new TreeChange(now, loaded.match());
            if (dryRun) {
                return CompletableFuture.completedFuture(now);
            }
            Mission replaced = shard.missions()
                    .replaceTree(mission, change, loaded, mission.summary().withTree(libraryTree, libraryTrees), by);
            return replaced.whenStored().thenApply(unused -> replaced.snapshot());
        });
    }
}
