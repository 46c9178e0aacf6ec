package dev.sortie.fleet;

import static java.util.Objects.requireNonNull;

import dev.sortie.model.FleetView;
import dev.sortie.model.Hold;
import dev.sortie.model.SeenHolds;
import dev.sortie.shard.ShardHolds;
import dev.sortie.store.MissionStore;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the fleet, resumes it, or asks whether it is held. Each shard gets a call of its own, so that one whose owner is
 * away keeps no other's robots from stopping.
 *
 * @param hold what to set, or null
 * @param seen what a resume may lift, or null for anything
 * @param shard null for all
 */
public record FleetHold(
        Operation operation,
        @Nullable Hold hold,
        @Nullable SeenHolds seen,
        @Nullable Integer shard) implements FleetCall<FleetView> {
    public enum Operation {
        GET,
        HOLD,
        RESUME
    }

    public static final FleetHold GET = new FleetHold(Operation.GET, null, null, null);

    public static FleetHold resume(@Nullable SeenHolds seen) {
        return new FleetHold(Operation.RESUME, null, seen, null);
    }

    public static FleetHold set(Hold hold) {
        return new FleetHold(Operation.HOLD, hold, null, null);
    }

    @Override
    public CompletableFuture<FleetView> run(LocalFleet fleet) {
        if (shard == null) {
            return inEachShard(fleet::call);
        }
        return fleet.onShard(shard, owner -> {
            ShardHolds holds = owner.holds();
            CompletableFuture<?> stored = switch (operation) {
                case GET -> CompletableFuture.completedFuture(true);
                case HOLD -> holds.holdFleet(requireNonNull(hold));
                case RESUME -> holds.resumeFleet(seen);
            };
            FleetView view = holds.fleetView();
            return stored.thenApply(unused -> view);
        });
    }

    @Override
    public CompletableFuture<FleetView> route(Routing routing) {
        return inEachShard(part -> routing.toOwner(requireNonNull(part.shard), part));
    }

    @Override
    public boolean repeatable() {
        return operation != Operation.RESUME;
    }

    /** A stale resume is refused before any shard has acted. Each checks again, for a hold that comes in between. */
    private CompletableFuture<FleetView> inEachShard(Function<FleetHold, CompletableFuture<FleetView>> send) {
        if (seen == null) {
            return sendToAll(send);
        }
        return GET.sendToAll(send).thenCompose(present -> {
            seen.requireSame(present.holds());
            return sendToAll(send);
        });
    }

    private CompletableFuture<FleetView> sendToAll(Function<FleetHold, CompletableFuture<FleetView>> send) {
        return IntStream.range(0, MissionStore.SHARDS)
                .mapToObj(number -> send.apply(new FleetHold(operation, hold, seen, number)))
                .reduce(
                        CompletableFuture.completedFuture(FleetView.of(Stream.empty())),
                        (all, part) -> all.thenCombine(part, FleetView::and));
    }
}
