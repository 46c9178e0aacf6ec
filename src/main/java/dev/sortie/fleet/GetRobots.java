package dev.sortie.fleet;

import dev.sortie.common.Refusal;
import dev.sortie.model.RobotView;
import dev.sortie.store.Ids;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists robots, sorted by id. {@code shards} is one replica's part of the fleet, and null asks for the whole. */
public record GetRobots(@Nullable Set<Integer> shards) implements FleetCall<List<RobotView>>, FleetCall.Query {
    public static final GetRobots ALL = new GetRobots(null);

    @Override
    public CompletableFuture<List<RobotView>> run(LocalFleet fleet) {
        // The list covers whatever is owned at the moment, so a shard may neither come nor go while it is made.
        requireShards(fleet);
        return fleet.fromEachRobot(queue -> queue.view(false)).thenApply(robots -> {
            requireShards(fleet);
            return sorted(robots.filter(robot -> shards == null || shards.contains(Ids.shardOf(robot.id()))));
        });
    }

    @Override
    public CompletableFuture<List<RobotView>> route(Routing routing) {
        return routing.toEveryOwner(GetRobots::new)
                .thenApply(parts -> sorted(parts.stream().flatMap(List::stream)));
    }

    private void requireShards(LocalFleet fleet) {
        if (shards != null && !shards.stream().allMatch(fleet::owns)) {
            throw Refusal.notOwner();
        }
    }

    private static List<RobotView> sorted(Stream<RobotView> robots) {
        return robots.sorted(Comparator.comparing(RobotView::id)).toList();
    }
}
