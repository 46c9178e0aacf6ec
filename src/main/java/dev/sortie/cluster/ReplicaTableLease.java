package dev.sortie.cluster;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.setup.Setup;
import org.apache.pekko.coordination.lease.LeaseSettings;
import org.apache.pekko.coordination.lease.javadsl.Lease;

/**
 * What the split-brain resolver asks before it downs the replicas that it cannot reach. The side that first evicts the
 * other from the {@link ReplicaTable} goes on, even if it is a single replica. An evicted replica can evict nobody, so
 * the lease need not be held, released or expired.
 */
final class ReplicaTableLease extends Lease {
    /** Pekko creates the lease by reflection, so its dependency is passed through the actor system's setup. */
    static final class Eviction extends Setup {
        private final Supplier<CompletionStage<Boolean>> evictUnreachable;

        Eviction(Supplier<CompletionStage<Boolean>> evictUnreachable) {
            this.evictUnreachable = evictUnreachable;
        }
    }

    private final LeaseSettings settings;
    private final Eviction eviction;

    ReplicaTableLease(LeaseSettings settings, ExtendedActorSystem system) {
        this.settings = settings;
        eviction = system.settings().setup().get(Eviction.class).orElseThrow();
    }

    @Override
    public LeaseSettings getSettings() {
        return settings;
    }

    @Override
    public CompletionStage<Boolean> acquire() {
        return eviction.evictUnreachable.get();
    }

    @Override
    public CompletionStage<Boolean> acquire(Consumer<Optional<Throwable>> whenLost) {
        return acquire();
    }

    @Override
    public CompletionStage<Boolean> release() {
        return CompletableFuture.completedFuture(true);
    }

    /** Never held, so that the resolver asks the table for every decision. */
    @Override
    public boolean checkLease() {
        return false;
    }
}
