package dev.sortie.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The missions' records. A record is a series of numbered parts, which commits append, in segments. Every segment but
 * the last is complete, so any process may compact or remove it. Part 0 holds what the mission was submitted with, and
 * stays for as long as anything of the record does. Every method blocks.
 */
public interface RecordStore {
    /** A stored row, with the parts from {@code first} to {@code last}. {@code isJson} marks a part of 0.1.0. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Block(int first, int last, byte[] bytes, boolean isJson) {}

    /** Where a block lies and how many bytes it has. */
    record Extent(int first, int last, long length) {}

    /** A segment other than a record's first: the part that begins it, and the ticks and the wall clock there. */
    record Segment(String mission, int part, long tick, long at) {}

    /** Up to {@code limit} blocks in order, from the one that holds the part {@code from} or else comes after it. */
    List<Block> blocks(String mission, int from, int limit);

    /** The same without their bytes, so that those can be counted before they are read. */
    List<Extent> extents(String mission, int from, int limit);

    /** The segment that a record begins with, if it has lost its start. */
    @Nullable
    Segment firstKept(String mission);

    /** The last segment that begins before a part. */
    @Nullable
    Segment beforePart(String mission, int part);

    /** The last segment that begins with fewer ticks done. */
    @Nullable
    Segment beforeTick(String mission, long tick);

    /** The last segment that begins before a time of the wall clock. */
    @Nullable
    Segment beforeTime(String mission, long at);

    /** The first segment that begins with this part or a later one. */
    @Nullable
    Segment fromPart(String mission, int part);

    /** What a record takes in the store, with the rows' own bytes and their index. */
    long bytes(String mission);

    /** What all records take, without the parts that 0.1.0 wrote. */
    long totalBytes();

    /** The oldest segments before which there is one that has not been compacted. */
    List<Segment> uncompacted(int limit);

    /** Puts one block in the place of the {@code count} that hold its parts, unless those have changed. */
    void merge(String mission, Block merged, int count);

    /** Notes that the segment before this one is compacted. */
    void compacted(Segment next);

    /** Removes a record's oldest segment, unless that is its last. Returns whether it did. */
    boolean removeOldest(String mission);

    /**
     * Removes some of what is oldest among all records: a complete segment, or all that is left of missions that ended
     * before {@code endedBefore}, of which it takes no more than {@code excess} bytes call for. Returns false if there is
     * nothing of either kind.
     */
    boolean removeOldestOfAll(long excess, long endedBefore);
}
