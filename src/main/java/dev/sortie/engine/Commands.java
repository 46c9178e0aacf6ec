package dev.sortie.engine;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Receives what a tick asks of the world. */
public interface Commands {
    String TIMED_OUT = "not all parties arrived in time";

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

    /** An action has failed without being sent, as its inputs are missing or unfit. */
    default void notSent(RemoteAction action, String reason) {}

    /** An action that nothing provides has succeeded at once. */
    default void standIn(RemoteAction action, @Nullable Object[] inputs) {}

    /** A {@link WithResource} is done with the grant that this run got. */
    default void release(RemoteAction action, long run, GrantEnd end) {}

    /** An action's time is up, and its target decides whether it has succeeded first. Repeated until it has. */
    default void expire(TreeState state, RemoteAction action) {
        action.finish(state, false, Map.of(), TIMED_OUT);
    }
}
