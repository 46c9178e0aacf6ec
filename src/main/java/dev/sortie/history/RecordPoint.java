package dev.sortie.history;

/** Where a log or a replay is to begin: at a tick, or at a time of the wall clock in milliseconds. With both, at the later. */
public record RecordPoint(long tick, long at) {
    public static final RecordPoint START = new RecordPoint(0, 0);

    public boolean isStart() {
        return tick <= 1 && at <= 0;
    }
}
