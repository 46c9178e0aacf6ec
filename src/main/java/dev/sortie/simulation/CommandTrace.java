package dev.sortie.simulation;

import dev.sortie.engine.RemoteAction;
import dev.sortie.memory.HeapSize;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The starts and halts of a dry run, up to a limit. */
final class CommandTrace {
    /** The approximate limit on the size of a trace, in characters of JSON. */
    static final int MAX_WEIGHT = 16 << 20;

    private static final int WEIGHT_OF_A_COMMAND = 48;
    private static final int BYTES_OF_A_COMMAND = 56;

    final List<SimulationResult.Command> commands = new ArrayList<>();

    private long weight;
    private long bytes;

    /** At least what it takes on the heap. */
    long bytes() {
        return bytes;
    }

    boolean isFull() {
        return weight > MAX_WEIGHT;
    }

    void start(long tick, RemoteAction action, Map<String, Object> inputs) {
        long size = 0;
        for (Map.Entry<String, Object> input : inputs.entrySet()) {
            weight += input.getKey().length() + Values.weight(input.getValue()) + WEIGHT_OF_A_COMMAND;
            size += HeapSize.MAP_ENTRY + HeapSize.NUMBER + Values.bytes(input.getValue());
        }
        add(
                new SimulationResult.Command(tick, action.type(), null, inputs.isEmpty() ? null : inputs, action.id()),
                action,
                inputs.isEmpty() ? 0 : HeapSize.MAP + size);
    }

    void halt(long tick, RemoteAction action) {
        add(new SimulationResult.Command(tick, null, action.type(), null, action.id()), action, 0);
    }

    private void add(SimulationResult.Command command, RemoteAction action, long bytesOfInputs) {
        weight += action.type().length() + WEIGHT_OF_A_COMMAND;
        if (!isFull()) {
            commands.add(command);
            bytes += BYTES_OF_A_COMMAND + bytesOfInputs;
        }
    }
}
