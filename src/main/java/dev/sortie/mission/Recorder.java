package dev.sortie.mission;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers a mission's history until the next checkpoint takes it along. */
final class Recorder {
    static final long MAX_WEIGHT = 64L << 20;

    private static final int SAVE_FROM = 8 << 10;
    private static final int WEIGHT_OF_AN_ENTRY = 48;
    private static final int WEIGHT_OF_A_RUN = 8;
    private static final char[] NO_STEPS = {};

    /** How far a record has got. {@code lastTick} is the tree's time at the last tick in it. */
    record Position(int parts, long weight, long lastTick, boolean truncated) {
        static final Position START = new Position(0, 0, 0, false);
    }

    private long lastTick;
    private long step;
    private long count;

    private final Mission mission;
    /** Pairs as in {@link HistoryEntry.Ticks}. They are narrow, since on a crowded loop every mission gathers many. */
    private char[] steps = NO_STEPS;

    private int stepCount;
    private @Nullable List<HistoryEntry> entries;
    private int unsaved;
    private int parts;
    private long weight;
    private boolean truncated;

    Recorder(Mission mission, Position position) {
        this.mission = mission;
        parts = position.parts();
        weight = position.weight();
        lastTick = position.lastTick();
        truncated = position.truncated();
    }

    long lastTick() {
        return lastTick;
    }

    void tick(long time) {
        if (time - lastTick != step) {
            if (closeRun()) {
                grow(WEIGHT_OF_A_RUN);
            }
            step = time - lastTick;
        }
        count++;
        lastTick = time;
    }

    void add(HistoryEntry entry) {
        add(entry, 0);
    }

    /** {@code size} is about what the entry's values take. */
    void add(HistoryEntry entry, int size) {
        if (!truncated) {
            append(entry);
            grow(size + WEIGHT_OF_AN_ENTRY);
        }
    }

    /** What has gathered since the last call, as the part before {@link #position}, or null. */
    HistoryEntry.@Nullable Part take() {
        closeTicks();
        List<HistoryEntry> taken = entries;
        entries = null;
        mission.worker().unsavedHistory -= unsaved;
        unsaved = 0;
        if (taken == null) {
            return null;
        }
        parts++;
        return new HistoryEntry.Part(Checkpoint.FORMAT, taken);
    }

    Position position() {
        return new Position(parts, weight, lastTick, truncated);
    }

    private void append(HistoryEntry entry) {
        closeTicks();
        list().add(entry);
    }

    private List<HistoryEntry> list() {
        entries = entries != null ? entries : new ArrayList<>();
        return entries;
    }

    private boolean closeRun() {
        boolean any = count > 0 && !truncated;
        if (any && Math.max(step, count) <= Character.MAX_VALUE) {
            steps = stepCount < steps.length ? steps : Arrays.copyOf(steps, Math.max(4, stepCount * 2));
            steps[stepCount++] = (char) step;
            steps[stepCount++] = (char) count;
        } else if (any) {
            closeSteps();
            list().add(new HistoryEntry.Ticks(new long[] {step, count}));
        }
        count = 0;
        return any;
    }

    private void closeTicks() {
        closeRun();
        closeSteps();
    }

    private void closeSteps() {
        if (stepCount > 0) {
            long[] wide = new long[stepCount];
            Arrays.setAll(wide, index -> steps[index]);
            list().add(new HistoryEntry.Ticks(wide));
            steps = NO_STEPS;
            stepCount = 0;
        }
    }

    private void grow(int size) {
        Worker worker = mission.worker();
        unsaved += size;
        weight += size;
        worker.unsavedHistory += size;
        if (weight > MAX_WEIGHT) {
            truncate("it reached the limit of " + (MAX_WEIGHT >> 20) + " MiB");
        } else if (unsaved > SAVE_FROM) {
            mission.saver.request();
            if (worker.unsavedHistory > Worker.MAX_UNSAVED_HISTORY && mission.saver.isWriting()) {
                truncate("the store was away or behind for too long");
            }
        }
    }

    private void truncate(String reason) {
        append(new HistoryEntry.Truncated(mission.wallMillis(), reason));
        truncated = true;
    }
}
