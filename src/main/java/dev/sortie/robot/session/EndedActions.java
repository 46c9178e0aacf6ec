package dev.sortie.robot.session;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A robot's latest ended actions. They are kept to tell a late or repeated report from an action that is unknown. */
final class EndedActions {
    private static final int KEPT = 64;

    private final Map<String, RobotAction> byId = new LinkedHashMap<>();

    @Nullable
    RobotAction find(String id) {
        return byId.get(id);
    }

    /** Forgets the oldest ones, unless their result may still be reported. */
    void add(RobotAction action, long now) {
        byId.put(action.id, action);
        Iterator<RobotAction> oldestFirst = byId.values().iterator();
        while (byId.size() > KEPT && oldestFirst.next().resultDueBy() < now) {
            oldestFirst.remove();
        }
    }
}
