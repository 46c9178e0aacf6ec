package dev.sortie.mission;

import dev.sortie.model.Wait;
import dev.sortie.robot.session.RobotSession;
import org.jspecify.annotations.Nullable;

/** A mission's robot, which it shares with others. */
public interface MissionRobot {
    RobotSession session();

    /** What keeps a queued or preempted mission from having the robot. Null until its link has first been tried. */
    @Nullable
    Wait obstacle(String missionId);
}
