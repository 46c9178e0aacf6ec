package dev.sortie.mission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.store.Change;
import dev.sortie.store.RecordStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The records of a {@link MemoryStore}. */
final class MemoryRecords implements RecordStore {
    private static final class Kept {
        /** By their last part. */
        final NavigableMap<Integer, Block> blocks = new TreeMap<>();

        final NavigableMap<Integer, Segment> segments = new TreeMap<>();
        final Set<Integer> compacted = new HashSet<>();
        boolean lostStart;

        Kept copy() {
            Kept copy = new Kept();
            copy.blocks.putAll(blocks);
            copy.segments.putAll(segments);
            copy.compacted.addAll(compacted);
            copy.lostStart = lostStart;
            return copy;
        }
    }

    private final Map<String, Kept> records = new TreeMap<>();

    void append(Change.AppendHistory part) {
        Kept kept = of(part.mission());
        if (kept.segments.higherKey(part.number()) == null) {
            kept.blocks.putIfAbsent(part.number(), new Block(part.number(), part.number(), part.packed(), false));
        }
    }

    void begin(Segment segment) {
        of(segment.mission()).segments.put(segment.part(), segment);
    }

    void clear() {
        records.clear();
    }

    /** Running the result restores the records to this moment. */
    Runnable backUp() {
        Map<String, Kept> saved = new HashMap<>();
        records.forEach((mission, kept) -> saved.put(mission, kept.copy()));
        return () -> {
            records.clear();
            saved.forEach((mission, kept) -> records.put(mission, kept.copy()));
        };
    }

    @Override
    public List<Block> blocks(String mission, int from, int limit) {
        return of(mission).blocks.tailMap(from).values().stream().limit(limit).toList();
    }

    @Override
    public List<Extent> extents(String mission, int from, int limit) {
        return blocks(mission, from, limit).stream()
                .map(block -> new Extent(block.first(), block.last(), block.bytes().length))
                .toList();
    }

    @Override
    public Segment firstKept(String mission) {
        return of(mission).lostStart ? fromPart(mission, 0) : null;
    }

    @Override
    public Segment beforePart(String mission, int part) {
        return last(mission, segment -> segment.part() < part);
    }

    @Override
    public Segment beforeTick(String mission, long tick) {
        return last(mission, segment -> segment.tick() < tick);
    }

    @Override
    public Segment beforeTime(String mission, long at) {
        return last(mission, segment -> segment.at() < at);
    }

    @Override
    public Segment fromPart(String mission, int part) {
        return of(mission).segments.tailMap(part).values().stream().findFirst().orElse(null);
    }

    @Override
    public long bytes(String mission) {
        return of(mission).blocks.values().stream()
                .mapToLong(block -> block.bytes().length)
                .sum();
    }

    @Override
    public long totalBytes() {
        return records.keySet().stream().mapToLong(this::bytes).sum();
    }

    @Override
    public List<Segment> uncompacted(int limit) {
        return records.values().stream()
                .flatMap(kept -> kept.segments.values().stream().filter(each -> !kept.compacted.contains(each.part())))
                .limit(limit)
                .toList();
    }

    @Override
    public void merge(String mission, Block merged, int count) {
        Map<Integer, Block> replaced = of(mission).blocks.subMap(merged.first(), merged.last() + 1);
        assertThat(replaced).hasSize(count);
        replaced.clear();
        replaced.put(merged.last(), merged);
    }

    @Override
    public void compacted(Segment next) {
        of(next.mission()).compacted.add(next.part());
    }

    @Override
    public boolean removeOldest(String mission) {
        Kept kept = of(mission);
        Integer next = kept.segments.higherKey(kept.lostStart ? kept.segments.firstKey() : 0);
        if (next != null) {
            kept.blocks.subMap(1, next).clear();
            kept.segments.headMap(next).clear();
            kept.lostStart = true;
        }
        return next != null;
    }

    @Override
    public boolean removeOldestOfAll(long excess, long endedBefore) {
        throw new UnsupportedOperationException("The cap on all records is tested on the real stores");
    }

    private Kept of(String mission) {
        return records.computeIfAbsent(mission, unused -> new Kept());
    }

    private Segment last(String mission, Predicate<Segment> test) {
        return of(mission).segments.descendingMap().values().stream()
                .filter(test)
                .findFirst()
                .orElse(null);
    }
}
