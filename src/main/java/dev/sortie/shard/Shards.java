package dev.sortie.shard;

import static java.util.Objects.requireNonNull;

import dev.sortie.archive.ShardLoader;
import dev.sortie.common.Refusal;
import dev.sortie.mission.LoopContext;
import dev.sortie.schedule.ScheduleSetup;
import dev.sortie.store.MissionStore;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The shards that this process owns. A single instance acquires all; in a cluster each replica has some. */
public final class Shards {
    private final List<LoopContext> loops;
    private final ShardLoader loader;
    private final RobotSetup robots;
    private final Admission admission;
    private final AtomicReferenceArray<@Nullable Shard> owned = new AtomicReferenceArray<>(MissionStore.SHARDS);
    private final AtomicInteger turn = new AtomicInteger();
    private volatile @Nullable ScheduleSetup scheduling;
    private final Whereabouts whereabouts = new Whereabouts();
    private volatile @Nullable ShardServices services;
    private volatile IntConsumer whenLost = shard -> {};

    public Shards(List<LoopContext> loops, ShardLoader loader, RobotSetup robots, Admission admission) {
        this.loops = loops;
        this.loader = loader;
        this.robots = robots;
        this.admission = admission;
    }

    /** Gives the shards their way to each other. It must come before any is acquired. */
    public void connect(ShardCalls calls) {
        services = new ShardServices(robots, admission, loader, whereabouts, calls);
    }

    public Whereabouts whereabouts() {
        return whereabouts;
    }

    /** Takes a shard over from whoever had it, and recovers its robots and missions. One call at a time for a shard. */
    public CompletableFuture<@Nullable Void> acquire(int number) {
        LoopContext context = loops.get(number % loops.size());
        return loader.load(number)
                .thenComposeAsync(
                        stored -> {
                            Shard shard = new Shard(
                                    stored.lease(),
                                    context,
                                    requireNonNull(services),
                                    requireNonNull(scheduling),
                                    this::lost);
                            Shard earlier = owned.getAndSet(number, shard);
                            if (earlier != null) {
                                earlier.fenced();
                            }
                            return shard.recovery().recover(stored);
                        },
                        context.loop());
    }

    /** Checkpoints a shard and lets go of it, without cancelling any action. Fails if the store does. */
    public CompletableFuture<@Nullable Void> release(int number) {
        Shard shard = owned.getAndSet(number, null);
        return shard == null
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.completedFuture(shard)
                        .thenComposeAsync(Shard::handOver, shard.context().loop());
    }

    /**
     * {@code listener} hears, on a tick loop, of each shard that turns out to have been acquired by another process.
     */
    public void whenLost(IntConsumer listener) {
        whenLost = listener;
    }

    /** Before any shard is acquired. It cannot come with the constructor, as schedules submit through the fleet. */
    public void runSchedulesWith(ScheduleSetup setup) {
        scheduling = setup;
    }

    public RobotDirectory directory() {
        return robots.directory();
    }

    public boolean owns(int number) {
        return owned.get(number) != null;
    }

    public int count() {
        return all().size();
    }

    public Shard get(int number) {
        Shard shard = owned.get(number);
        if (shard == null) {
            throw Refusal.notOwner();
        }
        return shard;
    }

    /** A shard for a mission that may go anywhere. */
    public Shard any() {
        for (int tried = 0; tried < MissionStore.SHARDS; tried++) {
            Shard shard = owned.get(Math.floorMod(turn.getAndIncrement(), MissionStore.SHARDS));
            if (shard != null) {
                return shard;
            }
        }
        return all().stream().findAny().orElseThrow(Refusal::notOwner);
    }

    public List<Shard> all() {
        return IntStream.range(0, MissionStore.SHARDS)
                .mapToObj(owned::get)
                .filter(Objects::nonNull)
                .toList();
    }

    private void lost(Shard shard) {
        if (owned.compareAndSet(shard.lease().shard(), shard, null)) {
            whenLost.accept(shard.lease().shard());
        }
    }
}
