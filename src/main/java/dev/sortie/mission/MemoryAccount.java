package dev.sortie.mission;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sortie.common.Refusal;
import dev.sortie.script.Values;

/** The memory that is counted against one mission. Bytes are those of {@link Values#bytes}. */
public interface MemoryAccount {
    /** Throws {@link Refusal} if there is no room to write this much to the blackboard. */
    void requireRoomToWrite(long bytes);

    /** Takes note of the blackboard's new size. Returns false if the process cannot afford a blackboard this large. */
    @CanIgnoreReturnValue
    boolean resize(long bytes);

    /** The mission has left the process. */
    void release();
}
