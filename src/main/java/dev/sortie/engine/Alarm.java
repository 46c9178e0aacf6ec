package dev.sortie.engine;

/** A node whose deadline takes effect before a tick starts, whether or not that tick reaches the node. */
public interface Alarm {
    long NONE = Long.MAX_VALUE;

    /** The pending deadline, or {@link #NONE}. Announce a new one with {@link TreeState#setAlarm}. */
    long deadline(TreeState state);

    /** Called once the deadline has passed. Afterwards it must no longer be pending. */
    void ring(TreeState state);
}
