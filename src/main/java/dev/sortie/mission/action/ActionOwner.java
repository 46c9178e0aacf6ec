package dev.sortie.mission.action;

import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The mission, as its open actions see it. Its methods that change something are called only when a target or a timer has news. */
public interface ActionOwner {
    TreeState tree();

    /** Whether the tree is being ticked and has seen every input, so that what it asked for still stands. */
    boolean isTreeUpToDate();

    /** Whether the tree is being ticked. */
    default boolean isTreeRunning() {
        return isTreeUpToDate();
    }

    /** Whether the mission only waits for its actions to stop, and has no clean-up left. */
    default boolean isClosing() {
        return false;
    }

    ServiceCalls serviceCalls();

    MissionClaims claims();

    /** Gives the tree an action's result. */
    void finished(RemoteAction node, long run, boolean success, Map<String, @Nullable Object> outputs, String message);

    /** False if the robot says that this action is not repeatable. It may not have said so when the tree was loaded. */
    default boolean robotRepeats(String type) {
        return true;
    }

    default boolean isCanceled() {
        return false;
    }

    /** A start is being sent to the robot. */
    default void startLeaves() {}

    /** An action is over, or one that a pause stopped may be started again. */
    void actionsChanged();

    /**
     * An action from before a restart was {@code canceled} or is forgotten, and the mission does not know why. A
     * canceled one is suspended, and a forgotten one fails.
     */
    void stopUnexplained(RemoteAction node, boolean canceled);

    void cancelOverdue(RemoteAction node);
}
