package dev.sortie.fleet;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sortie.common.Refusal;
import java.util.concurrent.CompletableFuture;

/**
 * Something that can be asked of missions and robots, and gives a {@code T}. Each call is one record, which holds its
 * arguments, says where it has to go, and does the work there.
 *
 * <p>Calls travel between replicas as JSON, also between two releases during a rolling upgrade. So arguments and results
 * are plain data, and neither a record nor a field of one may be renamed.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface FleetCall<T>
        permits FleetCall.Ping,
                Submit,
                Submit.Check,
                ScheduleCall,
                MissionCall,
                RobotCall,
                GetRobots,
                FleetHold,
                ShardCall,
                ResourceCall,
                LocateMission {
    /** Does the work in the process that owns the shard. It may throw {@link Refusal} instead of failing its result. */
    CompletableFuture<T> run(LocalFleet fleet);

    /** In a cluster, sends the call to the replicas that must run it. */
    CompletableFuture<T> route(Routing routing);

    /**
     * Whether it may be sent again when its reply was lost. A {@link Query} may. A change may only if a repeat cannot undo
     * what someone else did in between.
     */
    default boolean repeatable() {
        return this instanceof Query;
    }

    /** Marks a call that changes nothing, so that its reply may be refused for want of memory. */
    interface Query {}

    /** Shows that a replica answers. */
    record Ping() implements FleetCall<Boolean> {
        @Override
        public CompletableFuture<Boolean> run(LocalFleet fleet) {
            return CompletableFuture.completedFuture(true);
        }

        @Override
        public CompletableFuture<Boolean> route(Routing routing) {
            return routing.here(this);
        }

        @Override
        public boolean repeatable() {
            return true;
        }
    }
}
