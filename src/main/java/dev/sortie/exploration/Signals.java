package dev.sortie.exploration;

import dev.sortie.engine.StateCodec;
import dev.sortie.engine.TreeState;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the values that telemetry and conditions can have in a tick, without trying any two choices that the tick
 * cannot tell apart. A signal is fixed once a tick has read it, and the others stay at their first values. Whether the
 * robot is slow to confirm a halt is one more such choice. Belongs to one thread.
 */
final class Signals {
    /** The present value of each. */
    final @Nullable Object[] values;

    private final TreeState state;
    private final Environment.Signal[] signals;

    /** Whether a signal counts as read in every tick, as a rule reads it or the state holds its last value. */
    private final boolean[] alwaysRead;

    private final boolean[] watched;
    private final int[] stamps;
    private final int stopChoice;

    // The fixed choices as a stack, and for each choice whether it is on it, and the index of its value.
    private final int[] stack;
    private final boolean[] fixed;
    private final int[] chosen;
    private int depth;
    private boolean stopWasAsked;

    /** Gives the state each signal's first value. */
    Signals(Environment environment, TreeState state) {
        this.state = state;
        signals = environment.signals.toArray(Environment.Signal[]::new);
        stopChoice = signals.length;
        values = new Object[signals.length];
        alwaysRead = new boolean[signals.length];
        watched = new boolean[signals.length];
        stamps = new int[signals.length];
        stack = new int[signals.length + 1];
        fixed = new boolean[stack.length];
        chosen = new int[stack.length];
        for (int i = 0; i < signals.length; i++) {
            Integer slot = signals[i].slot();
            watched[i] = slot != null && state.program().isWatched(slot);
            alwaysRead[i] = watched[i] || environment.rules.readsSignal(i);
            values[i] = signals[i].values().get(0);
            if (!watched[i]) {
                state.setTelemetry(signals[i].key(), values[i]);
            }
        }
    }

    void first() {
        while (depth > 0) {
            release();
        }
    }

    /** Called on a state that was just reset. */
    void apply(StateCodec codec) {
        stopWasAsked = false;
        for (int i = 0; i < signals.length; i++) {
            Integer slot = signals[i].slot();
            if (watched[i]) {
                state.setTelemetry(signals[i].key(), values[i]);
            } else if (chosen[i] > 0 && slot != null) {
                state.board().set(slot, values[i]);
            }
            if (!fixed[i] && !alwaysRead[i]) {
                stamps[i] = codec.visitStamp(signals[i].readers());
            }
        }
    }

    boolean stopsSlowly() {
        stopWasAsked = true;
        return chosen[stopChoice] > 0;
    }

    /** Called after a tick. Returns false if every choice has been tried. */
    boolean next(StateCodec codec) {
        for (int i = 0; i <= stopChoice; i++) {
            if (!fixed[i] && wasRead(i, codec)) {
                fixed[i] = true;
                stack[depth++] = i;
            }
        }
        while (depth > 0) {
            int top = stack[depth - 1];
            if (chosen[top] + 1 < (top == stopChoice ? 2 : signals[top].values().size())) {
                choose(top, chosen[top] + 1);
                return true;
            }
            release();
        }
        return false;
    }

    /** The values that the last tick may have read. A visit that raised an error is not counted, so then all may have been. */
    Map<Integer, @Nullable Object> read(StateCodec codec, boolean erred) {
        Map<Integer, @Nullable Object> read = new TreeMap<>();
        for (int i = 0; i < signals.length; i++) {
            if (erred || fixed[i] || wasRead(i, codec)) {
                read.put(i, values[i]);
            }
        }
        return read;
    }

    private boolean wasRead(int choice, StateCodec codec) {
        if (choice == stopChoice) {
            return stopWasAsked;
        }
        int[] readers = signals[choice].readers();
        return alwaysRead[choice]
                || (readers.length > 0 && (codec.visitStamp(readers) != stamps[choice] || codec.countsMayRepeat()));
    }

    private void release() {
        int top = stack[--depth];
        fixed[top] = false;
        choose(top, 0);
    }

    private void choose(int choice, int value) {
        chosen[choice] = value;
        if (choice != stopChoice) {
            values[choice] = signals[choice].values().get(value);
        }
    }
}
