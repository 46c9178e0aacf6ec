package dev.sortie.mission.action;

import dev.sortie.engine.Commands;
import dev.sortie.engine.RemoteAction;
import dev.sortie.robot.Report;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hears what happens to a mission's actions, in order to report it. */
public interface ActionListener {
    void startedByTree(RemoteAction node, long run, Map<String, Object> inputs);

    void haltedByTree(RemoteAction node, long run);

    /**
     * An action that a simulated robot lacks has succeeded at once. {@code inputs} are as {@link Commands} gets them.
     */
    void stoodIn(RemoteAction node, long run, @Nullable Object[] inputs);

    void began(Attempt attempt);

    void progressed(Attempt attempt, Report.ActionStatus status);

    void ended(Attempt attempt, Report.ActionStatus status);
}
