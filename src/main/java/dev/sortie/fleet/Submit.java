package dev.sortie.fleet;

import dev.sortie.archive.Recipes;
import dev.sortie.common.Futures;
import dev.sortie.common.Refusal;
import dev.sortie.dispatch.Demand;
import dev.sortie.dispatch.PoolDispatcher;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.engine.WithResource;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.model.Capabilities;
import dev.sortie.model.PoolRule;
import dev.sortie.model.Submission;
import dev.sortie.model.Submitted;
import dev.sortie.shard.Shard;
import dev.sortie.store.Ids;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.MainInputs;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.commons.lang3.ObjectUtils;

/** Makes a mission, or finds the one that an earlier request with the same idempotency key made. */
public record Submit(Submission submission) implements FleetCall<Submitted> {
    /** Refuses what a submission would be refused for, apart from a lack of room. It gives the warnings and makes nothing. */
    public record Check(Submission submission) implements FleetCall<List<Diagnostic>> {
        @Override
        public CompletableFuture<List<Diagnostic>> run(LocalFleet fleet) {
            return fleet.capabilities(submission.robot(), submission.options().pool())
                    .thenComposeAsync(
                            capabilities -> {
                                BlackboardWrites.values(submission.blackboard());
                                Programs.Checked checked = check(fleet, submission, capabilities);
                                return requireResources(fleet, checked.require())
                                        .thenApply(unused -> checked.diagnostics(
                                                submission.blackboard().keySet()));
                            },
                            fleet.pools().compiler());
        }

        @Override
        public CompletableFuture<List<Diagnostic>> route(Routing routing) {
            String robot = submission.robot();
            return robot == null ? routing.here(this) : routing.toOwner(Ids.shardOf(robot), this);
        }

        @Override
        public boolean repeatable() {
            return true;
        }
    }

    @Override
    public CompletableFuture<Submitted> run(LocalFleet fleet) {
        fleet.journal().requireHealthy();
        Submission.Key key = submission.key();
        if (key == null) {
            return create(fleet);
        }
        // Of two requests with a new key that come at once, the store takes one. The other then looks again.
        return findEarlier(
                fleet,
                key,
                () -> create(fleet)
                        .exceptionallyCompose(failure -> Futures.cause(failure) instanceof CheckpointSaver.KeyTaken
                                ? findEarlier(fleet, key, () -> CompletableFuture.failedFuture(Refusal.notOwner()))
                                : CompletableFuture.failedFuture(failure)));
    }

    @Override
    public CompletableFuture<Submitted> route(Routing routing) {
        if (repeatable() || submission.options().retryOf() != null) {
            return routing.toOwner(shard().orElseThrow(), this);
        }
        // A key of our own makes it safe to send again, and picks a shard at random for a mission without a robot.
        String key = UUID.randomUUID().toString();
        Submit keyed = new Submit(submission.withKey(new Submission.Key(key, key)));
        Supplier<CompletableFuture<Submitted>> routed =
                () -> keyed.route(routing).thenApply(made -> new Submitted(made.mission(), false));
        return routing.isHere(keyed.shard().orElseThrow())
                ? routing.here(this)
                        .exceptionallyCompose(failure ->
                                Refusal.isMoving(failure) ? routed.get() : CompletableFuture.failedFuture(failure))
                : routed.get();
    }

    @Override
    public boolean repeatable() {
        return submission.key() != null;
    }

    static void checkPool(PoolRule pool, boolean overrideHold, Program program) {
        if (overrideHold) {
            throw Refusal.invalid(
                    "A mission with overrideHold must name its robot, since a held robot gets no work from a pool.");
        }
        Demand.check(pool, program.constants());
    }

    /** A mistyped name would otherwise show only when the robot has come to the lift. */
    static CompletableFuture<Boolean> requireResources(LocalFleet fleet, Program program) {
        Set<String> names = WithResource.literalNames(program);
        return names.isEmpty()
                ? CompletableFuture.completedFuture(true)
                : fleet.wholeFleet().call(new ResourceCall.RequireResources(names));
    }

    /** The shard that must take it, or none if any may. */
    private OptionalInt shard() {
        if (submission.options().pool() != null) {
            return OptionalInt.of(PoolDispatcher.SHARD);
        }
        Submission.Key key = submission.key();
        // Retries of one mission meet in one shard, which can then refuse the second.
        String name = ObjectUtils.firstNonNull(
                submission.robot(), submission.options().retryOf(), key == null ? null : key.key());
        return name == null ? OptionalInt.empty() : OptionalInt.of(Ids.shardOf(name));
    }

    private static CompletableFuture<Submitted> findEarlier(
            LocalFleet fleet, Submission.Key key, Supplier<CompletableFuture<Submitted>> otherwise) {
        return fleet.readArchive(archive -> archive.claim(key.key())).thenCompose(claim -> {
            if (claim.isEmpty()) {
                return otherwise.get();
            }
            String mission = claim.get().mission();
            if (!claim.get().fingerprint().equals(key.fingerprint())) {
                throw Refusal.invalid("This Idempotency-Key was used for a different request, which made the mission "
                        + mission + ".");
            }
            return fleet.wholeFleet()
                    .call(new MissionCall.GetMission(mission))
                    .thenApply(view -> new Submitted(view, true));
        });
    }

    private CompletableFuture<Submitted> create(LocalFleet fleet) {
        Shard shard = fleet.shard(shard());
        return fleet.capabilities(submission.robot(), submission.options().pool())
                .thenComposeAsync(
                        capabilities -> load(fleet, shard, capabilities),
                        fleet.pools().compiler());
    }

    private static Programs.Checked check(LocalFleet fleet, Submission submission, Capabilities capabilities) {
        Programs.Checked checked = fleet.recipes().check(submission.sources(), capabilities);
        MainInputs inputs = checked.require().inputs();
        if (submission.origin() == null) {
            inputs.requireIn(submission.blackboard());
        }
        PoolRule pool = submission.options().pool();
        if (pool != null) {
            checkPool(pool, submission.options().overrideHold(), checked.require());
        }
        return checked;
    }

    private CompletableFuture<Submitted> load(LocalFleet fleet, Shard shard, Capabilities capabilities) {
        Programs.Checked checked = check(fleet, submission, capabilities);
        Recipes.Stored recipe = fleet.recipes().toStore(checked, capabilities);
        Submission checkedValues = submission.withBlackboard(BlackboardWrites.values(submission.blackboard()));
        List<Diagnostic> warnings = checked.diagnostics(submission.blackboard().keySet());
        Work.mostlyDone();
        return requireResources(fleet, checked.require())
                .thenCompose(unused -> {
                    String id = fleet.newMissionId(shard);
                    return fleet.offLoop(shard.ask(() -> shard.missions().create(id, checkedValues, checked, recipe)));
                })
                .thenApply(snapshot -> new Submitted(snapshot.view().with(null, warnings), false));
    }
}
