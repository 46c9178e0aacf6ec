package dev.sortie.shard;

import dev.sortie.common.Json;
import dev.sortie.model.Hold;
import dev.sortie.store.Change;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * The stored states of robots that this process does not have, such as one that was left out of the configuration. Each
 * gets its holds and unconfirmed stops back when it is added. Belongs to the shard's loop.
 */
final class AbsentRobots {
    private final ShardWriter writer;

    /** Also read on the journal's thread. */
    private final Map<String, RobotState> states = new ConcurrentHashMap<>();

    AbsentRobots(ShardWriter writer) {
        this.writer = writer;
    }

    void keep(String robot, RobotState state) {
        states.put(robot, state);
    }

    void hold(String robot, Hold hold) {
        change(robot, state -> state.with(hold));
    }

    void idleTreeCanceled(String robot) {
        change(robot, state -> new RobotState(state.stops(), state.hadStop(), state.holds(), true));
    }

    private void change(String robot, UnaryOperator<RobotState> change) {
        states.put(robot, change.apply(states.getOrDefault(robot, RobotState.NONE)));
        writer.commitLatest(() -> {
            RobotState latest = states.get(robot);
            return latest == null ? List.of() : List.of(new Change.PutRobotState(robot, Json.write(latest)));
        });
    }

    /** Call it after the robot's missions are recovered, and before any of them goes on. */
    void arrived(RobotQueue queue) {
        RobotState state = states.remove(queue.session().spec().id());
        if (state != null) {
            queue.restoreState(state);
            // A write from change() that is still waiting no longer finds the robot here, and writes nothing.
            queue.storeState();
        }
    }
}
