package dev.sortie.history;

import dev.sortie.mission.checkpoint.BlockReader;
import dev.sortie.mission.checkpoint.BlockWriter;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.store.RecordStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compacts complete segments, and keeps records within their caps. A commit adds a second or so to a record, and such
 * parts take a third less once they are packed together. Any number of processes may do this at once. It blocks.
 */
public final class RecordUpkeep {
    private static final Logger LOG = LoggerFactory.getLogger(RecordUpkeep.class);
    private static final int SEGMENTS_A_ROUND = 32;

    // What is merged into one block at most. A reader holds a whole block, and all of its JSON as objects.
    private static final int MAX_BLOCKS = 1000;
    private static final int MAX_BYTES = 512 << 10;

    /** A mission keeps the end of its record for at least this long after it has ended. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    /** The most bytes that one record, and all of them together, may take in the store. */
    public record Caps(long each, long total) {}

    private final RecordStore store;
    private final Caps caps;
    private volatile long totalBytes;

    public RecordUpkeep(RecordStore store, Caps caps) {
        this.store = store;
        this.caps = caps;
    }

    /** What all records took after the last round. */
    public long totalBytes() {
        return totalBytes;
    }

    /** Does a round of the work. Returns whether more is waiting. */
    public boolean run(long wallMillis) {
        List<RecordStore.Segment> waiting = new ArrayList<>(store.uncompacted(SEGMENTS_A_ROUND));
        // So that replicas seldom work on the same one.
        Collections.shuffle(waiting);
        try {
            for (RecordStore.Segment next : waiting) {
                compactBefore(next);
                store.compacted(next);
            }
        } finally {
            // Compacting fails on a full disk, which is when removing is needed most.
            waiting.stream().map(RecordStore.Segment::mission).distinct().forEach(this::trim);
            trimAll(wallMillis);
        }
        return waiting.size() == SEGMENTS_A_ROUND;
    }

    private void trimAll(long wallMillis) {
        long total = store.totalBytes();
        while (total > caps.total() && store.removeOldestOfAll(total - caps.total(), wallMillis - GRACE.toMillis())) {
            total = store.totalBytes();
        }
        totalBytes = total;
    }

    private void trim(String mission) {
        boolean removed = true;
        while (removed && store.bytes(mission) > caps.each()) {
            removed = store.removeOldest(mission);
        }
    }

    private void compactBefore(RecordStore.Segment next) {
        RecordStore.Segment segment = store.beforePart(next.mission(), next.part());
        try {
            for (int from = segment == null ? 1 : segment.part(); from < next.part(); ) {
                from = merge(next.mission(), from, next.part());
            }
        } catch (IllegalArgumentException e) {
            LOG.warn("The record of mission {} is left as it is, because {}", next.mission(), e.getMessage());
        }
    }

    /** Merges the blocks from a part on, as many as fit into one. Returns the part after them. */
    private int merge(String mission, int from, int end) {
        List<RecordStore.Extent> extents = store.extents(mission, from, Math.min(MAX_BLOCKS, end - from));
        int count = 0;
        for (long bytes = 0; count < extents.size() && extents.get(count).last() < end; count++) {
            bytes += extents.get(count).length();
            if (bytes > MAX_BYTES) {
                break;
            }
        }
        if (count < 2) {
            return extents.isEmpty() ? end : extents.get(0).last() + 1;
        }
        List<RecordStore.Block> blocks = fitting(store.blocks(mission, from, count), end);
        if (blocks.size() > 1) {
            store.merge(mission, pack(blocks), blocks.size());
        }
        return blocks.isEmpty()
                ? extents.get(0).last() + 1
                : blocks.get(blocks.size() - 1).last() + 1;
    }

    /** The first of the blocks, as far as they follow each other and their JSON is not too much. */
    private static List<RecordStore.Block> fitting(List<RecordStore.Block> blocks, int end) {
        int count = 0;
        for (long text = 0; count < blocks.size(); count++) {
            RecordStore.Block block = blocks.get(count);
            text += BlockReader.textLength(block);
            if (text > MAX_BYTES
                    || block.last() >= end
                    || (count > 0 && block.first() != blocks.get(count - 1).last() + 1)) {
                break;
            }
        }
        return blocks.subList(0, count);
    }

    private static RecordStore.Block pack(List<RecordStore.Block> blocks) {
        BlockWriter writer = new BlockWriter();
        int first = blocks.get(0).first();
        int part = first;
        for (RecordStore.Block block : blocks) {
            BlockReader reader = new BlockReader(block);
            HistoryEntry entry;
            do {
                entry = reader.next();
                for (; part < reader.part(); part++) {
                    writer.endPart();
                }
                if (entry != null) {
                    writer.add(entry);
                }
            } while (entry != null);
        }
        return new RecordStore.Block(first, part - 1, writer.finish(), false);
    }
}
