package dev.sortie.engine;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A tree's state as plain data, to be stored as JSON. Everything goes by name or by a node's depth-first id, so that a
 * later release can read it. What is as it was before the first tick is left out.
 *
 * @param size the number of nodes in the tree
 * @param time the mission's time at the last tick; deadlines are on the same clock
 * @param runs the number of actions started so far
 * @param culprit the node that the latest failure began at
 * @param blamedParent the node that this failure has reached
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TreeCheckpoint(
        int size,
        long time,
        long runs,
        boolean wantsTick,
        int culprit,
        int blamedParent,
        List<NodeState> nodes,
        List<Entry> entries,
        List<Entry> telemetry,
        Interruptions.@Nullable Stored interruptions) {

    /**
     * One node.
     *
     * @param last for an idle node, how its last run ended
     * @param words numbers, or the names of statuses
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record NodeState(
            int id,
            String type,
            @Nullable String status,
            @Nullable String last,
            @Nullable Map<String, Object> words,
            @Nullable Map<String, Object> cells,
            @Nullable Map<String, Long> counts,
            @Nullable String message) {}

    /**
     * One entry or telemetry value.
     *
     * @param subtree the SubTree node that owns it, or null
     * @param value null if it is unset
     * @param spelling the literal that the value was written as, if it still has one
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Entry(
            @Nullable Integer subtree,
            String key,
            int version,
            @Nullable Object value,
            @Nullable String spelling) {}

    /** Reads a state between two ticks. On another thread than its own, pass a {@link TreeState#copy}. */
    public static TreeCheckpoint of(TreeState state) {
        return new CheckpointWriter(state).write();
    }

    /**
     * Makes a state that goes on as the stored one would have.
     *
     * @throws IllegalArgumentException if this does not fit the program
     */
    public TreeState restore(Program program, Commands commands, boolean skipsUnchanged) {
        TreeState state = new TreeState(program, commands, skipsUnchanged);
        new CheckpointReader(state).read(this);
        return state;
    }
}
