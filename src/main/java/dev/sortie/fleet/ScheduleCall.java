package dev.sortie.fleet;

import dev.sortie.schedule.ScheduleDefinition;
import dev.sortie.schedule.ShardSchedules;
import dev.sortie.store.Ids;
import java.util.concurrent.CompletableFuture;

/** A change to one schedule, which the owner of its name's shard makes. Reads go straight to the store. */
public sealed interface ScheduleCall<T> extends FleetCall<T> {
    String name();

    /** On the shard's loop. */
    CompletableFuture<T> change(ShardSchedules schedules);

    @Override
    default CompletableFuture<T> run(LocalFleet fleet) {
        return fleet.onShard(Ids.shardOf(name()), shard -> change(shard.schedules()));
    }

    @Override
    default CompletableFuture<T> route(Routing routing) {
        return routing.toOwner(Ids.shardOf(name()), this);
    }

    /** {@code mission} is the body of a submission, as JSON. */
    record PutSchedule(ScheduleDefinition definition, String mission) implements ScheduleCall<ShardSchedules.Put> {
        @Override
        public String name() {
            return definition.name();
        }

        @Override
        public CompletableFuture<ShardSchedules.Put> change(ShardSchedules schedules) {
            return schedules.put(definition, mission);
        }
    }

    record DeleteSchedule(String name) implements ScheduleCall<Boolean> {
        @Override
        public CompletableFuture<Boolean> change(ShardSchedules schedules) {
            return schedules.delete(name);
        }
    }
}
