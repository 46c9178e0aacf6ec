package dev.sortie.mission.action;

import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The mission, as its open actions see it. Its methods that change something are called only when a target or a timer
 * has news.
 */
public interface ActionOwner {
    TreeState tree();

    /** Whether the tree is being ticked and has seen every input, so that what it asked for still stands. */
    boolean isTreeUpToDate();

    /** Whether the tree is being ticked. */
    boolean isTreeRunning();

    /** Whether the mission only waits for its actions to stop, and has no clean-up left. */
    boolean isClosing();

    ServiceCalls serviceCalls();

    MissionClaims claims();

    /** Gives the tree an action's result. */
    void finished(RemoteAction node, long run, boolean success, Map<String, @Nullable Object> outputs, String message);

    /** False if the robot says that this action is not repeatable. It may not have said so when the tree was loaded. */
    boolean robotRepeats(String type);

    /** Whether the mission has been given a cancel. */
    boolean isCanceled();

    /** A start is being sent to the robot. */
    void startSent();

    /** An action is over, or one that a pause stopped may be started again. */
    void actionsChanged();

    /**
     * An action from before a restart was {@code canceled} or is forgotten, and the mission does not know why. A
     * canceled one is suspended, and a forgotten one fails.
     */
    void stopUnexplained(RemoteAction node, boolean canceled);

    void cancelOverdue(RemoteAction node);
}
