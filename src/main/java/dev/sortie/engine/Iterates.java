package dev.sortie.engine;

import java.util.List;

/** A node whose place is an index into a list. */
public interface Iterates {
    /** The items that this run has begun so far. */
    List<?> itemsTaken(TreeState state);
}
