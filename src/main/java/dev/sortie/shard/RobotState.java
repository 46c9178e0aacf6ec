package dev.sortie.shard;

import dev.sortie.common.Json;
import dev.sortie.model.Hold;
import dev.sortie.robot.session.UnconfirmedStop;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/**
 * What is stored of a robot beside its settings. The names in here are the stored format.
 *
 * @param hadStop whether an earlier stop went unconfirmed or was released, so that a release must say which it means
 * @param holds the oldest first. The fleet's is not among them
 * @param idleDone whether its idle tree must wait until it has had another mission or is resumed
 */
record RobotState(List<UnconfirmedStop> stops, boolean hadStop, List<Hold> holds, Boolean idleDone) {
    static final RobotState NONE = new RobotState(List.of(), false, List.of(), false);

    private static final Logger LOG = LoggerFactory.getLogger(RobotState.class);

    RobotState {
        idleDone = Boolean.TRUE.equals(idleDone);
    }

    static RobotState read(String robot, String json) {
        try {
            return Json.read(json, RobotState.class);
        } catch (JacksonException e) {
            LOG.error(
                    "The stored state of robot {} is damaged. What it still runs is cancelled when it connects", robot);
            return NONE;
        }
    }

    /** The hold takes the place of those of the same kind. */
    RobotState with(Hold hold) {
        return new RobotState(
                stops,
                hadStop,
                Stream.concat(holds.stream().filter(other -> other.kind() != hold.kind()), Stream.of(hold))
                        .toList(),
                idleDone);
    }
}
