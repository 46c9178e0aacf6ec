package dev.sortie.mission.checkpoint;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.model.MissionSummary;
import dev.sortie.store.Change;

/** How the parts of a mission ask for a checkpoint. Checkpoints are numbered by their revision, from 1. */
public interface Checkpoints {
    /** Has a checkpoint taken once the loop's present task is done. Returns its revision. */
    @CanIgnoreReturnValue
    long request();

    /** Requests a checkpoint that also tells the fleet's event stream of a change of state. */
    void announce(MissionSummary summary);

    /**
     * Requests a checkpoint that stands or falls with a change. {@code then} runs on the loop once both are on disk.
     */
    void attach(Change change, Runnable then);

    boolean isStored(long revision);

    /** Whether a checkpoint is on its way to the store. */
    boolean isWriting();
}
