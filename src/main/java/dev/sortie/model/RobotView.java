package dev.sortie.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.common.Labels;
import dev.sortie.robot.IdleTree;
import dev.sortie.robot.Report;
import dev.sortie.robot.RobotSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A robot as users see it. It holds no credentials.
 *
 * @param linkError why it is offline
 * @param configured whether it comes from configuration, so that the API cannot change it
 * @param telemetryAgeMs the time since its last report
 * @param mission the mission that has it
 * @param currentMission what that mission is doing, unless it is parked
 * @param queue the first of the missions that wait for it, in the order in which they will have it
 * @param preemptedCount how many of the missions that wait for it have had it before
 * @param blocked whether a cancel is overdue, so that it takes no work
 * @param hold the strongest of its holds, or null
 * @param holds all its holds and the fleet's, the strongest kind first, and of one kind the oldest
 * @param idleError why its idle tree could not be started
 * @param nodes the leaves that it offers; only where a single robot is asked for
 */
public record RobotView(
        String id,
        String adapter,
        @Nullable String url,
        boolean configured,
        LinkState link,
        @Nullable String linkError,
        Map<String, @Nullable Object> telemetry,
        @Nullable Long telemetryAgeMs,
        @Nullable String mission,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CurrentMission currentMission,
        List<String> queue,
        int queueLength,
        int preemptedCount,
        boolean blocked,
        List<String> unconfirmedCancels,
        @Nullable Hold hold,
        List<Hold> holds,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String afterFailure,
        Map<String, String> labels,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable IdleTree idle,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String idleError,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Report.Leaf> nodes) {

    public RobotView {
        labels = Labels.of(labels);
    }

    public enum LinkState {
        ONLINE,
        OFFLINE
    }

    public record CurrentMission(
            String name, MissionState state, @Nullable Wait waitingFor) {
        public static CurrentMission of(MissionSummary mission) {
            return new CurrentMission(mission.name(), mission.state(), mission.waitingFor());
        }
    }

    /** A robot that is stored, and that nobody has tried to reach yet. */
    public static RobotView unconnected(RobotSpec robot) {
        return new RobotView(
                robot.id(),
                robot.adapter(),
                robot.url(),
                false,
                LinkState.OFFLINE,
                null,
                Map.of(),
                null,
                null,
                null,
                List.of(),
                0,
                0,
                false,
                List.of(),
                null,
                List.of(),
                robot.afterFailure(),
                robot.labels(),
                robot.idle(),
                null,
                null);
    }

    public RobotView withoutUrl() {
        return new RobotView(
                id,
                adapter,
                null,
                configured,
                link,
                linkError,
                telemetry,
                telemetryAgeMs,
                mission,
                currentMission,
                queue,
                queueLength,
                preemptedCount,
                blocked,
                unconfirmedCancels,
                hold,
                holds,
                afterFailure,
                labels,
                idle,
                idleError,
                nodes);
    }
}
