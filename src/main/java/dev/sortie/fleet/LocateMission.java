package dev.sortie.fleet;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Asks a replica whether it has a mission outside the shard that its id names. The answer lists that shard, or none. */
public record LocateMission(String id) implements FleetCall<List<Integer>> {
    @Override
    public CompletableFuture<List<Integer>> run(LocalFleet fleet) {
        return CompletableFuture.completedFuture(
                Stream.ofNullable(fleet.whereabouts().shardOf(id)).toList());
    }

    @Override
    public CompletableFuture<List<Integer>> route(Routing routing) {
        return routing.here(this);
    }

    @Override
    public boolean repeatable() {
        return true;
    }
}
