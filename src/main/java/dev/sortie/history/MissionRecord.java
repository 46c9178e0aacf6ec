package dev.sortie.history;

import dev.sortie.archive.Recipes;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.model.MissionSummary;
import dev.sortie.store.MissionRow;
import dev.sortie.store.MissionStore;
import dev.sortie.tree.InvalidTreeException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** A mission's record up to its last stored checkpoint. It reads from the store as it goes, so it blocks. */
final class MissionRecord {
    private static final int PARTS_A_READ = 8;

    final MissionSummary summary;
    final Checkpoint checkpoint;
    final Recipes.Body recipe;
    final Program program;
    private final MissionStore store;
    private final Queue<String> parts = new ArrayDeque<>();
    private Iterator<HistoryEntry> entries = Collections.emptyIterator();
    private int partsRead;

    MissionRecord(MissionRow row, MissionStore store, Recipes recipes) {
        this.store = store;
        summary = Json.read(row.summary(), MissionSummary.class);
        try {
            checkpoint = Checkpoint.read(row.checkpoint());
            recipe = recipes.body(row.recipe());
            program = recipes.check(recipe, recipe.sources()).require();
        } catch (IllegalArgumentException | InvalidTreeException e) {
            throw unreadable(e.getMessage());
        }
    }

    static Refusal unreadable(@Nullable String reason) {
        return Refusal.conflict("The mission's record cannot be used: " + reason);
    }

    /** The next entry, or null after the last. */
    @Nullable
    HistoryEntry next() {
        while (!entries.hasNext()) {
            if (parts.isEmpty() && !readParts()) {
                return null;
            }
            entries = parse(parts.remove()).entries().iterator();
        }
        return entries.next();
    }

    private boolean readParts() {
        int wanted = Math.min(PARTS_A_READ, checkpoint.historyParts() - partsRead);
        if (wanted == 0) {
            return false;
        }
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
