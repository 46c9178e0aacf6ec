package dev.sortie.mission.checkpoint;

/**
 * When a record begins a new segment. A log or replay from any point runs at most one segment before it gets there.
 *
 * @param weight about the length that the segment's entries would have as JSON
 */
public record SegmentSize(long weight, long ticks) {
    /** Two minutes of a pose at 50 Hz, or eight of ticks alone. */
    public static final SegmentSize DEFAULT = new SegmentSize(1 << 20, 50_000);

    /** A tree's state up to this size is small beside a segment. A larger one makes segments longer in proportion. */
    private static final long SMALL_STATE = 256 << 10;

    boolean isReached(long itsWeight, long itsTicks, long stateBytes) {
        long scale = 1 + stateBytes / SMALL_STATE;
        return itsWeight >= weight * scale || itsTicks >= ticks * scale;
    }
}
