package dev.sortie.history;

import dev.sortie.archive.Archive;
import dev.sortie.archive.Recipes;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.MissionSummary;
import dev.sortie.store.MissionRow;
import dev.sortie.store.MissionStore;
import dev.sortie.store.RecordStore;
import dev.sortie.tree.InvalidTreeException;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A mission's record up to its last stored checkpoint. Every method blocks. */
final class MissionRecord {
    final MissionSummary summary;
    final Checkpoint checkpoint;

    /** The hash of the recipe. */
    final String recipe;

    /** The tree that it has now, or ended with. */
    final Program program;

    /** The tree that its record begins with. */
    final Program firstProgram;

    private final RecordStore store;
    private final Recipes recipes;
    private final long checkpointBytes;

    MissionRecord(String mission, Archive archive, MissionStore store, Recipes recipes) {
        MissionRow row = archive.row(mission);
        recipe = row.recipe();
        this.store = store.records();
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
        return checkpointBytes;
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

    /** Reads from a segment on, or with null from the start. */
    RecordReader read(RecordStore.@Nullable Segment segment) {
        return new RecordReader(store, summary.id(), segment == null ? 0 : segment.part(), checkpoint.historyParts());
    }

    boolean endsBefore(RecordPoint point) {
        Checkpoint.Progress end = checkpoint.progress();
        return point.tick() > Math.max(1, end.ticks()) || point.at() > end.savedAt();
    }

    /** The segment that it begins with, if it has lost its start. */
    RecordStore.@Nullable Segment firstKept() {
        return withinCheckpoint(store.firstKept(summary.id()));
    }

    /** The last segment that is kept and begins before a point. Null stands for the first. */
    RecordStore.@Nullable Segment segmentBefore(RecordPoint point) {
        // What follows the tick before the wanted one, such as its commands, belongs to the point.
        RecordStore.Segment found = Stream.of(
                        point.tick() > 1 ? store.beforeTick(summary.id(), point.tick() - 1) : null,
                        point.at() > 0 ? store.beforeTime(summary.id(), point.at()) : null)
                .filter(Objects::nonNull)
                .max(Comparator.comparingInt(RecordStore.Segment::part))
                .orElse(null);
        if (found != null || point.isStart()) {
            return withinCheckpoint(found);
        }
        RecordStore.Segment first = firstKept();
        return first != null && (first.tick() < point.tick() || first.at() <= point.at()) ? first : null;
    }

    RecordStore.@Nullable Segment segmentBefore(int part) {
        return store.beforePart(summary.id(), part);
    }

    /** A running mission may have begun a segment since its checkpoint was read. */
    private RecordStore.@Nullable Segment withinCheckpoint(RecordStore.@Nullable Segment segment) {
        return segment == null || segment.part() < checkpoint.historyParts()
                ? segment
                : segmentBefore(checkpoint.historyParts());
    }
}
