package dev.sortie.shard;

import dev.sortie.model.Hold;
import dev.sortie.robot.session.UnconfirmedStop;
import java.util.List;

/**
 * What is stored of a robot beside its settings. The names in here are the stored format.
 *
 * @param hadStop whether an earlier stop went unconfirmed or was released, so that a release must say which it means
 * @param holds at most one of each kind. The fleet's is not among them
 */
record RobotState(List<UnconfirmedStop> stops, boolean hadStop, List<Hold> holds) {
    static final RobotState NONE = new RobotState(List.of(), false, List.of());
}
