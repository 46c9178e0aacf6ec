package dev.sortie.fleet;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The ways in which a cluster can deliver a call. Those that name shards wait while a shard has no owner. */
public interface Routing {
    boolean isHere(int shard);

    <T> CompletableFuture<T> here(FleetCall<T> call);

    <T> CompletableFuture<T> toOwner(int shard, FleetCall<T> call);

    /** To the shard that the mission's id names or, if it has moved, to the one that has it now. */
    <T> CompletableFuture<T> toMission(MissionCall<T> call);

    /** Makes a call for each replica from the shards that it owns, and gives the answers. */
    <T> CompletableFuture<List<T>> toEveryOwner(Function<Set<Integer>, FleetCall<T>> call);
}
