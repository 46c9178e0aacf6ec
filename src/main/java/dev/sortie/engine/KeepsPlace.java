package dev.sortie.engine;

import dev.sortie.script.Reference;
import org.jspecify.annotations.Nullable;

/** A control that goes on where it was when it is next run, even after a halt or a failure. */
public interface KeepsPlace {
    /** Makes the next run begin at the first child. The node does not run. */
    void forgetPlace(TreeState state);

    /** The entry that holds the place, or null if the node itself does. */
    default @Nullable Reference placeEntry() {
        return null;
    }
}
