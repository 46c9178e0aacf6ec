package dev.sortie.fleet;

import dev.sortie.archive.MissionMove;
import dev.sortie.claim.ClaimAnswer;
import dev.sortie.claim.Claims;
import dev.sortie.dispatch.Candidate;
import dev.sortie.dispatch.PoolDispatcher;
import dev.sortie.shard.Shard;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A call that one shard makes to another. */
public sealed interface ShardCall<T> extends FleetCall<T> {
    int shard();

    /** On the shard's loop. */
    CompletableFuture<T> runIn(Shard owner);

    @Override
    default CompletableFuture<T> run(LocalFleet fleet) {
        Shard owner = fleet.shard(OptionalInt.of(shard()));
        // Whoever makes these calls only passes the result on to a loop, so it needs no other thread in between.
        return owner.ask(() -> runIn(owner));
    }

    @Override
    default CompletableFuture<T> route(Routing routing) {
        return routing.toOwner(shard(), this);
    }

    @Override
    default boolean repeatable() {
        return true;
    }

    record SurveyRobots(int shard, Set<String> telemetryKeys) implements ShardCall<List<Candidate>> {
        @Override
        public CompletableFuture<List<Candidate>> runIn(Shard owner) {
            return CompletableFuture.completedFuture(owner.poolRobots().survey(telemetryKeys));
        }
    }

    record ReportRobot(Candidate robot) implements ShardCall<Boolean> {
        @Override
        public int shard() {
            return PoolDispatcher.SHARD;
        }

        @Override
        public CompletableFuture<Boolean> runIn(Shard owner) {
            owner.pool().report(robot);
            return CompletableFuture.completedFuture(true);
        }
    }

    record ReceiveMission(MissionMove move) implements ShardCall<List<Candidate>> {
        @Override
        public int shard() {
            return move.to();
        }

        @Override
        public CompletableFuture<List<Candidate>> runIn(Shard owner) {
            return owner.moves()
                    .receive(move)
                    .thenApply(unused -> Stream.ofNullable(move.robot())
                            .map(owner.robots()::find)
                            .filter(Objects::nonNull)
                            .map(owner.poolRobots()::candidate)
                            .toList());
        }
    }

    record AwaitClaim(String claim) implements ShardCall<ClaimAnswer> {
        @Override
        public int shard() {
            return Claims.SHARD;
        }

        @Override
        public CompletableFuture<ClaimAnswer> runIn(Shard owner) {
            return owner.places().keeper().awaitAnswer(claim);
        }
    }

    record ReadClaimNotices() implements ShardCall<Boolean> {
        @Override
        public int shard() {
            return Claims.SHARD;
        }

        @Override
        public CompletableFuture<Boolean> runIn(Shard owner) {
            owner.places().keeper().wake();
            return CompletableFuture.completedFuture(true);
        }
    }
}
