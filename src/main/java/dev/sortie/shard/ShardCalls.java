package dev.sortie.shard;

import dev.sortie.archive.MissionMove;
import dev.sortie.archive.Recipes;
import dev.sortie.claim.ClaimCalls;
import dev.sortie.dispatch.Candidate;
import dev.sortie.engine.NodeMatch;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.robot.IdleTree;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a shard asks of other shards, wherever they are, and of the threads that may block. Results come on any thread.
 */
public interface ShardCalls extends ClaimCalls {
    /** A tree that is to take the place of a mission's present one. */
    record LoadedTree(Programs.Checked checked, Recipes.Stored recipe, NodeMatch match) {}

    CompletableFuture<List<Candidate>> survey(int shard, Set<String> telemetryKeys);

    void report(Candidate robot);

    /** Loads a mission's files again, for a robot or, without one, for a pool. */
    CompletableFuture<LoadedTree> loadFor(@Nullable String robot, String recipe, Program present);

    /** Tells the new shard of a move that is on disk. It answers with what it knows of the mission's robot. */
    CompletableFuture<List<Candidate>> announce(MissionMove move);

    CompletableFuture<?> submitIdleTree(String robot, IdleTree tree);

    Map<String, Object> constants();
}
