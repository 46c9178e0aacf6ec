package dev.sortie.mission.checkpoint;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.common.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers a mission's history until the next checkpoint takes it along. */
public final class HistoryRecorder {
    /** This much unsaved history makes a checkpoint due. */
    private static final int SAVE_FROM = 8 << 10;

    private static final int WEIGHT_OF_AN_ENTRY = 48;
    private static final int WEIGHT_OF_A_RUN = 8;
    private static final char[] NO_STEPS = {};

    /**
     * How far a record has got.
     *
     * @param weight that of its last segment
     * @param truncated whether it has broken off, and takes nothing until another segment begins
     * @param lastTick the tree's time at the last tick in it
     * @param firstRecipe the tree that it begins with, if the mission has been given another since
     * @param segmentTick the ticks before its last segment, if there are any
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Position(
            int parts,
            long weight,
            long lastTick,
            boolean truncated,
            @Nullable String firstRecipe,
            @Nullable Long segmentTick) {
        static final Position START = new Position(0, 0, 0, false, null, null);
    }

    private long lastTick;

    // The run of evenly spaced ticks that is being counted: their distance and their number.
    private long step;
    private long count;

    private final SaveScheduler scheduler;
    private final Checkpoints checkpoints;
    /**
     * Pairs as in {@link HistoryEntry.Ticks}. They are 16 bits wide, since on a busy loop every mission gathers many.
     */
    private char[] steps = NO_STEPS;

    private int stepCount;
    private long unsavedInputs;
    private @Nullable List<HistoryEntry> entries;
    private int unsaved;
    private int parts;
    private long weight;
    private long segmentTick;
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
        segmentTick = requireNonNullElse(position.segmentTick(), 0L);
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

    /**
     * A tick may start and halt actions over and over. The record breaks off before it holds more than this of inputs.
     */
    public void addStart(HistoryEntry.Start start, long maxUnsavedInputs) {
        int size = Json.weight(start.inputs());
        unsavedInputs += size;
        if (!truncated && unsavedInputs > maxUnsavedInputs) {
            truncate("too many actions with large inputs were started at once");
        }
        add(start, size);
    }

    public void add(HistoryEntry entry) {
        add(entry, 0);
    }

    /** {@code size} is about what the entry's values take. */
    public void add(HistoryEntry entry, int size) {
        if (!truncated) {
            append(entry);
            grow(size + WEIGHT_OF_AN_ENTRY);
        } else {
            // The record goes on from the next checkpoint.
            checkpoints.request();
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
        unsavedInputs = 0;
        uncount();
        if (taken == null) {
            return null;
        }
        parts++;
        return new HistoryEntry.Part(Checkpoint.FORMAT, taken);
    }

    /**
     * Begins a segment if one is due, and says whether it did. Called right after {@link #take}. The checkpoint that is
     * being taken is then the part before {@link #position}.
     */
    public boolean beginSegment(long ticks, long stateBytes) {
        if (!truncated && !scheduler.segmentSize().isReached(weight, ticks - segmentTick, stateBytes)) {
            return false;
        }
        parts++;
        weight = 0;
        segmentTick = ticks;
        truncated = false;
        return true;
    }

    /** Stops counting what has gathered against the loop. It is kept, since a last checkpoint may yet take it. */
    public void uncount() {
        scheduler.countUnsavedHistory(-unsaved);
        unsaved = 0;
    }

    public Position position() {
        return new Position(parts, weight, lastTick, truncated, firstRecipe, segmentTick == 0 ? null : segmentTick);
    }

    private void append(HistoryEntry entry) {
        closeTicks();
        list().add(entry);
    }

    private List<HistoryEntry> list() {
        if (entries == null) {
            entries = new ArrayList<>();
        }
        return entries;
    }

    private boolean closeRun() {
        boolean any = count > 0 && !truncated;
        if (any && Math.max(step, count) <= Character.MAX_VALUE) {
            // The field is written only when the array grows. Writing even the same reference has G1 scan this
            // object again, and that on each late tick would make more ticks late.
            if (stepCount == steps.length) {
                steps = Arrays.copyOf(steps, Math.max(4, stepCount * 2));
            }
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
        if (unsaved > SAVE_FROM) {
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
