package dev.sortie.script;

import org.jspecify.annotations.Nullable;

/** Says what the names in a script stand for. */
public interface Names {
    /** The value of a named constant, or null. Constants hide entries. */
    @Nullable
    Object constant(String name);

    Reference read(String name);

    /** The slot that an assignment writes. */
    int write(String name);

    /** Whether some node's port names this slot, so that {@code =} may give it its first value. Asked while ticking. */
    boolean isDeclared(int slot);

    /** Hears of the memory that the compiled script takes, but for the references that {@link #read} gave. */
    default void count(long bytes) {}

    /** What a compiled script keeps, and asks only for {@link #constant} and {@link #isDeclared}. */
    default Names forTicks() {
        return this;
    }
}
