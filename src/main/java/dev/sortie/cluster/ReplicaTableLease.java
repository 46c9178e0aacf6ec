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
 * What the split-brain resolver asks before it downs the replicas that it cannot reach. The side that first strikes the
 * other off the roll goes on, even if it is a single survivor. The other can never win afterwards, so nothing is held
 * and nothing has to expire.
 */
final class ReplicaTableLease extends Lease {
    /** Hands the lease, which Pekko makes by its name, what it needs. */
    static final class Claim extends Setup {
        private final Supplier<CompletionStage<Boolean>> strikeUnreachable;

        Claim(Supplier<CompletionStage<Boolean>> strikeUnreachable) {
            this.strikeUnreachable = strikeUnreachable;
        }
    }

    private final LeaseSettings settings;
    private final Claim claim;

    ReplicaTableLease(LeaseSettings settings, ExtendedActorSystem system) {
        this.settings = settings;
        claim = system.settings().setup().get(Claim.class).orElseThrow();
    }

    @Override
    public LeaseSettings getSettings() {
        return settings;
    }

    @Override
    public CompletionStage<Boolean> acquire() {
        return claim.strikeUnreachable.get();
    }

    @Override
    public CompletionStage<Boolean> acquire(Consumer<Optional<Throwable>> whenLost) {
        return acquire();
    }

    @Override
    public CompletionStage<Boolean> release() {
        return CompletableFuture.completedFuture(true);
    }

    /** Each decision is put to the roll afresh. */
    @Override
    public boolean checkLease() {
        return false;
    }
}
