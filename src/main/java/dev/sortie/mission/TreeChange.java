package dev.sortie.mission;

import dev.sortie.common.Refusal;
import dev.sortie.engine.ActionTarget;
import dev.sortie.engine.NodeMatch;
import dev.sortie.engine.StateTransfer;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.MissionSnapshot;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionView;
import java.util.List;

/** What a mission that stands still would be with another tree. Making one changes nothing. */
public final class TreeChange {
    private final NodeMatch match;
    private final TreeCheckpoint state;

    /** Throws {@link Refusal} if the mission cannot have the tree. */
    public TreeChange(MissionSnapshot mission, NodeMatch match) {
        requireStill(mission);
        if (mission.tree().program() != match.from()) {
            throw Refusal.conflict("The mission was given another tree in the meantime.");
        }
        this.match = match;
        try {
            state = StateTransfer.of(mission.tree(), match);
            state.restore(match.to(), MissionSnapshot.NO_COMMANDS, true);
        } catch (IllegalArgumentException e) {
            throw Refusal.conflict(String.valueOf(e.getMessage()));
        }
    }

    public static void requireStill(MissionSnapshot mission) {
        MissionState state = mission.summary().state();
        if ((state != MissionState.QUEUED && state != MissionState.PAUSED)
                || mission.progress().ending() != null) {
            throw Refusal.conflict("The mission is " + (mission.progress().ending() != null ? "ending" : state)
                    + ". Only one that is QUEUED or PAUSED can have another tree.");
        }
    }

    /** Whether a pause is still waiting for the robot to stop, or for a service to answer. */
    public static boolean isStopping(MissionSnapshot mission) {
        return mission.progress().actions().stream()
                .anyMatch(action -> action.phase() == MissionView.Phase.CANCELING
                        || (action.phase() == MissionView.Phase.RUNNING
                                && action.nodeIn(mission.tree().program()).target() == ActionTarget.SERVICE));
    }

    public Checkpoint checkpoint(Checkpoint.Progress progress) {
        List<Checkpoint.OpenAction> actions = progress.actions().stream()
                .filter(action -> !StateTransfer.startsAfresh(match, action.nodeIn(match.from())))
                .map(action -> action.at(match.counterpart(action.node())))
                .toList();
        return new Checkpoint(Checkpoint.FORMAT, progress.withActions(actions), state);
    }
}
