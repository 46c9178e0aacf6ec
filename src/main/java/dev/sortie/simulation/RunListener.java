package dev.sortie.simulation;

import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.HistoryEntry;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows a dry run, in the terms of a mission's record. Entries come after the tick or halt that caused them. */
public interface RunListener {
    /** Called before anything else, with the state that the run keeps changing. */
    void began(TreeState tree);

    /** {@code atMs} is the scenario's time. */
    void ticked(long atMs);

    void entry(long atMs, HistoryEntry entry);

    /** An action that nothing provides has succeeded at once. Called within the tick. */
    default void stoodIn(RemoteAction action, long run, Map<String, Object> inputs) {}

    /** What the result is to have as its log. */
    default @Nullable List<Map<String, Object>> log() {
        return null;
    }
}
