package dev.sortie.mission;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.store.MissionStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sees to a mission's checkpoints: one write at a time, each with everything that has happened up to then. */
final class Saver {
    /** The submission's idempotency key turned out to be in use. */
    static final class KeyTaken extends RuntimeException {
        KeyTaken() {
            super(null, null, false, false);
        }
    }

    private static final int MAX_ANNOUNCEMENTS = 16;

    private record Waiter(long revision, CompletableFuture<@Nullable Void> stored) {}

    private final Mission mission;
    private MissionWrite.@Nullable Birth birth;
    private List<MissionSummary> announcements = List.of();
    private @Nullable List<Waiter> waiters;
    private boolean wanted;
    private boolean finalTaken;
    private long taken;
    private long committed;

    /** {@code birth} is null for a mission that is in the store already. */
    Saver(Mission mission, MissionWrite.@Nullable Birth birth) {
        this.mission = mission;
        this.birth = birth;
    }

    boolean isWriting() {
        return committed < taken;
    }

    boolean isWanted() {
        return wanted;
    }

    boolean holds(long revision) {
        return committed >= revision;
    }

    /** Has a checkpoint taken once the loop's present task is done. Returns its revision. */
    long request() {
        if (!wanted && !finalTaken) {
            wanted = true;
            if (!isWriting()) {
                mission.worker().saveSoon(mission);
            }
        }
        return taken + 1;
    }

    /** Has the next checkpoint tell the fleet's event stream of a change. */
    void announce(MissionSummary summary) {
        announcements = announcements.isEmpty() ? new ArrayList<>(2) : announcements;
        if (announcements.size() == MAX_ANNOUNCEMENTS) {
            announcements.remove(0);
        }
        announcements.add(summary);
        request();
    }

    /** Completes on the loop once everything that was requested is on disk. */
    CompletableFuture<@Nullable Void> stored() {
        long revision = wanted ? taken + 1 : taken;
        if (holds(revision)) {
            return CompletableFuture.completedFuture(null);
        }
        if (birth == null && !mission.services().journal().isHealthy()) {
            return CompletableFuture.failedFuture(Refusal.notYetStored());
        }
        Waiter waiter = new Waiter(revision, new CompletableFuture<>());
        waiters = waiters != null ? waiters : new ArrayList<>(1);
        waiters.add(waiter);
        return waiter.stored();
    }

    void write() {
        MissionWrite write = new MissionWrite(mission, ++taken, announcements, taken == 1 ? birth : null);
        wanted = false;
        finalTaken = mission.isFinishing();
        announcements = List.of();
        mission.run.saved();
        mission.services().journal().submit(write);
    }

    void done(long revision, MissionSummary written, MissionStore.Outcome outcome) {
        if (outcome == MissionStore.Outcome.KEY_TAKEN) {
            fail(new KeyTaken());
            return;
        }
        if (outcome == MissionStore.Outcome.FENCED) {
            mission.shard.lose();
            fail(Refusal.notOwner());
            return;
        }
        birth = null;
        committed = revision;
        if (wanted) {
            mission.worker().saveSoon(mission);
        }
        mission.committed(written);
        for (Waiter waiter : takeWaiters()) {
            if (holds(waiter.revision())) {
                waiter.stored().complete(null);
            } else {
                waiters = waiters != null ? waiters : new ArrayList<>(1);
                waiters.add(waiter);
            }
        }
    }

    void delayed() {
        fail(birth != null ? Refusal.storeDown() : Refusal.notYetStored());
    }

    void fail(RuntimeException reason) {
        takeWaiters().forEach(waiter -> waiter.stored().completeExceptionally(reason));
    }

    private List<Waiter> takeWaiters() {
        List<Waiter> all = requireNonNullElse(waiters, List.of());
        waiters = null;
        return all;
    }
}
