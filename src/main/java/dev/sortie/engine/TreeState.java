package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static java.util.Objects.requireNonNull;

import dev.sortie.script.Blackboard;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** All that one mission changes, in a few flat arrays. Belongs to one thread at a time. */
public final class TreeState extends RunRecords {
    public static final long NEVER = Long.MAX_VALUE;

    /** The most node visits that one tick may add to a single pass over the tree. */
    public static final int MAX_EXTRA_VISITS = 1_000_000;

    /** The most entries that a blackboard may have beyond those that its tree names. */
    public static final int MAX_EXTRA_ENTRIES = 10_000;

    static final int WORK_TO_COMPILE_A_CHARACTER = 8;

    private static final Object[] NO_CELLS = {};

    final Blackboard board;
    final long[] words;
    final Entries entries;
    final @Nullable Object[] cells;
    final Commands commands;
    final boolean skipsUnchanged;
    final @Nullable Interruptions interruptions;

    /** The number of actions started so far. */
    long runs;

    /** What the last tick touched, while that tick is known to have changed nothing. */
    @Nullable
    Footprint footprint;

    @Nullable
    LoopWatch loopWatch;

    /** The rounds of endless loops since the tree last slept in one. */
    byte rounds;

    boolean roundEnded;

    long now;
    boolean settled;
    boolean lastTickWrote;
    boolean cellChanged;

    /** Whether anyone has asked for the time itself, and not only whether a deadline has come. */
    boolean clockWasRead;

    private final Program program;

    private long wakeAt = NEVER;
    private long alarmAt;
    private boolean wantsTick;
    private int extraVisits;
    private @Nullable Map<Code, Code.Compiled> compiledCode;

    public TreeState(Program program, Commands commands, boolean skipsUnchanged) {
        super(program.size());
        Layout layout = program.layout();
        this.program = program;
        this.commands = commands;
        this.skipsUnchanged = skipsUnchanged;
        board = new Blackboard(layout.entries.size());
        words = new long[layout.words + layout.keptAnswers];
        entries = new Entries(layout, board);
        cells = layout.cells == 0 ? NO_CELLS : new Object[layout.cells];
        layout.initialValues.forEach(board::set);
        interruptions = program.interruptible == null ? null : new Interruptions(program.interruptible);
    }

    private TreeState(TreeState original) {
        super(original);
        program = original.program;
        commands = original.commands;
        skipsUnchanged = original.skipsUnchanged;
        board = new Blackboard(original.board);
        words = original.words.clone();
        cells = original.cells.clone();
        runs = original.runs;
        now = original.now;
        wakeAt = original.wakeAt;
        alarmAt = original.alarmAt;
        wantsTick = original.wantsTick;
        entries = original.entries.copy(board);
        interruptions = original.interruptions == null ? null : new Interruptions(original.interruptions);
    }

    /** A copy that another thread may read. It is not to be ticked, since its commands go where this state's do. */
    public TreeState copy() {
        return new TreeState(this);
    }

    /**
     * Ticks the tree once, and returns the root's result.
     *
     * @param time the mission's time in milliseconds, which never goes back
     * @throws TickError after halting whatever ran
     */
    public int tick(long time) {
        now = time;
        wakeAt = NEVER;
        wantsTick = false;
        roundEnded = false;
        settled = false;
        extraVisits = 0;
        board.beginTick();

        try {
            if (time >= alarmAt) {
                alarmAt = program.alarms.ring(this);
            }
            return interruptions == null ? program.root.execute(this) : interruptions.tick(this);
        } catch (TickError e) {
            haltAll();
            setMessage(e.node(), String.valueOf(e.getMessage()));
            statuses[e.node()] = FAILURE << Status.BITS;
            throw e;
        }
    }

    /** Halts every running node. An error in one node's halt does not spare the others. Clean-ups may be left to tick. */
    public void haltAll() {
        wake();
        halted = true;
        Halting.haltAll(this);
        if (interruptions != null) {
            interruptions.halted();
            interruptions.settle(this);
        }
    }

    /** A tree without the nodes that deal with interruptions is halted by a cancel, and ignores a preemption. */
    public void interrupt(Interruption kind) {
        wake();
        if (interruptions != null) {
            interruptions.interrupt(this, kind);
        } else if (kind == Interruption.CANCEL || kind == Interruption.FORCE) {
            haltAll();
        }
    }

    /** Null for a tree without {@code Finally}, {@code Uninterruptible}, {@code Restartable} and {@code WithResource}. */
    public @Nullable Interruptions interruptionState() {
        return interruptions;
    }

    /** Whether a preemption no longer waits for anything in the tree. */
    public boolean hasGivenWay() {
        return interruptions == null
                || (!hasCleanups() && (restarts() || interruptions.mode() == Interruptions.Mode.SUSPENDED));
    }

    /** Whether it is preempted, and all that ran will start over. */
    public boolean restarts() {
        return interruptions != null && interruptions.mode() == Interruptions.Mode.RESTARTING;
    }

    /** False for the nodes outside the clean-ups while only those are ticked. */
    public boolean isTicked(int node) {
        return interruptions == null || interruptions.isTicked(this, node);
    }

    @Override
    public boolean hasCleanups() {
        return interruptions != null && interruptions.cleanups.anyPending();
    }

    /** Whether the clean-up of a halted {@code Finally} has begun and not ended. */
    public boolean isCleaningUp() {
        return interruptions != null && interruptions.cleanups.anyDetached(this);
    }

    // For nodes.

    /** The time of this tick. A pure node that acts on it calls {@link #hasReached} or {@link #wakeAt}. */
    public long now() {
        clockWasRead = true;
        return now;
    }

    /** The time {@code millis} from now. Never zero, so that zero can mean no deadline. */
    public long after(long millis) {
        return Math.max(1, now + Math.min(millis, NEVER / 2));
    }

    /** Whether a deadline has come. If not, the mission is ticked when it does. */
    public boolean hasReached(long deadline) {
        if (now >= deadline) {
            return true;
        }
        wakeAt(deadline);
        return false;
    }

    public void wakeAt(long deadline) {
        if (deadline < wakeAt) {
            wakeAt = deadline;
        }
    }

    public void setAlarm(long deadline) {
        alarmAt = Math.min(alarmAt, deadline);
    }

    /** Asks for the next tick to come promptly: the node has more to do and yields only so that it can be halted. */
    public void requestTick() {
        wantsTick = true;
    }

    /** Says that an endless loop begins anew. If its rounds change nothing, a mission sleeps here. */
    public void endRound() {
        roundEnded = true;
    }

    /** Accounts for visiting a node once more in this tick. */
    public void revisit(Node node) {
        spend(program.definition(node.id).size());
    }

    /** Accounts for work that costs about as much as so many visits. */
    public void spend(int visits) {
        extraVisits += visits;
        if (extraVisits > MAX_EXTRA_VISITS) {
            throw new ScriptException("the tick passed the limit of " + MAX_EXTRA_VISITS + " repeated node visits");
        }
    }

    public long get(int word) {
        return words[word];
    }

    public void set(int word, long value) {
        words[word] = value;
    }

    public @Nullable Object cell(int cell) {
        return cells[cell];
    }

    public void setCell(int cell, @Nullable Object value) {
        Object kept = value == null ? null : Values.of(value);
        board.addBytes(Values.bytes(kept) - Values.bytes(cells[cell]));
        cellChanged |= !Objects.equals(cells[cell], kept);
        cells[cell] = kept;
    }

    public Blackboard board() {
        return board;
    }

    // For whoever drives the ticks.

    @Override
    public Program program() {
        return program;
    }

    public boolean wantsTick() {
        return wantsTick;
    }

    /** The earliest deadline that the last tick waited for, or {@link #NEVER}. */
    public long nextDeadline() {
        return Math.min(wakeAt, alarmAt);
    }

    /** Whether a tick before {@link #nextDeadline} is known to change nothing. See {@link Ticker}. */
    public boolean isSettled() {
        return settled;
    }

    /** Counts ticks that were left out while the state was settled. */
    public void countSkippedTicks(long ticks) {
        if (footprint != null && ticks > 0) {
            footprint.countSkips(this, ticks);
        }
    }

    /** The number of actions started so far. */
    public long runs() {
        return runs;
    }

    /** Writes entries of the main tree, all or none. Null unsets one. Values are made by {@link Values#of}. */
    public void write(Map<String, @Nullable Object> values) {
        entries.write(values, this::noticeInput);
    }

    /** Sets a telemetry value. Returns false if the tree does not read it or it is unchanged. */
    public boolean setTelemetry(String key, @Nullable Object value) {
        Integer slot = program.telemetrySlot(key);
        if (slot == null || Objects.equals(board.get(slot), value)) {
            return false;
        }
        board.set(slot, value);
        noticeInput(slot);
        return true;
    }

    /** The value of an entry or of a field of one, or null. */
    public @Nullable Object read(EntryName name) {
        return entries.read(name);
    }

    /** Calls back with each entry's name and slot, set or not. */
    public void forEachEntry(ObjIntConsumer<EntryName> consumer) {
        entries.forEach(consumer);
    }

    /** The main tree's entries, ready to be written as JSON. */
    public Map<String, Object> blackboard() {
        return entries.ofMainTree();
    }

    // For the engine.

    Interruptions interruptions() {
        return requireNonNull(interruptions);
    }

    /** Forgets what a tick leaves behind outside the arrays, for a state whose arrays were overwritten. */
    void rewind(long time, boolean wasHalted) {
        now = time;
        alarmAt = 0;
        extraVisits = 0;
        result = Status.RUNNING;
        halted = wasHalted;
        error = null;
    }

    int extraVisits() {
        return extraVisits;
    }

    void wake() {
        settled = false;
        loopWatch = null;
    }

    /** Takes back a request for a prompt tick, which would only repeat what has been. */
    void waitUntil(long deadline) {
        wantsTick = false;
        wakeAt(deadline);
    }

    /**
     * Whether the statuses and words are as in an earlier copy, and no watched entry was written since. The copies may be
     * longer than this state's arrays.
     */
    boolean hasNodesAsIn(byte[] earlierStatuses, long[] earlierWords, long earlierVersions) {
        int wordCount = program.layout().words;
        return watchedVersions() == earlierVersions
                && Arrays.equals(statuses, 0, statuses.length, earlierStatuses, 0, statuses.length)
                && Arrays.equals(words, 0, wordCount, earlierWords, 0, wordCount);
    }

    /** Rises when an entry is written whose version some node compares. */
    long watchedVersions() {
        long sum = 0;
        for (int slot : program.watchedSlots) {
            sum += board.version(slot);
        }
        return sum;
    }

    Map<Code, Code.Compiled> compiledCode() {
        compiledCode = compiledCode == null ? new HashMap<>() : compiledCode;
        return compiledCode;
    }

    private void noticeInput(int slot) {
        loopWatch = null;
        if (footprint == null || footprint.touches(slot)) {
            settled = false;
        }
    }
}
