package dev.sortie.cluster;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.ActorRef;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/**
 * The entity that holds a shard for as long as Pekko places it on this replica. Asked with the shard's number, it
 * answers with this replica's forwarding address once the shard is recovered.
 */
final class ShardEntity extends AbstractActorWithTimers {
    private static final Logger LOG = LoggerFactory.getLogger(ShardEntity.class);
    private static final Duration RETRY = Duration.ofMillis(250);

    /** The pause after another replica has taken the shard. If this one was evicted, it finds out meanwhile. */
    private static final Duration AFTER_FENCE = Duration.ofSeconds(1);

    enum Step {
        CHECK_REGISTERED,
        ACQUIRE,
        ACQUIRED,
        FAILED,
        FENCED,
        HAND_OVER,
        RELEASE,
        RELEASED
    }

    private final ActorRef self = getSelf();
    private final int shard = Integer.parseInt(self.path().name());
    private final ShardTransitions transitions;
    private final Supplier<CompletableFuture<Boolean>> isRegistered;
    private final String address;
    private final Set<ActorRef> askers = new HashSet<>();
    private boolean held;
    private volatile boolean warned;

    ShardEntity(ShardTransitions transitions, Supplier<CompletableFuture<Boolean>> isRegistered, String address) {
        this.transitions = transitions;
        this.isRegistered = isRegistered;
        this.address = address;
    }

    @Override
    public void preStart() {
        checkRegistered();
    }

    @Override
    public Receive createReceive() {
        return receiveBuilder()
                .match(Integer.class, unused -> {
                    askers.add(getSender());
                    answer();
                })
                .matchEquals(Step.CHECK_REGISTERED, unused -> checkRegistered())
                .matchEquals(Step.ACQUIRE, unused -> acquire())
                .matchEquals(Step.ACQUIRED, unused -> {
                    held = true;
                    answer();
                })
                .matchEquals(Step.FAILED, unused -> tryAgainAfter(RETRY))
                .matchEquals(Step.FENCED, unused -> tryAgainAfter(AFTER_FENCE))
                .matchEquals(
                        Step.HAND_OVER,
                        unused -> getTimers()
                                .startSingleTimer(Step.RELEASE, Step.RELEASE, transitions.scheduleHandover()))
                .matchEquals(Step.RELEASE, unused -> release())
                .build();
    }

    /** A replica that is downed stops its entities without a handover. */
    @Override
    public void postStop() {
        transitions.release(shard);
    }

    /** An evicted replica may not know it yet, and must not take a shard back from the others. */
    private void checkRegistered() {
        then(isRegistered.get(), (registered, failure) -> failure == null && registered ? Step.ACQUIRE : Step.FAILED);
    }

    private void acquire() {
        then(transitions.acquire(shard, () -> self.tell(Step.FENCED, self)), (unused, failure) -> {
            if (failure != null && !warned) {
                LOG.warn(
                        "Shard {} cannot be acquired yet: {}",
                        shard,
                        NestedExceptionUtils.getMostSpecificCause(failure).toString());
            }
            warned = failure != null;
            return failure == null ? Step.ACQUIRED : Step.FAILED;
        });
    }

    private void tryAgainAfter(Duration pause) {
        held = false;
        getTimers().startSingleTimer(Step.CHECK_REGISTERED, Step.CHECK_REGISTERED, pause);
    }

    private void answer() {
        if (held) {
            askers.forEach(asker -> asker.tell(address, self));
            askers.clear();
        }
    }

    private void release() {
        then(transitions.release(shard), (unused, failure) -> Step.RELEASED);
        getContext()
                .become(receiveBuilder()
                        .matchEquals(Step.RELEASED, unused -> getContext().stop(self))
                        .build());
    }

    private <T> void then(CompletableFuture<T> result, BiFunction<T, @Nullable Throwable, Step> next) {
        var unused = result.handle(next).thenAccept(step -> self.tell(step, self));
    }
}
