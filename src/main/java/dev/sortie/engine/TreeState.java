package dev.sortie.engine;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;

import dev.sortie.script.Blackboard;
import dev.sortie.script.Reference;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** All that one mission changes, in a few flat arrays. Belongs to one thread at a time. */
public final class TreeState {
    public static final long NEVER = Long.MAX_VALUE;

    /** The most node visits that one tick may add to a single pass over the tree. */
    public static final int MAX_EXTRA_VISITS = 1_000_000;

    /** The most entries that a blackboard may have beyond those that its tree names. */
    public static final int MAX_EXTRA_ENTRIES = 10_000;

    static final int WORK_TO_COMPILE_A_CHARACTER = 8;

    private static final int TICKS_BETWEEN_CARRIES = 1 << 12;
    private static final int CARRY_FROM = 1 << 30;
    private static final Object[] NO_CELLS = {};

    final Blackboard board;
    final byte[] statuses;
    final long[] words;
    final int[] counts;
    final @Nullable Object[] cells;
    final Commands commands;
    final boolean skipsUnchanged;

    /** The number of actions started so far. */
    long runs;

    /** The node whose failure is on its way up, and the node that it has reached. */
    int culprit;

    int blamedParent;

    /** What the last tick touched, while that tick is known to have changed nothing. */
    @Nullable
    Footprint footprint;

    long now;
    boolean settled;
    boolean lastTickWrote;

    private final Program program;

    private long wakeAt = NEVER;
    private long alarmAt;
    private boolean wantsTick;
    private int extraVisits;
    private int ticksToCarry = TICKS_BETWEEN_CARRIES;
    private long @Nullable [] carriedCounts;
    private @Nullable Map<Integer, String> messages;
    private @Nullable Map<EntryName, Integer> extraEntries;
    private @Nullable Map<Code, Code.Compiled> compiledCode;

    public TreeState(Program program, Commands commands, boolean skipsUnchanged) {
        Layout layout = program.layout();
        this.program = program;
        this.commands = commands;
        this.skipsUnchanged = skipsUnchanged;
        board = new Blackboard(layout.entries.size());
        statuses = new byte[program.size() + 1];
        words = new long[layout.words + layout.keptAnswers];
        counts = new int[statuses.length * Counters.STRIDE];
        cells = layout.cells == 0 ? NO_CELLS : new Object[layout.cells];
        layout.initialValues.forEach(board::set);
    }

    private TreeState(TreeState original) {
        program = original.program;
        commands = original.commands;
        skipsUnchanged = original.skipsUnchanged;
        board = new Blackboard(original.board);
        statuses = original.statuses.clone();
        words = original.words.clone();
        counts = original.counts.clone();
        cells = original.cells.clone();
        runs = original.runs;
        culprit = original.culprit;
        blamedParent = original.blamedParent;
        now = original.now;
        wakeAt = original.wakeAt;
        alarmAt = original.alarmAt;
        wantsTick = original.wantsTick;
        carriedCounts = original.carriedCounts == null ? null : original.carriedCounts.clone();
        messages = original.messages == null ? null : new HashMap<>(original.messages);
        extraEntries = original.extraEntries == null ? null : new LinkedHashMap<>(original.extraEntries);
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
        settled = false;
        extraVisits = 0;
        board.beginTick();
        if (--ticksToCarry == 0) {
            carryCounts();
        }
        try {
            if (time >= alarmAt) {
                ringAlarms();
            }
            return program.root.execute(this);
        } catch (TickError e) {
            haltAll();
            setMessage(e.node(), String.valueOf(e.getMessage()));
            statuses[e.node()] = FAILURE << Status.BITS;
            throw e;
        }
    }

    /** Halts every running node. An error in one node's halt does not spare the others. */
    public void haltAll() {
        settled = false;
        try {
            program.root.reset(this);
        } catch (TickError first) {
            setMessage(first.node(), String.valueOf(first.getMessage()));
        }
        for (int id = 1; id < statuses.length; id++) {
            if (statuses[id] == RUNNING) {
                haltLeaf(program.node(id));
                statuses[id] = Status.HALTED << Status.BITS;
            }
        }
    }

    private void haltLeaf(Node node) {
        try {
            if (node.children.length == 0) {
                node.reset(this);
            }
        } catch (TickError e) {
            setMessage(e.node(), String.valueOf(e.getMessage()));
        }
    }

    private void ringAlarms() {
        List<Alarm> due = null;
        for (Alarm alarm : program.alarms) {
            if (alarm.deadline(this) <= now) {
                due = due == null ? new ArrayList<>() : due;
                due.add(alarm);
            }
        }
        if (due != null) {
            due.sort(Comparator.comparingLong(alarm -> alarm.deadline(this)));
            for (Alarm alarm : due) {
                if (alarm.deadline(this) <= now) {
                    alarm.ring(this);
                }
            }
        }
        alarmAt = NEVER;
        for (Alarm alarm : program.alarms) {
            setAlarm(alarm.deadline(this));
        }
    }

    // For nodes.

    /** The time of this tick. A pure node that acts on it calls {@link #hasReached} or {@link #wakeAt}. */
    public long now() {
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

    /** Accounts for visiting a node once more in this tick. */
    public void revisit(Node node) {
        spend(program.definition(node.id).size());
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
        cells[cell] = value == null ? null : Values.of(value);
    }

    public Blackboard board() {
        return board;
    }

    // For whoever drives the ticks.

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
            footprint.forEachVisited(this, ticks);
        }
    }

    /** The number of actions started so far. */
    public long runs() {
        return runs;
    }

    /** Writes entries of the main tree, all or none. Null unsets one. Values are made by {@link Values#of}. */
    public void write(Map<String, @Nullable Object> entries) {
        long growth = 0;
        int added = 0;
        for (Map.Entry<String, @Nullable Object> entry : entries.entrySet()) {
            Integer slot = find(Scope.MAIN.writable(entry.getKey()));
            added += slot == null && entry.getValue() != null ? 1 : 0;
            growth += Math.max(
                    0, Values.weight(entry.getValue()) - (slot == null ? 0 : Values.weight(board.object(slot))));
        }
        if (growth > board.room()) {
            throw Blackboard.full();
        }
        checkRoomForEntries(added);
        entries.forEach((key, value) -> {
            EntryName name = Scope.MAIN.writable(key);
            if (value != null || find(name) != null) {
                input(slot(name), value);
            }
        });
    }

    /** Sets a telemetry value. Returns false if the tree does not read it or it is unchanged. */
    public boolean setTelemetry(String key, @Nullable Object value) {
        Integer slot = program.telemetrySlot(key);
        if (slot == null || Objects.equals(board.get(slot), value)) {
            return false;
        }
        input(slot, value);
        return true;
    }

    /** The value of an entry or of a field of one, or null. */
    public @Nullable Object read(EntryName name) {
        Integer slot = find(name);
        Object whole = slot == null ? null : board.get(slot);
        List<String> path = Arrays.asList(name.key().split("\\.", -1));
        Integer holder = find(new EntryName(name.scope(), path.get(0)));
        return whole != null || slot == null || holder == null
                ? whole
                : Reference.toField(name.key(), slot, holder, path.subList(1, path.size()))
                        .get(board);
    }

    /** Calls back with each entry's name and slot, set or not. */
    public void forEachEntry(ObjIntConsumer<EntryName> consumer) {
        List<EntryName> named = program.layout().entries;
        for (int slot = 0; slot < named.size(); slot++) {
            consumer.accept(named.get(slot), slot);
        }
        if (extraEntries != null) {
            extraEntries.forEach(consumer::accept);
        }
    }

    /** The main tree's entries, ready to be written as JSON. */
    public Map<String, Object> blackboard() {
        Map<String, Object> entries = new TreeMap<>();
        forEachEntry((name, slot) -> {
            Object value = name.scope() == EntryName.MAIN ? board.get(slot) : null;
            if (value != null) {
                entries.put(name.key(), Values.forJson(value));
            }
        });
        return entries;
    }

    /** A node's status as users see it: one that was skipped is idle. */
    public int status(int id) {
        int status = statuses[id] & Status.MASK;
        return status == SKIPPED ? IDLE : status;
    }

    /** How an idle node's last run ended, or IDLE if it has had none or is not idle. */
    public int lastResult(int id) {
        return statuses[id] == SKIPPED ? SKIPPED : statuses[id] >> Status.BITS;
    }

    /** A copy of all statuses, to give to {@link #forEachChange}. */
    public byte[] statusesSeen() {
        return statuses.clone();
    }

    /** Calls back with each node that differs from {@code seen}, and brings that up to date. */
    public void forEachChange(byte[] seen, IntConsumer changed) {
        int id = 0;
        for (int step; (step = Arrays.mismatch(seen, id, seen.length, statuses, id, seen.length)) >= 0; id++) {
            id += step;
            seen[id] = statuses[id];
            changed.accept(id);
        }
    }

    public Counters counters(int id) {
        return Counters.of(place -> count(id * Counters.STRIDE + place));
    }

    /** The node that the tree's latest failure began at, or zero. */
    public int culprit() {
        return culprit;
    }

    /** The last thing that the robot or the node itself said about a node, or nothing. */
    public String message(int id) {
        return messages == null ? "" : messages.getOrDefault(id, "");
    }

    public void setMessage(int id, String message) {
        if (!message.isEmpty()) {
            messages = messages == null ? new HashMap<>() : messages;
            messages.put(id, message);
        } else if (messages != null) {
            messages.remove(id);
        }
    }

    // For the engine.

    void wake() {
        settled = false;
    }

    void blame(int id, int parent) {
        if (blamedParent != id) {
            culprit = id;
        }
        blamedParent = parent;
    }

    void explainFailure(int id, String reason) {
        blamedParent = 0;
        setMessage(id, reason);
    }

    /** Accounts for work that costs about as much as so many visits. */
    public void spend(int visits) {
        extraVisits += visits;
        if (extraVisits > MAX_EXTRA_VISITS) {
            throw new ScriptException("the tick passed the limit of " + MAX_EXTRA_VISITS + " repeated node visits");
        }
    }

    long count(int index) {
        return Integer.toUnsignedLong(counts[index]) + (carriedCounts == null ? 0 : carriedCounts[index]);
    }

    void addCount(int index, long amount) {
        if (Integer.toUnsignedLong(counts[index]) + amount < CARRY_FROM) {
            counts[index] += (int) amount;
        } else {
            carriedCounts = carriedCounts == null ? new long[counts.length] : carriedCounts;
            carriedCounts[index] += Integer.toUnsignedLong(counts[index]) + amount;
            counts[index] = 0;
        }
    }

    Map<Code, Code.Compiled> compiledCode() {
        compiledCode = compiledCode == null ? new HashMap<>() : compiledCode;
        return compiledCode;
    }

    /** The slot of an entry, made now if no node names it. */
    int slot(EntryName name) {
        Integer known = find(name);
        if (known != null) {
            return known;
        }
        if (name.scope() == EntryName.TELEMETRY) {
            throw new ScriptException(
                    "a script taken from an entry can read only telemetry that the file itself names");
        }
        checkRoomForEntries(1);
        extraEntries = extraEntries == null ? new LinkedHashMap<>() : extraEntries;
        int slot = program.layout().entries.size() + extraEntries.size();
        board.ensureSlot(slot);
        extraEntries.put(name, slot);
        return slot;
    }

    private @Nullable Integer find(EntryName name) {
        Integer slot = program.layout().find(name);
        return slot != null || extraEntries == null ? slot : extraEntries.get(name);
    }

    private void checkRoomForEntries(int added) {
        if (added + (extraEntries == null ? 0 : extraEntries.size()) > MAX_EXTRA_ENTRIES) {
            throw new ScriptException("the blackboard would have more than the limit of " + MAX_EXTRA_ENTRIES
                    + " entries that its tree does not name");
        }
    }

    private void input(int slot, @Nullable Object value) {
        board.set(slot, value);
        if (footprint == null || footprint.touches(slot)) {
            settled = false;
        }
    }

    /** Counts are ints to keep a mission small. The few that near their end move on into longs. */
    private void carryCounts() {
        ticksToCarry = TICKS_BETWEEN_CARRIES;
        for (int index = 0; index < counts.length; index++) {
            if (Integer.compareUnsigned(counts[index], CARRY_FROM) >= 0) {
                addCount(index, 0);
            }
        }
    }
}
