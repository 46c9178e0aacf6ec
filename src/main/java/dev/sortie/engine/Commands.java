package dev.sortie.engine;

import org.jspecify.annotations.Nullable;

/** Receives what a tick asks of the world. */
public interface Commands {
    /**
     * An action starts. Its end is reported with {@link RemoteAction#finish}, which may be called from here.
     *
     * @param run the number of this start among all of the mission's
     * @param inputs to be read with {@link RemoteAction#inputs}
     */
    void start(RemoteAction action, long run, @Nullable Object[] inputs);

    void halt(RemoteAction action, long run);

    /** Whether an action that an interruption cuts short may be started again. */
    default boolean isRepeatable(RemoteAction action) {
        return action.isRepeatable();
    }

    /** Whether a robot's halted action goes on until {@link Interruption#STOPS_CONFIRMED} says otherwise. */
    default boolean confirmsStops() {
        return false;
    }

    /** The same for one action, which is being halted. */
    default boolean confirmsStop(RemoteAction action) {
        return confirmsStops();
    }

    /** An action that nothing provides has succeeded at once. */
    default void standIn(RemoteAction action, @Nullable Object[] inputs) {}
}
