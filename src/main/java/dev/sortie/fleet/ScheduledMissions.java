package dev.sortie.fleet;

import dev.sortie.common.Futures;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.executor.Pools;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Reservation;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Submission;
import dev.sortie.schedule.ScheduleDefinition;
import dev.sortie.schedule.ScheduleLauncher;
import dev.sortie.script.ScriptException;
import dev.sortie.store.MissionStore;
import dev.sortie.tree.InvalidTreeException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Submits schedules' missions as a client would. A mission is read from the store each time, as it may be large. */
public final class ScheduledMissions implements ScheduleLauncher {
    /** The text, its values, and the copies of a submission on its way. */
    private static final int COPIES_OF_A_MISSION = 3;

    /** Turns a schedule's stored mission into a submission. It may block, and throws what a submission is refused with. */
    public interface MissionReader {
        Submission read(ScheduleDefinition schedule, String mission);
    }

    private final Fleet fleet;
    private final MissionStore store;
    private final Pools pools;
    private final MemoryBudget budget;
    private final MissionReader reader;

    public ScheduledMissions(Fleet fleet, MissionStore store, Pools pools, MemoryBudget budget, MissionReader reader) {
        this.fleet = fleet;
        this.store = store;
        this.pools = pools;
        this.budget = budget;
        this.reader = reader;
    }

    @Override
    public CompletableFuture<Boolean> hasEnded(String mission) {
        return CompletableFuture.supplyAsync(
                () -> {
                    String summary = store.summary(mission);
                    return summary == null
                            || Json.read(summary, MissionSummary.class).state().isFinal();
                },
                pools.reader());
    }

    @Override
    public CompletableFuture<String> submit(ScheduleDefinition schedule, Instant time) {
        Reservation memory = budget.reserve(MemoryBudget.Use.REQUESTS);
        return CompletableFuture.supplyAsync(
                        () -> {
                            memory.add(COPIES_OF_A_MISSION * HeapSize.text(schedule.missionLength()));
                            String mission = store.schedules().mission(schedule.name());
                            if (mission == null) {
                                throw ScheduleDefinition.noSchedule(schedule.name());
                            }
                            return mission;
                        },
                        pools.reader())
                .thenApplyAsync(
                        mission -> {
                            Submission submission = reader.read(schedule, mission);
                            memory.hold(submission);
                            return submission.withKey(Submission.Key.ofSchedule(schedule.name(), time));
                        },
                        pools.compiler())
                .thenCompose(submission -> fleet.call(new Submit(submission)))
                .thenApply(made -> made.mission().summary().id())
                .whenComplete((id, failure) -> memory.close())
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(asRefusal(failure)));
    }

    /** The owner is asked too, because a mission whose first commit was in doubt is withdrawn again. */
    @Override
    public CompletableFuture<Optional<String>> find(Submission.Key key) {
        return CompletableFuture.supplyAsync(() -> Optional.ofNullable(store.claim(key.key())), pools.reader())
                .thenCompose(claim -> {
                    if (claim.isEmpty()) {
                        throw Refusal.notOwner();
                    }
                    String mission = claim.get().mission();
                    return claim.get().fingerprint().equals(key.fingerprint())
                            ? fleet.call(new MissionCall.GetMission(mission)).thenApply(view -> Optional.of(mission))
                            : CompletableFuture.completedFuture(Optional.empty());
                });
    }

    private static Throwable asRefusal(Throwable thrown) {
        Throwable failure = Futures.cause(thrown);
        if (failure instanceof NoRoom noRoom) {
            return Refusal.of(noRoom);
        }
        boolean invalid = failure instanceof InvalidTreeException || failure instanceof ScriptException;
        return invalid ? Refusal.invalid(String.valueOf(failure.getMessage())) : failure;
    }
}
