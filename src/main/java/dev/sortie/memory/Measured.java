package dev.sortie.memory;

import org.jspecify.annotations.Nullable;

/** Something that knows how much of the heap it keeps alive. */
public interface Measured {
    /** At least the bytes that it takes, without {@link #shared}. */
    long heapBytes();

    /** A part that others hold too, and that is counted once for all of them. */
    default @Nullable Measured shared() {
        return null;
    }
}
