package dev.sortie.shard;

import dev.sortie.robot.session.UnconfirmedStop;
import java.util.List;

/**
 * What is stored of a robot beside its settings. The names in here are the stored format.
 *
 * @param hadStop whether an earlier stop went unconfirmed or was released, so that a release must say which it means
 */
record RobotState(List<UnconfirmedStop> stops, boolean hadStop) {
    static final RobotState NONE = new RobotState(List.of(), false);
}
