package dev.sortie.mission;

import dev.sortie.model.Capabilities;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.Wait;
import dev.sortie.robot.session.RobotSession;
import org.jspecify.annotations.Nullable;

/** A mission's robot, which it shares with others. */
public interface MissionRobot {
    RobotSession session();

    /** What the robot offers, as far as it has said. */
    default Capabilities offer() {
        return Capabilities.of(session().isSimulated(), session().leaves());
    }

    /** What keeps a queued or preempted mission from having the robot. Null until its link has first been tried. */
    @Nullable
    Wait obstacle(MissionSummary mission);

    /** Whether a hold stops this mission as a pause would. */
    boolean holdStops(MissionSummary mission);

    /** The robot may be in a bad state after a mission, so the missions that wait for it should go on waiting. */
    void holdAfterFailure(String reason);

    /** Someone has cancelled the mission of the robot's idle tree. */
    void idleTreeCanceled();

    /** Something has changed that bears on whose turn it is. The robot looks at that once the present task is done. */
    void turnsMayChange();
}
