package dev.sortie.history;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.BlockReader;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.store.RecordStore;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Reads a record's entries from the store as they are needed, so it blocks. Where the record breaks off or a part has
 * been removed, it gives a {@link HistoryEntry.Truncated} and goes on at the next segment.
 */
final class RecordReader {
    static final String REMOVED = "it was removed to keep the records within their caps";

    private static final int BLOCKS_A_READ = 32;
    private static final int BYTES_A_READ = 256 << 10;

    private final RecordStore store;
    private final String mission;
    private final int end;
    private final Queue<RecordStore.Block> blocks = new ArrayDeque<>();
    private @Nullable BlockReader open;
    private long fetchedBytes;
    private long openBytes;

    /** The first part that has not been read to its end. */
    private int part;

    /** Reads the parts from {@code first} up to {@code end}, without that one. */
    RecordReader(RecordStore store, String mission, int first, int end) {
        this.store = store;
        this.mission = mission;
        this.end = end;
        part = first;
    }

    /** At least what this keeps on the heap. */
    long bytes() {
        return fetchedBytes + openBytes;
    }

    /** After a {@link HistoryEntry.Truncated}, whether there is a later segment. */
    boolean goesOn() {
        return part < end;
    }

    /** The next entry, or null after the last. If this throws {@link NoRoom}, it can be called again. */
    @Nullable
    HistoryEntry next() {
        while (part < end) {
            if (open == null && !openNext()) {
                skipToSegment();
                return new HistoryEntry.Truncated(0, REMOVED);
            }
            BlockReader reader = requireNonNull(open);
            HistoryEntry entry = reader.next();
            // Blocks may be merged while they are read. The merged one then begins with parts that have been read.
            boolean isNew = reader.part() >= part;
            part = Math.max(part, reader.part());
            if (entry == null) {
                open = null;
            } else if (isNew && part < end) {
                if (entry instanceof HistoryEntry.Truncated) {
                    skipToSegment();
                }
                return entry;
            }
        }
        return null;
    }

    private void skipToSegment() {
        RecordStore.Segment next = store.fromPart(mission, part + 1);
        part = next == null ? end : next.part();
        open = null;
        blocks.clear();
    }

    /** Returns false if the next part is not in the store. */
    private boolean openNext() {
        if (blocks.isEmpty()) {
            fetch();
        }
        RecordStore.Block block = blocks.peek();
        if (block == null || block.first() > part) {
            return false;
        }
        Work.count(-openBytes);
        openBytes = 0;
        long before = Work.counted();
        try {
            open = new BlockReader(block);
        } catch (IllegalArgumentException e) {
            throw MissionRecord.unreadable(e.getMessage());
        }
        openBytes = Work.counted() - before;
        blocks.remove();
        return true;
    }

    private void fetch() {
        int count = 0;
        long length = 0;
        for (RecordStore.Extent extent : store.extents(mission, part, Math.min(BLOCKS_A_READ, end - part))) {
            if (count > 0 && length + extent.length() > BYTES_A_READ) {
                break;
            }
            count++;
            length += extent.length();
        }
        long bytes = Json.bytesToLoad(length);
        Work.count(bytes - fetchedBytes);
        fetchedBytes = bytes;
        blocks.addAll(store.blocks(mission, part, count));
    }
}
