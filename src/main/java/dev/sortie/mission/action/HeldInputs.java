package dev.sortie.mission.action;

import dev.sortie.common.Json;
import dev.sortie.engine.TreeState;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The inputs that a mission's open actions hold. They outlive the entries that they came from, and a checkpoint has a
 * copy for each action even if all share one value.
 */
public final class HeldInputs {
    /** The most that they may weigh together. Even the smallest heap has room for two of the largest values. */
    public static final long MAX_WEIGHT =
            Math.max(2L * Values.MAX_WEIGHT + 1024, Runtime.getRuntime().maxMemory() / 48);

    private long weight;

    /** Throws {@link ScriptException}, which ends the tick with an error, if there is no room for these too. */
    void requireRoom(Map<String, Object> inputs) {
        if (weight + Json.weight(inputs) > MAX_WEIGHT) {
            throw new ScriptException(
                    "the inputs of the open actions would grow past the limit of " + (MAX_WEIGHT >> 20) + " MiB");
        }
    }

    /** Counts them with the tree's memory. */
    void add(Attempt attempt, TreeState tree) {
        count(attempt, tree, 1);
    }

    void remove(@Nullable Attempt attempt, TreeState tree) {
        if (attempt != null) {
            count(attempt, tree, -1);
        }
    }

    private void count(Attempt attempt, TreeState tree, long sign) {
        weight += sign * Json.weight(attempt.inputs());
        tree.board().addBytes(sign * Values.bytesOfEach(attempt.inputs()));
    }
}
