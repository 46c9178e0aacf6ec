package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.common.Refusal;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.FleetCall;
import dev.sortie.fleet.MissionCall;
import dev.sortie.fleet.Routing;
import dev.sortie.fleet.ShardCall;
import dev.sortie.store.Ids;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Several simulated processes that share the shards, and whose calls to each other are delayed, repeated and lost. */
final class ModelCluster {
    private static final long OWNER_TIMEOUT_MILLIS = 15_000;
    private static final long SILENCE_MILLIS = 4000;

    private final World world;
    private final Random random;
    private final List<World.Instance> members = new ArrayList<>();
    private final Map<World.Instance, Fleet> routers = new HashMap<>();
    private final Map<Integer, World.Instance> owners = new HashMap<>();

    ModelCluster(World world, Random random) {
        this.world = world;
        this.random = random;
    }

    void start(int size) {
        IntStream.range(0, size).forEach(unused -> join());
        world.shardsInUse.forEach(this::place);
    }

    /** As a client sees the fleet through any replica. */
    Fleet fleet() {
        return routers.get(anyMember());
    }

    World.Instance owner(int shard) {
        return owners.get(shard);
    }

    /** Its shards go to the others after a while. One that only freezes wakes up as their former owner. */
    void loseAMember(boolean freezes) {
        World.Instance lost = anyMember();
        members.remove(lost);
        join();
        if (freezes) {
            lost.frozenUntil = world.now() + random.nextLong(4000, 9000);
            world.after(20_000, lost::kill);
        } else {
            lost.kill();
        }
        for (int shard : world.shardsInUse) {
            if (owners.remove(shard, lost)) {
                world.after(freezes ? 3500 : random.nextLong(6000), () -> place(shard));
            }
        }
    }

    void handAShardOver() {
        int shard = List.copyOf(world.shardsInUse).get(random.nextInt(world.shardsInUse.size()));
        World.Instance owner = owners.get(shard);
        if (owner != null && owner.shards.owns(shard)) {
            owners.remove(shard);
            var unused = owner.shards.release(shard);
            world.after(random.nextLong(100, 400), () -> place(shard));
        }
    }

    private void join() {
        World.Instance member = world.bootIdle();
        members.add(member);
        routers.put(member, new Router(member));
        member.fleet.routeThrough(routers.get(member));
    }

    private World.Instance anyMember() {
        return members.get(random.nextInt(members.size()));
    }

    private void place(int shard) {
        World.Instance owner = anyMember();
        owners.put(shard, owner);
        var unused = owner.shards.acquire(shard).exceptionally(failure -> {
            assertThat(failure).hasRootCauseMessage("The store is down");
            if (owners.remove(shard, owner)) {
                world.after(250, () -> place(shard));
            }
            return null;
        });
    }

    private final class Router implements Fleet, Routing {
        private final World.Instance self;

        Router(World.Instance self) {
            this.self = self;
        }

        @Override
        public <T> CompletableFuture<T> call(FleetCall<T> call) {
            return call.route(this);
        }

        @Override
        public boolean isHere(int shard) {
            return self.shards.owns(shard);
        }

        @Override
        public <T> CompletableFuture<T> here(FleetCall<T> call) {
            return self.fleet.call(call);
        }

        @Override
        public <T> CompletableFuture<T> toOwner(int shard, FleetCall<T> call) {
            if (!world.shardsInUse.contains(shard)) {
                // Such a shard has no robots, and leaving its surveys unanswered saves most of a run's time.
                return new CompletableFuture<>();
            }
            return retrying(() -> shard, call, world.now() + OWNER_TIMEOUT_MILLIS);
        }

        @Override
        public <T> CompletableFuture<T> toMission(MissionCall<T> call) {
            return retrying(
                    () -> members.stream()
                            .map(member -> member.shards.whereabouts().shardOf(call.id()))
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(Ids.shardOfMission(call.id())),
                    call,
                    world.now() + OWNER_TIMEOUT_MILLIS);
        }

        @Override
        public <T> CompletableFuture<List<T>> toEveryOwner(Function<Set<Integer>, FleetCall<T>> call) {
            throw new UnsupportedOperationException();
        }

        private <T> CompletableFuture<T> retrying(IntSupplier shard, FleetCall<T> call, long until) {
            int number = shard.getAsInt();
            return (isHere(number) ? here(call) : send(owners.get(number), call)).exceptionallyCompose(failure -> {
                if (!Refusal.isMoving(failure) || world.now() > until) {
                    return CompletableFuture.failedFuture(failure);
                }
                CompletableFuture<Boolean> pause = new CompletableFuture<>();
                self.schedule(250, () -> pause.complete(true));
                return pause.thenCompose(unused -> retrying(shard, call, until));
            });
        }

        private <T> CompletableFuture<T> send(World.Instance to, FleetCall<T> call) {
            if (to == null) {
                return CompletableFuture.failedFuture(Refusal.notOwner());
            }
            CompletableFuture<T> reply = new CompletableFuture<>();
            ModelNetwork.Faults faults = world.faults;
            if (!faults.loses.getAsBoolean()) {
                to.schedule(faults.delay.getAsLong(), () -> {
                    var unused = to.fleet.call(call).whenComplete((value, failure) -> {
                        if (!faults.loses.getAsBoolean()) {
                            self.schedule(faults.delay.getAsLong(), () -> {
                                var unusedResult =
                                        failure == null ? reply.complete(value) : reply.completeExceptionally(failure);
                            });
                        }
                    });
                });
            }
            if (call.repeatable() && call instanceof ShardCall && faults.repeats.getAsBoolean()) {
                to.schedule(random.nextLong(8000), () -> {
                    var unused = to.fleet.call(call);
                });
            }
            self.schedule(
                    SILENCE_MILLIS,
                    () -> reply.completeExceptionally(
                            call.repeatable()
                                    ? Refusal.notOwner()
                                    : new Refusal(Refusal.Kind.UNAVAILABLE, "The replica was lost")));
            return reply;
        }
    }
}
