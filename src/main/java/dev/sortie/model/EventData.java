package dev.sortie.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.robot.Report;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The data of those events that carry no view of a mission or of the fleet. */
public interface EventData {
    /** The net changes of one tick. */
    record NodeChanges(long tick, long timeMs, List<MissionView.NodeChange> changes) {}

    /** Null stands for an entry that was unset. */
    record BlackboardChange(long tick, Map<String, @Nullable Object> entries) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record ActionChange(
            @Schema(allowableValues = {"started", "feedback", "ended"})
            String phase,

            String id,
            int nodeId,
            String node,
            String type,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            Map<String, Object> inputs,

            Report.@Nullable ActionState state,
            @Nullable Double progress,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            Map<String, @Nullable Object> outputs,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            String message) {}

    record RobotChange(
            String id,
            RobotView.@Nullable LinkState link,
            @Nullable String linkError,
            boolean blocked,
            @Nullable Hold hold,
            boolean deleted) {}

    /** An outside service has stopped answering, or answers again. */
    record ServiceChange(
            String name, boolean answering, @Nullable String error) {}
}
