package dev.sortie.history;

import dev.sortie.archive.Archive;
import dev.sortie.archive.Recipes;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.model.MissionSummary;
import dev.sortie.store.MissionRow;
import dev.sortie.store.MissionStore;
import dev.sortie.tree.InvalidTreeException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** A mission's record up to its last stored checkpoint. It reads from the store as it goes, so it blocks. */
final class MissionRecord {
    private static final int PARTS_A_READ = 8;
    private static final int BYTES_A_READ = 256 << 10;

    final MissionSummary summary;
    final Checkpoint checkpoint;

    /** The hash of the recipe. */
    final String recipe;

    /** The tree that it has now, or ended with. */
    final Program program;

    /** The tree that its record begins with. */
    final Program firstProgram;

    private final MissionStore store;
    private final Recipes recipes;
    private final Queue<String> parts = new ArrayDeque<>();
    private Iterator<HistoryEntry> entries = Collections.emptyIterator();
    private final long checkpointBytes;
    private long textBytes;
    private long partBytes;
    private int partsRead;

    MissionRecord(String mission, Archive archive, MissionStore store, Recipes recipes) {
        MissionRow row = archive.row(mission);
        recipe = row.recipe();
        this.store = store;
        this.recipes = recipes;
        summary = Json.read(row.summary(), MissionSummary.class);
        try {
            program = recipes.program(recipe);
            checkpoint = Work.briefly(() -> Checkpoint.read(row.checkpoint()));
        } catch (IllegalArgumentException | InvalidTreeException e) {
            throw unreadable(e.getMessage());
        }
        firstProgram = program(checkpoint.progress().history().firstRecipe(), program);
        checkpointBytes = HeapSize.of(checkpoint);
        Work.count(checkpointBytes);
    }

    /** At least what this keeps on the heap, without its program. */
    long bytes() {
        return checkpointBytes + partBytes + HeapSize.of(parts);
    }

    /** The tree of a recipe that the record names, or {@code otherwise} if it names none. */
    Program program(@Nullable String hash, Program otherwise) {
        try {
            return hash == null ? otherwise : recipes.program(hash);
        } catch (IllegalArgumentException | InvalidTreeException e) {
            throw unreadable(e.getMessage());
        }
    }

    static Refusal unreadable(@Nullable String reason) {
        return Refusal.conflict("The mission's record cannot be used: " + reason);
    }

    /** The next entry, or null after the last. If this throws {@link NoRoom}, it can be called again. */
    @Nullable
    HistoryEntry next() {
        while (!entries.hasNext()) {
            if (parts.isEmpty() && !readParts()) {
                return null;
            }
            long before = Work.counted();
            entries = parse(parts.element()).entries().iterator();
            long bytes = Work.counted() - before;
            parts.remove();
            Work.count(-partBytes);
            partBytes = bytes;
        }
        return entries.next();
    }

    private boolean readParts() {
        int wanted = Math.min(PARTS_A_READ, checkpoint.historyParts() - partsRead);
        if (wanted == 0) {
            return false;
        }
        List<Long> lengths = store.historyLengths(summary.id(), partsRead, wanted);
        long length = lengths.stream().mapToLong(Long::longValue).sum();
        if (length > BYTES_A_READ) {
            wanted = 1;
            length = lengths.get(0);
        }
        long bytes = Json.bytesToLoad(length);
        Work.count(bytes - textBytes);
        textBytes = bytes;
        parts.addAll(store.history(summary.id(), partsRead, wanted));
        if (parts.size() < wanted) {
            throw unreadable("a part of it is no longer in the store.");
        }
        partsRead += wanted;
        return true;
    }

    private static HistoryEntry.Part parse(String part) {
        try {
            return Json.read(part, HistoryEntry.Part.class);
        } catch (JacksonException e) {
            throw unreadable("a part of it is damaged: " + e.getOriginalMessage());
        }
    }
}
