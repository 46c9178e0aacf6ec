package dev.sortie.engine;

/** A control that goes on where it was when it is next run, even after a halt or a failure. */
public interface KeepsPlace {
    /** Makes the next run begin at the first child. The node does not run. */
    void forgetPlace(TreeState state);
}
