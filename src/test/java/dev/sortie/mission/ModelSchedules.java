package dev.sortie.mission;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.FleetCall;
import dev.sortie.fleet.ScheduleCall;
import dev.sortie.fleet.ScheduledMissions;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Submission;
import dev.sortie.schedule.ScheduleChange;
import dev.sortie.schedule.ScheduleDefinition;
import dev.sortie.schedule.ScheduleRun;
import dev.sortie.schedule.ScheduleSetup;
import dev.sortie.schedule.ScheduleState;
import dev.sortie.schedule.ShardSchedules;
import dev.sortie.store.Ids;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Puts schedules into a {@link World}, and tells what became of their times. */
final class ModelSchedules {
    /** In the shard of the second robot, so that its missions for the first one cross shards. */
    static final String NAME = IntStream.iterate(0, number -> number + 1)
            .mapToObj(number -> "rounds-" + number)
            .filter(name -> Ids.shardOf(name) == Ids.shardOf(World.ROBOTS.get(1)))
            .findFirst()
            .orElseThrow();

    /** What the next process to boot has. */
    long lateMillis = 60_000;

    MissionOptions options = MissionOptions.DEFAULT;

    /**
     * How long a submission takes to reach whichever process is the latest by then. Negative for this process, at once.
     */
    LongSupplier travelMillis = () -> -1;

    private final World world;

    ModelSchedules(World world) {
        this.world = world;
    }

    ScheduleSetup setup(World.Instance instance) {
        Fleet cluster = new Fleet() {
            @Override
            public <T> CompletableFuture<T> call(FleetCall<T> call) {
                long millis = travelMillis.getAsLong();
                if (millis < 0) {
                    return instance.fleet.call(call);
                }
                CompletableFuture<Boolean> arrived = new CompletableFuture<>();
                world.after(millis, () -> arrived.complete(true));
                // A replica that dies with the request gives no answer, and the router gives up.
                CompletableFuture<T> answer = new CompletableFuture<>();
                world.after(millis + 15_000, () -> answer.completeExceptionally(Refusal.notOwner()));
                var unused = arrived.thenCompose(now -> world.instance.fleet.call(call))
                        .whenComplete((value, failure) -> {
                            if (failure == null) {
                                answer.complete(value);
                            } else {
                                answer.completeExceptionally(failure);
                            }
                        });
                return answer;
            }
        };
        return new ScheduleSetup(
                new ScheduledMissions(
                        cluster,
                        world.store,
                        new Pools(instance.pool, instance.pool, instance.pool),
                        new MemoryBudget(world.heap),
                        (schedule, nodes) -> {
                            Submission plain = World.mission(nodes, World.ROBOT, 0, false, null, null);
                            return plain.with(options.with(Map.of("schedule", schedule.name()), null), null);
                        }),
                instance.pool,
                lateMillis,
                new ScheduleSetup.Observer() {});
    }

    /** Its missions run these nodes on the first robot. */
    CompletableFuture<ShardSchedules.Put> put(String cron, String nodes) {
        return world.instance.fleet.call(new ScheduleCall.PutSchedule(
                new ScheduleDefinition(NAME, cron, "UTC", nodes.length(), "tester"), nodes));
    }

    CompletableFuture<Boolean> delete() {
        return world.instance.fleet.call(new ScheduleCall.DeleteSchedule(NAME));
    }

    /** Null if there is no schedule. */
    ScheduleState state() {
        String json = world.store.schedules.state(NAME);
        return json == null ? null : Json.read(json, ScheduleState.class);
    }

    /** From the fleet's events, oldest first. A commit that was repeated has announced its runs twice. */
    List<ScheduleRun> runs() {
        return world.store.eventsAfter(0, Integer.MAX_VALUE).stream()
                .filter(event -> event.type().equals("schedule"))
                .map(event -> Json.read(event.data(), ScheduleChange.class).run())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** The stored missions that it made, oldest first. */
    List<MissionSummary> missions() {
        return world.store.missions.values().stream()
                .filter(row -> row.summary().contains(NAME))
                .map(row -> Json.read(row.summary(), MissionSummary.class))
                .toList();
    }
}
