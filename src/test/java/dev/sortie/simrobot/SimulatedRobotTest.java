package dev.sortie.simrobot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.robot.Answer;
import dev.sortie.robot.Report;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.Report.ActionStatus;
import dev.sortie.robot.Start;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SimulatedRobotTest {
    private final List<String> started = new ArrayList<>();
    private final SimulatedRobot robot = new SimulatedRobot("boot-1", Behavior.DEFAULT, new RobotObserver() {
        @Override
        public void started(Start start) {
            started.add(start.id());
        }
    });

    @Test
    void drivesWithProgressAndDrainsTheBattery() {
        start("a", "DriveTo", Map.of("goal", "gate"), 0);

        Report halfway = robot.changes(300);
        assertThat(halfway.actions()).extracting(ActionStatus::progress).containsExactly(0.5);
        assertThat(halfway.telemetry())
                .containsEntry("pose", Map.of("x", 3L, "y", 0L))
                .containsEntry("docked", false);

        Report arrived = robot.changes(600);
        assertThat(arrived.actions())
                .containsExactly(new ActionStatus("a", ActionState.SUCCEEDED, null, Map.of("distance", 6.0), ""));
        assertThat(arrived.telemetry()).containsEntry("battery", 46.0).doesNotContainKey("docked");
    }

    @Test
    void reachesTheDockAndChargesWithAnEmptyBattery() {
        start("a", "DriveTo", Map.of("goal", "20;20"), 0);
        start("b", "DriveTo", Map.of("goal", List.of(-20, -20)), 3000);
        assertThat(robot.changes(4000).actions())
                .extracting(ActionStatus::message)
                .contains("the battery is empty");
        assertThat(start("c", "Charge", Map.of(), 4000).message()).isEqualTo("the robot is not docked");

        start("d", "Dock", Map.of(), 4000);
        start("e", "Charge", Map.of(), 7000);

        assertThat(robot.changes(9000).telemetry())
                .containsEntry("battery", 100.0)
                .containsEntry("docked", true);
    }

    @Test
    void neverStartsAnIdTwiceOrAfterItsCancel() {
        start("a", "Work", Map.of(), 0);
        start("a", "Work", Map.of(), 50);
        start("a", "Work", Map.of(), 500);
        assertThat(robot.cancel("b", 1, 500)).isEqualTo(Answer.UNKNOWN);
        start("b", "Work", Map.of(), 500);

        assertThat(started).containsExactly("a");
        assertThat(robot.everything().actions())
                .extracting(ActionStatus::state)
                .containsExactly(ActionState.SUCCEEDED, ActionState.CANCELED);
    }

    @Test
    void refusesALowerEpochAnotherBootAndASecondDrive() {
        robot.hear(2, 0);
        assertThat(start("a", "Work", Map.of(), 0).message()).contains("taken the robot over");
        assertThat(robot.cancel("a", 1, 0).kind()).isEqualTo(Answer.Kind.REFUSED);

        robot.reboot("boot-2", 0);
        assertThat(robot.start(new Start("b", "Work", Map.of(), "m", 1, "boot-1"), 0)
                        .message())
                .contains("restarted");

        start("c", "DriveTo", Map.of("goal", "gate"), 0);
        assertThat(start("d", "Dock", Map.of(), 0).message()).isEqualTo("the robot is busy with DriveTo");
        assertThat(started).containsExactly("c");
    }

    @Test
    void stopsWhereItIsWhenHeartbeatsCease() {
        start("a", "DriveTo", Map.of("goal", Map.of("x", 20, "y", 0), "speed", 0.5), 0);
        robot.hear(1, 1000);

        Report report = robot.changes(60_000);

        assertThat(report.actions()).extracting(ActionStatus::state).containsExactly(ActionState.FAILED);
        assertThat(report.telemetry())
                .containsEntry("pose", Map.of("x", 13L, "y", 0L))
                .containsEntry("speed", 0.0);
    }

    private Answer start(String id, String type, Map<String, Object> inputs, long now) {
        return robot.start(new Start(id, type, inputs, "m", 1, null), now);
    }
}
