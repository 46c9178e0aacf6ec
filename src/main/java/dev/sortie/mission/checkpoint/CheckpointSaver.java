package dev.sortie.mission.checkpoint;

import dev.sortie.common.Refusal;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Submission;
import dev.sortie.store.Change;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Writes a mission's checkpoints: one at a time, each with everything that has happened up to then. */
public final class CheckpointSaver implements Checkpoints {
    private static final int MAX_ANNOUNCEMENTS = 16;

    /** The mission that is saved. Called on its loop. */
    public interface Subject {
        /** The last chance for changes that belong in the same checkpoint. */
        void beforeCheckpoint();

        Content takeCheckpoint();

        /** About how large a checkpoint is. */
        long bytes();

        boolean hasRunForLessThan(long millis);

        /** A checkpoint is on disk. {@code isFinal} says that it holds the mission's final state. */
        void committed(boolean isFinal);

        /** A checkpoint was stored without the tree's state, which could not be written. */
        void unstorable(String reason);

        /** The store refused a checkpoint, because another process has acquired the shard. */
        void fenced();
    }

    /**
     * A checkpoint with its record.
     *
     * @param history what was recorded since the checkpoint before, if anything
     * @param beginsSegment whether the checkpoint itself goes into the record too, after that
     */
    public record Content(MissionSnapshot snapshot, HistoryEntry.@Nullable Part history, boolean beginsSegment) {}

    /** What only a mission's first write has: the body of its recipe, and its idempotency key. */
    public record Insertion(String recipe, Submission.@Nullable Key key) {}

    /** The submission's idempotency key turned out to be in use. */
    public static final class KeyTaken extends RuntimeException {
        KeyTaken() {
            super(null, null, false, false);
        }
    }

    record Attachment(Change change, Runnable then) {}

    private record Waiter(long revision, CompletableFuture<@Nullable Void> stored) {}

    private final SaveScheduler scheduler;
    private final Lease lease;
    private final String recipe;
    private final Subject subject;

    /** Null once the mission is in the store. */
    private @Nullable Insertion insertion;

    private List<Attachment> attachments = List.of();
    private List<MissionSummary> announcements = List.of();
    private List<Waiter> waiters = List.of();
    private @Nullable MissionSummary lastSummary;
    private boolean requested;

    /** The final checkpoint has been taken, or the mission has left this process. */
    private boolean closed;

    private long takenRevision;
    private long storedRevision;

    public CheckpointSaver(
            SaveScheduler scheduler, Lease lease, String recipe, @Nullable Insertion insertion, Subject subject) {
        this.scheduler = scheduler;
        this.lease = lease;
        this.recipe = recipe;
        this.insertion = insertion;
        this.subject = subject;
    }

    @Override
    public long request() {
        if (!requested && !closed) {
            requested = true;
            if (!isWriting()) {
                scheduler.saveSoon(this);
            }
        }
        return takenRevision + 1;
    }

    /** Has the next checkpoint store the mission's recipe in place of an earlier one. */
    public void replaceRecipe(String mission, String earlier, String body) {
        attach(new Change.ReplaceRecipe(mission, earlier, recipe, body), () -> {});
    }

    @Override
    public void attach(Change change, Runnable then) {
        attachments = attachments.isEmpty() ? new ArrayList<>(2) : attachments;
        attachments.add(new Attachment(change, then));
        request();
        hurry();
    }

    public String recipe() {
        return recipe;
    }

    /** For a change that may be lost in a crash, as nothing outside the mission has seen it. */
    public void requestEventually(boolean firstTick) {
        scheduler.periodic().add(this, firstTick);
    }

    /** Takes back {@link #requestEventually}. */
    public void unschedule() {
        scheduler.periodic().remove(this);
    }

    @Override
    public void announce(MissionSummary summary) {
        announcements = announcements.isEmpty() ? new ArrayList<>(2) : announcements;
        if (announcements.size() == MAX_ANNOUNCEMENTS) {
            announcements.remove(0);
        }
        announcements.add(summary);
        request();
        hurry();
    }

    @Override
    public boolean isStored(long revision) {
        return storedRevision >= revision;
    }

    @Override
    public boolean isWriting() {
        return storedRevision < takenRevision;
    }

    /** Completes on the loop once everything that was requested is on disk. */
    public CompletableFuture<@Nullable Void> whenStored() {
        long revision = requested ? takenRevision + 1 : takenRevision;
        if (isStored(revision)) {
            return CompletableFuture.completedFuture(null);
        }
        if (insertion == null && !scheduler.journal().isHealthy()) {
            return CompletableFuture.failedFuture(Refusal.notYetStored());
        }
        Waiter waiter = new Waiter(revision, new CompletableFuture<>());
        addWaiter(waiter);
        hurry();
        return waiter.stored();
    }

    /** Takes the checkpoint that was requested, unless the one before is still on its way. */
    public void saveIfRequested() {
        if (requested && !isWriting() && !closed) {
            subject.beforeCheckpoint();
            write();
        }
    }

    /** Writes a last checkpoint if one was requested or the tree has {@code changed}, without waiting for any other. */
    public void saveAndClose(boolean changed) {
        if (requested || changed) {
            write();
        }
        closed = true;
    }

    /** Writes nothing more, and gives the reason to those who wait. */
    public void close(Refusal reason) {
        closed = true;
        failWaiters(reason);
    }

    /**
     * Whether the checkpoint that is being taken changes nothing but the tree's progress, and no client waits for it.
     */
    boolean isRoutine(MissionSummary summary) {
        return storedRevision == takenRevision - 1
                && summary.equals(lastSummary)
                && waiters.isEmpty()
                && announcements.isEmpty()
                && attachments.isEmpty();
    }

    Subject subject() {
        return subject;
    }

    /** The journal has dealt with a checkpoint. */
    void done(long revision, boolean isFinal, MissionStore.Outcome outcome) {
        switch (outcome) {
            case COMMITTED -> committed(revision, isFinal);
            case KEY_TAKEN -> failWaiters(new KeyTaken());
            case FENCED -> {
                subject.fenced();
                failWaiters(Refusal.notOwner());
            }
        }
    }

    /**
     * A checkpoint lacks the tree's state. Unless the mission was ending anyway, what clients wait for is lost with it.
     */
    void storedWithoutTree(String reason, boolean ending) {
        subject.unstorable(reason);
        if (!ending) {
            failWaiters(Refusal.invalid("The mission fails, as its state cannot be stored: " + reason + "."));
        }
    }

    /** A commit failed. The journal repeats it, but no client is kept waiting for that. */
    void delayed() {
        failWaiters(insertion != null ? Refusal.maybeStored() : Refusal.notYetStored());
    }

    /** The store will never take the new mission. */
    void rejected() {
        failWaiters(Refusal.invalid("The store rejects one of the mission's values. The service's log has the cause."));
    }

    private void hurry() {
        if (isWriting()) {
            scheduler.journal().hurry();
        }
    }

    private void write() {
        takenRevision++;
        Content content = subject.takeCheckpoint();
        CheckpointWrite write = new CheckpointWrite(
                this,
                scheduler.loop(),
                lease,
                recipe,
                takenRevision,
                content,
                announcements,
                takenRevision == 1 ? insertion : null,
                attachments);
        lastSummary = content.snapshot().summary();
        attachments = List.of();
        requested = false;
        closed = content.snapshot().summary().state().isFinal();
        announcements = List.of();
        unschedule();
        scheduler.journal().submit(write);
    }

    private void committed(long revision, boolean isFinal) {
        insertion = null;
        storedRevision = revision;
        if (requested) {
            scheduler.saveSoon(this);
        }
        subject.committed(isFinal);
        for (Waiter waiter : takeWaiters()) {
            if (isStored(waiter.revision())) {
                waiter.stored().complete(null);
            } else {
                addWaiter(waiter);
            }
        }
    }

    private void addWaiter(Waiter waiter) {
        waiters = waiters.isEmpty() ? new ArrayList<>(1) : waiters;
        waiters.add(waiter);
    }

    private void failWaiters(RuntimeException reason) {
        takeWaiters().forEach(waiter -> waiter.stored().completeExceptionally(reason));
    }

    private List<Waiter> takeWaiters() {
        List<Waiter> all = waiters;
        waiters = List.of();
        return all;
    }
}
