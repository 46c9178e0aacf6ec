package dev.sortie.mission.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.engine.Failure;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.executor.Loop;
import dev.sortie.memory.NoRoom;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Submission;
import dev.sortie.store.Change;
import dev.sortie.store.Journal;
import dev.sortie.store.KeyClaim;
import dev.sortie.store.Lease;
import dev.sortie.store.MissionRow;
import dev.sortie.store.MissionStore;
import dev.sortie.store.RecordStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One checkpoint on its way to the store, with the history and the announcements that lead up to it. It is made on the
 * mission's loop and turned into JSON on the journal's thread.
 */
final class CheckpointWrite implements Journal.Write {
    /** A state that is longer as JSON would exhaust the heap on its way. Its mission fails instead. */
    private static final long MAX_LENGTH = Runtime.getRuntime().maxMemory() / 8;

    private static final long BEGINNING_MILLIS = 100;
    private static final String REJECTED = "the store rejects one of its values";

    private final CheckpointSaver saver;
    private final Loop loop;
    private final Lease lease;
    private final String recipe;
    private final long revision;
    private final MissionSnapshot snapshot;
    private final HistoryEntry.@Nullable Part history;
    private final boolean beginsSegment;
    private final List<MissionSummary> announcements;
    private final CheckpointSaver.@Nullable Insertion insertion;
    private final List<CheckpointSaver.Attachment> attachments;
    private final long bytes;
    private final boolean isRoutine;

    /** Such a write is not batched, since its robot has already waited for the mission's first commits. */
    private final boolean hasJustBegun;

    /** The submitter was refused, so whatever may have reached the disk is to be deleted. */
    private boolean withdrawn;

    /** The store has rejected this checkpoint, so it is written without the values that came from users or robots. */
    private boolean withoutValues;

    private @Nullable String treeError;

    CheckpointWrite(
            CheckpointSaver saver,
            Loop loop,
            Lease lease,
            String recipe,
            long revision,
            CheckpointSaver.Content content,
            List<MissionSummary> announcements,
            CheckpointSaver.@Nullable Insertion insertion,
            List<CheckpointSaver.Attachment> attachments) {
        this.attachments = attachments;
        this.saver = saver;
        this.loop = loop;
        this.lease = lease;
        this.recipe = recipe;
        this.revision = revision;
        this.announcements = announcements;
        this.insertion = insertion;
        snapshot = content.snapshot();
        history = content.history();
        beginsSegment = content.beginsSegment();
        bytes = saver.subject().bytes();
        isRoutine = saver.isRoutine(snapshot.summary());
        hasJustBegun = saver.subject().hasRunForLessThan(BEGINNING_MILLIS);
    }

    @Override
    public Lease lease() {
        return lease;
    }

    @Override
    public boolean mayWait() {
        return isRoutine && !hasJustBegun;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public List<Change> changes() {
        MissionSummary summary = snapshot.summary();
        if (withdrawn) {
            return List.of(new Change.DeleteMission(summary.id()));
        }
        if (withoutValues) {
            return changesWithoutValues();
        }
        List<Change> changes = new ArrayList<>();
        if (isRoutine) {
            changes.add(new Change.UpdateCheckpoint(summary.id(), checkpoint()));
            addRecord(changes);
            return changes;
        }
        MissionRow row = MissionRows.row(summary, lease.shard(), recipe, checkpoint());
        if (insertion == null) {
            changes.add(new Change.UpdateMission(row));
            attachments.forEach(attachment -> changes.add(attachment.change()));
        } else {
            Submission.Key key = insertion.key();
            changes.add(new Change.CreateMission(
                    row,
                    insertion.recipe(),
                    key == null ? null : new KeyClaim(key.key(), key.fingerprint(), row.id())));
        }
        addRecord(changes);
        announcements.forEach(changed -> changes.add(
                MissionRows.announcement(changed, changed.equals(summary) ? row.summary() : Json.write(changed))));
        return changes;
    }

    @Override
    public void done(MissionStore.Outcome outcome) {
        if (withdrawn) {
            return;
        }
        String error = withoutValues ? REJECTED : treeError;
        loop.execute(() -> {
            if (error != null) {
                saver.storedWithoutTree(error, snapshot.progress().ending() != null);
            }
            saver.done(revision, snapshot.summary().state().isFinal(), outcome);
            if (outcome == MissionStore.Outcome.COMMITTED) {
                attachments.forEach(attachment -> attachment.then().run());
            }
        });
    }

    @Override
    public boolean simplify() {
        if (withdrawn || withoutValues) {
            return false;
        }
        if (insertion == null) {
            withoutValues = true;
        } else {
            withdrawn = true;
            loop.execute(saver::rejected);
        }
        return true;
    }

    @Override
    public void delayed() {
        // The values were not the trouble, so they are tried again.
        withoutValues = false;
        if (!withdrawn) {
            withdrawn = insertion != null;
            loop.execute(saver::delayed);
        }
    }

    private void addRecord(List<Change> changes) {
        if (history != null) {
            changes.add(part(historyPart(), history.entries()));
        }
        if (beginsSegment) {
            changes.addAll(treeError == null ? segment() : List.of(breakOff(lastPart(), "its state was not stored")));
        }
    }

    private List<Change> changesWithoutValues() {
        MissionSummary summary = snapshot.summary();
        Failure error = summary.error();
        if (error != null) {
            summary = summary.ended(
                    summary.state(),
                    Failure.of(
                            error.kind(),
                            "The mission failed. Its error and blackboard are left out, because " + REJECTED
                                    + ". The service's log has the cause."),
                    requireNonNull(summary.endedAt()),
                    requireNonNull(summary.finalEventId()));
        }
        MissionRow row = MissionRows.row(summary, lease.shard(), recipe, checkpointWithoutValues());
        List<Change> changes = new ArrayList<>(
                List.of(new Change.UpdateMission(row), MissionRows.announcement(summary, row.summary())));
        attachments.stream()
                .map(CheckpointSaver.Attachment::change)
                .filter(change -> !(change instanceof Change.ReplaceRecipe))
                .forEach(changes::add);
        if (history != null) {
            changes.add(breakOff(historyPart(), REJECTED));
        }
        if (beginsSegment) {
            changes.add(breakOff(lastPart(), REJECTED));
        }
        return changes;
    }

    private List<Change> segment() {
        Checkpoint.Progress progress = snapshot.progress();
        HistoryEntry head = new HistoryEntry.Head(
                progress.savedAt(),
                progress.time().millis(),
                progress.ticks(),
                progress.history().lastTick(),
                recipe,
                TreeCheckpoint.of(snapshot.tree()));
        return List.of(
                part(lastPart(), List.of(head)),
                new Change.BeginSegment(new RecordStore.Segment(
                        snapshot.summary().id(), lastPart(), progress.ticks(), progress.savedAt())));
    }

    private Change breakOff(int number, String reason) {
        return part(
                number, List.of(new HistoryEntry.Truncated(snapshot.progress().savedAt(), reason)));
    }

    private Change part(int number, List<HistoryEntry> entries) {
        return new Change.AppendHistory(snapshot.summary().id(), number, BlockWriter.pack(entries));
    }

    /** The head of a new segment comes after the history, in a part of its own. */
    private int historyPart() {
        return lastPart() - (beginsSegment ? 1 : 0);
    }

    private int lastPart() {
        return snapshot.progress().history().parts() - 1;
    }

    private String checkpoint() {
        try {
            return Json.write(
                    new Checkpoint(Checkpoint.FORMAT, snapshot.progress(), TreeCheckpoint.of(snapshot.tree())),
                    MAX_LENGTH);
        } catch (RuntimeException e) {
            // A plug-in's node can cause this, and must not hold up the other missions' writes.
            treeError = String.valueOf(e.getMessage());
            return withoutTree();
        }
    }

    private String withoutTree() {
        try {
            return Json.write(new Checkpoint(Checkpoint.FORMAT, snapshot.progress(), null), MAX_LENGTH);
        } catch (NoRoom e) {
            // The inputs of its actions are too long by themselves.
            return checkpointWithoutValues();
        }
    }

    private String checkpointWithoutValues() {
        return Json.write(new Checkpoint(Checkpoint.FORMAT, snapshot.progress().withoutValues(), null));
    }
}
