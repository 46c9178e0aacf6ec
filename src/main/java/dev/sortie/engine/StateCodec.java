package dev.sortie.engine;

import static java.util.Objects.requireNonNull;

import dev.sortie.script.Blackboard;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs all that decides how a tree goes on into a few longs, and puts a state back to what was packed. States that differ
 * only in their past pack alike: counts, messages, the numbers of runs and the values of unwatched telemetry are left out.
 *
 * <p>So is the time. Every tick is at {@link #NOW}, and a word that holds a later time is a pending timer. The packed form
 * says only that it is pending. The caller keeps what is known of the time that each has left, and says which expire.
 */
public final class StateCodec {
    /** No count and no number that a node computes comes near it. */
    public static final long NOW = 1L << 50;

    public static final int MAX_TIMERS = 32;

    /** A timer that is further off, which is thousands of years, is taken never to expire. */
    private static final long HORIZON = NOW + (1L << 48);

    /** This plus its index is what the word of a timer from before the tick holds. */
    private static final long CARRIED = HORIZON - MAX_TIMERS;

    private static final long LOW_BITS_OF_EACH_BYTE = 0x0707_0707_0707_0707L;
    private static final int NODES_IN_A_LONG = 16;

    // How a slot's value is packed, in the lowest two bits.
    private static final int OBJECT = 1;
    private static final int NATURAL = 2;
    private static final int DOUBLE = 3;

    /** The tree does something that a packed state cannot tell. */
    public static final class Opaque extends RuntimeException {
        Opaque(String message) {
            super(message, null, false, false);
        }
    }

    private final TreeState state;
    private final ValueNumbers values;
    private final long[] notes;
    private final PackedBytes packed;
    private final WordRoles roles;
    private final int[] slots;
    private final boolean hasExtraEntries;
    private final byte[] paddedStatuses;

    /** For each slot and then each cell, the last object seen there and its number. */
    private final @Nullable Object[] lastObjects;

    private final int[] lastNumbers;

    private final int[] timerWords = new int[MAX_TIMERS];
    private final long[] timerOrigins = new long[MAX_TIMERS];
    private int timers;
    private int packedTimers;

    private final byte[] markedStatuses;
    private final long[] markedWords;
    private final @Nullable Object[] markedCells;
    private final long[] markedNotes;
    private Blackboard markedBoard;
    private long markedInterruptions;
    private boolean markedHalted;

    /**
     * Throws {@link Opaque} for a tree with a node that is not pure.
     *
     * @param state one that does not skip, with its first entries
     * @param notes numbers of the caller's that belong to the state
     */
    public StateCodec(TreeState state, ValueNumbers values, long[] notes) {
        Program program = state.program();
        Layout layout = program.layout();
        this.state = state;
        this.values = values;
        this.notes = notes;
        roles = new WordRoles(program);
        slots = IntStream.range(0, layout.entries.size())
                .filter(slot -> layout.entries.get(slot).scope() != EntryName.TELEMETRY || program.isWatched(slot))
                .toArray();
        hasExtraEntries = program.choosesEntries();
        paddedStatuses = new byte[(state.statuses.length + NODES_IN_A_LONG - 1) / NODES_IN_A_LONG * NODES_IN_A_LONG];
        int numbers = 2 * layout.words + slots.length + layout.cells + notes.length + 4;
        packed = new PackedBytes(paddedStatuses.length / 2 + numbers * PackedBytes.LONGEST);
        lastObjects = new Object[slots.length + layout.cells];
        lastNumbers = new int[lastObjects.length];
        markedStatuses = new byte[state.statuses.length];
        markedWords = new long[layout.words];
        markedCells = new Object[layout.cells];
        markedNotes = new long[notes.length];
        markedBoard = new Blackboard(state.board);
        mark();
    }

    /** Packs the state into {@link #packed}, and returns the number of longs. It may not be ticked before a reset. */
    public int pack() {
        if (state.clockWasRead) {
            throw new Opaque("A plug-in's node reads the clock, so the times at which it acts are not known.");
        }
        roles.normalize(state);
        packed.beginWriting();
        System.arraycopy(state.statuses, 0, paddedStatuses, 0, state.statuses.length);
        for (int id = 0; id < paddedStatuses.length; id += NODES_IN_A_LONG) {
            packed.putWhole((PackedBytes.longAt(paddedStatuses, id) & LOW_BITS_OF_EACH_BYTE)
                    | (PackedBytes.longAt(paddedStatuses, id + Long.BYTES) & LOW_BITS_OF_EACH_BYTE) << 4);
        }
        packWords();
        packValues();
        for (long note : notes) {
            packed.put(note);
        }
        packed.put((state.interruptions == null ? 0 : state.interruptions.pack()) << 1 | (state.halted ? 1 : 0));
        return packed.finishWriting();
    }

    public long[] packed() {
        return packed.longs;
    }

    /** How many timers were pending in the state that was last packed. They are numbered in the order of their words. */
    public int packedTimers() {
        return packedTimers;
    }

    /** For one of those: its milliseconds if the tick started it, and else the complement of its number before. */
    public long timerOrigin(int timer) {
        return timerOrigins[timer];
    }

    /** Makes a packed state the present one, and the one that {@link #reset} returns to. */
    public void unpack(long[] longs, int count) {
        reset();
        packed.beginReading(longs, count);
        for (int id = 0; id < paddedStatuses.length; id += NODES_IN_A_LONG) {
            long both = packed.takeWhole();
            PackedBytes.setLong(paddedStatuses, id, both & LOW_BITS_OF_EACH_BYTE);
            PackedBytes.setLong(paddedStatuses, id + Long.BYTES, both >>> 4 & LOW_BITS_OF_EACH_BYTE);
        }
        System.arraycopy(paddedStatuses, 0, state.statuses, 0, state.statuses.length);
        unpackWords();
        unpackValues();
        for (int i = 0; i < notes.length; i++) {
            notes[i] = packed.take();
        }
        long flags = packed.take();
        state.halted = (flags & 1) != 0;
        if (state.interruptions != null) {
            state.interruptions.unpack(flags >>> 1);
        }
        mark();
    }

    public void reset() {
        System.arraycopy(markedStatuses, 0, state.statuses, 0, markedStatuses.length);
        System.arraycopy(markedWords, 0, state.words, 0, markedWords.length);
        if (markedCells.length > 0) {
            System.arraycopy(markedCells, 0, state.cells, 0, markedCells.length);
        }
        System.arraycopy(markedNotes, 0, notes, 0, notes.length);
        state.board.copyFrom(markedBoard);
        if (state.interruptions != null) {
            state.interruptions.unpack(markedInterruptions);
        }
        state.rewind(NOW, markedHalted);
    }

    /** How many timers are pending in the state that was unpacked. */
    public int timers() {
        return timers;
    }

    /** Whether it matters in which order this timer and others like it expire before one tick. */
    public boolean isAlarm(int timer) {
        return state.program().node(nodeOf(timer)) instanceof Alarm;
    }

    public int nodeOf(int timer) {
        return roles.owner(timerWords[timer]);
    }

    /** Has a timer expire before the coming tick. One of lower {@code rank} expired earlier. */
    public void expire(int timer, int rank) {
        state.words[timerWords[timer]] = 1L + rank;
    }

    /** Whether a cancel has been given, as long as no tick has raised an error. */
    public boolean isCanceled() {
        return state.halted || (state.interruptions != null && state.interruptions.wanted() == Interruption.CANCEL);
    }

    /** A number that changes with each tick or halt that visits one of these nodes, unless {@link #countsMayRepeat}. */
    public int visitStamp(int[] nodes) {
        int sum = 0;
        for (int id : nodes) {
            for (int place = Counters.HALTS; place <= Status.SKIPPED; place++) {
                sum += state.counts[id * Counters.STRIDE + place];
            }
        }
        return sum & Character.MAX_VALUE;
    }

    /** Whether the last tick made so many visits that a count may have wrapped around to its old value. */
    public boolean countsMayRepeat() {
        return state.extraVisits() + state.program().size() > Character.MAX_VALUE / 4;
    }

    private void mark() {
        System.arraycopy(state.statuses, 0, markedStatuses, 0, markedStatuses.length);
        System.arraycopy(state.words, 0, markedWords, 0, markedWords.length);
        System.arraycopy(state.cells, 0, markedCells, 0, markedCells.length);
        System.arraycopy(notes, 0, markedNotes, 0, notes.length);
        if (markedBoard.size() < state.board.size()) {
            markedBoard = new Blackboard(state.board);
        }
        markedBoard.copyFrom(state.board);
        markedInterruptions = state.interruptions == null ? 0 : state.interruptions.pack();
        markedHalted = state.halted;
    }

    private void packWords() {
        long[] words = state.words;
        packedTimers = 0;
        for (int word = 0; word < markedWords.length; word++) {
            long value = words[word];
            if (value == 0) {
                continue;
            }
            boolean timer = value >= NOW && value < HORIZON;
            packed.put((word + 1L) << 1 | (timer && value > NOW ? 1 : 0));
            if (timer) {
                roles.requireBuiltIn(word);
            }
            if (!timer || value == NOW) {
                // A timer of no length has expired by the next tick.
                long plain = timer ? 1 : value;
                packed.put(plain << 1 ^ plain >> (Long.SIZE - 1));
            } else if (packedTimers == MAX_TIMERS) {
                throw new Opaque("More than " + MAX_TIMERS + " timers are pending at once.");
            } else {
                timerOrigins[packedTimers++] = value >= CARRIED ? ~(value - CARRIED) : value - NOW;
            }
        }
        packed.put(0);
    }

    private void unpackWords() {
        Arrays.fill(state.words, 0);
        timers = 0;
        for (long head; (head = packed.take()) != 0; ) {
            int word = (int) (head >> 1) - 1;
            if ((head & 1) != 0) {
                state.words[word] = CARRIED + timers;
                timerWords[timers++] = word;
            } else {
                long folded = packed.take();
                state.words[word] = folded >>> 1 ^ -(folded & 1);
            }
        }
    }

    private void packValues() {
        Blackboard board = state.board;
        for (int i = 0; i < slots.length; i++) {
            Object object = board.object(slots[i]);
            double number = board.number(slots[i]);
            if (object != null) {
                packed.put((long) numberOf(i, object) << 2 | OBJECT);
            } else if (Double.isNaN(number)) {
                packed.put(0);
            } else if (Double.doubleToRawLongBits(number)
                    == Double.doubleToRawLongBits((int) number & Integer.MAX_VALUE)) {
                packed.put((long) number << 2 | NATURAL);
            } else {
                packed.put(DOUBLE);
                packed.putWhole(Double.doubleToRawLongBits(number));
            }
        }
        for (int cell = 0; cell < markedCells.length; cell++) {
            Object object = state.cells[cell];
            packed.put(object == null ? 0 : numberOf(slots.length + cell, object));
        }
        if (hasExtraEntries) {
            packed.put(values.numberOf(state.entries.extraValues()));
        }
    }

    private void unpackValues() {
        Blackboard board = state.board;
        for (int i = 0; i < slots.length; i++) {
            long head = packed.take();
            switch ((int) head & 3) {
                case OBJECT -> board.set(slots[i], valueOf(i, (int) (head >> 2)));
                case NATURAL -> board.setNumber(slots[i], (double) (head >> 2));
                case DOUBLE -> board.setNumber(slots[i], Double.longBitsToDouble(packed.takeWhole()));
                default -> board.set(slots[i], null);
            }
            board.restoreVersion(slots[i], 0);
        }
        for (int cell = 0; cell < markedCells.length; cell++) {
            int number = (int) packed.take();
            state.cells[cell] = number == 0 ? null : valueOf(slots.length + cell, number);
        }
        if (hasExtraEntries) {
            state.entries.replaceExtraValues((Map<?, ?>) values.value((int) packed.take()));
        }
    }

    @SuppressWarnings("ReferenceEquality") // Only saves hashing the value again.
    private int numberOf(int place, Object object) {
        if (lastObjects[place] != object) {
            lastObjects[place] = object;
            lastNumbers[place] = values.numberOf(object);
        }
        return lastNumbers[place];
    }

    private Object valueOf(int place, int number) {
        if (lastNumbers[place] != number) {
            lastObjects[place] = values.value(number);
            lastNumbers[place] = number;
        }
        return requireNonNull(lastObjects[place]);
    }
}
