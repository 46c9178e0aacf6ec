package dev.sortie.cluster;

import dev.sortie.store.MissionStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Terminated;
import org.apache.pekko.cluster.Cluster;

/** Keeps the {@link Directory} current by watching each {@link ShardEntity}. Looking an entity up also starts it. */
final class Locator extends AbstractActorWithTimers {
    private enum Ask {
        BEGIN,
        MISSING,
        ALL
    }

    private final ActorRef region;
    private final Directory directory;
    private final ClusterMetrics metrics;
    private final Runnable whenComplete;
    private final Map<Integer, ActorRef> entities = new HashMap<>();

    /** Shards whose replica was lost, and so did not hand them over. */
    private final Set<Integer> orphans = new HashSet<>();

    Locator(ActorRef region, Directory directory, ClusterMetrics metrics, Runnable whenComplete) {
        this.region = region;
        this.directory = directory;
        this.metrics = metrics;
        this.whenComplete = whenComplete;
    }

    @Override
    public void preStart() {
        ActorRef self = getSelf();
        Cluster.get(getContext().getSystem()).registerOnMemberUp(() -> self.tell(Ask.BEGIN, self));
    }

    private void begin() {
        getTimers().startTimerWithFixedDelay(Ask.MISSING, Ask.MISSING, Duration.ZERO, Duration.ofMillis(250));
        // Pekko drops a watch on a replica that was removed just before, so all shards are looked up again regularly.
        getTimers().startTimerWithFixedDelay(Ask.ALL, Ask.ALL, Duration.ofSeconds(5));
    }

    @Override
    public Receive createReceive() {
        return receiveBuilder()
                .matchEquals(Ask.BEGIN, unused -> begin())
                .matchEquals(Ask.MISSING, unused -> ask(shard -> !entities.containsKey(shard)))
                .matchEquals(Ask.ALL, unused -> {
                    ask(shard -> true);
                    directory.reconnect();
                })
                .match(String.class, address -> found(getSender(), address))
                .match(Terminated.class, end -> ended(end.actor(), end.addressTerminated()))
                .build();
    }

    @Override
    public void postStop() {
        entities.keySet().forEach(shard -> directory.remove(shard, false));
    }

    private void ask(Predicate<Integer> wanted) {
        IntStream.range(0, MissionStore.SHARDS).boxed().filter(wanted).forEach(shard -> region.tell(shard, getSelf()));
    }

    private void found(ActorRef entity, String address) {
        int shard = shardOf(entity);
        boolean isListed = directory.isHere(shard) || directory.owner(shard) != null;
        if (entity.equals(entities.put(shard, entity)) && isListed) {
            return;
        }
        getContext().watch(entity);
        boolean orphan = orphans.remove(shard);
        if (entity.path().address().hasLocalScope()) {
            directory.putHere(shard);
            (orphan ? metrics.takenOver : metrics.handedOver).increment();
        } else {
            directory.put(shard, address);
        }
        if (entities.size() == MissionStore.SHARDS) {
            whenComplete.run();
        }
    }

    private void ended(ActorRef entity, boolean replicaLost) {
        int shard = shardOf(entity);
        if (entities.remove(shard, entity)) {
            directory.remove(shard, replicaLost);
            if (replicaLost) {
                orphans.add(shard);
            }
            region.tell(shard, getSelf());
        }
    }

    private static int shardOf(ActorRef entity) {
        return Integer.parseInt(entity.path().name());
    }
}
