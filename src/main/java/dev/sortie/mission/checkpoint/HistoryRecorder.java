package dev.sortie.mission.checkpoint;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers a mission's history until the next checkpoint takes it along. */
public final class HistoryRecorder {
    static final long MAX_WEIGHT = 64L << 20;

    /** This much unsaved history makes a checkpoint due. */
    private static final int SAVE_FROM = 8 << 10;

    private static final int WEIGHT_OF_AN_ENTRY = 48;
    private static final int WEIGHT_OF_A_RUN = 8;
    private static final char[] NO_STEPS = {};

    /**
     * How far a record has got.
     *
     * @param lastTick the tree's time at the last tick in it
     * @param firstRecipe the tree that it begins with, if the mission has been given another since
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Position(
            int parts,
            long weight,
            long lastTick,
            boolean truncated,
            @Nullable String firstRecipe) {
        static final Position START = new Position(0, 0, 0, false, null);
    }

    private long lastTick;

    // The run of evenly spaced ticks that is being counted: their distance and their number.
    private long step;
    private long count;

    private final SaveScheduler scheduler;
    private final Checkpoints checkpoints;
    /** Pairs as in {@link HistoryEntry.Ticks}. They are 16 bits wide, since on a busy loop every mission gathers many. */
    private char[] steps = NO_STEPS;

    private int stepCount;
    private @Nullable List<HistoryEntry> entries;
    private int unsaved;
    private int parts;
    private long weight;
    private boolean truncated;
    private @Nullable String firstRecipe;

    public HistoryRecorder(SaveScheduler scheduler, Checkpoints checkpoints, Position position) {
        this.scheduler = scheduler;
        this.checkpoints = checkpoints;
        parts = position.parts();
        weight = position.weight();
        lastTick = position.lastTick();
        truncated = position.truncated();
        firstRecipe = position.firstRecipe();
    }

    public long lastTick() {
        return lastTick;
    }

    public void tick(long time) {
        if (time - lastTick != step) {
            if (closeRun()) {
                grow(WEIGHT_OF_A_RUN);
            }
            step = time - lastTick;
        }
        count++;
        lastTick = time;
    }

    public void add(HistoryEntry entry) {
        add(entry, 0);
    }

    /** {@code size} is about what the entry's values take. */
    public void add(HistoryEntry entry, int size) {
        if (!truncated) {
            append(entry);
            grow(size + WEIGHT_OF_AN_ENTRY);
        }
    }

    /** The mission no longer has the tree of this recipe. */
    public void treeReplaced(String recipe) {
        firstRecipe = firstRecipe != null ? firstRecipe : recipe;
    }

    /** What has gathered since the last call, as the part before {@link #position}, or null. */
    @CanIgnoreReturnValue
    public HistoryEntry.@Nullable Part take() {
        closeTicks();
        List<HistoryEntry> taken = entries;
        entries = null;
        scheduler.countUnsavedHistory(-unsaved);
        unsaved = 0;
        if (taken == null) {
            return null;
        }
        parts++;
        return new HistoryEntry.Part(Checkpoint.FORMAT, taken);
    }

    public Position position() {
        return new Position(parts, weight, lastTick, truncated, firstRecipe);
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

        unsaved += size;
        weight += size;
        scheduler.countUnsavedHistory(size);
        if (weight > MAX_WEIGHT) {
            truncate("it reached the limit of " + (MAX_WEIGHT >> 20) + " MiB");
        } else if (unsaved > SAVE_FROM) {
            checkpoints.request();
            if (scheduler.hasTooMuchUnsavedHistory() && checkpoints.isWriting()) {
                truncate("the store was away or behind for too long");
            }
        }
    }

    private void truncate(String reason) {
        append(new HistoryEntry.Truncated(scheduler.loop().time().wallMillis(), reason));
        truncated = true;
    }
}
