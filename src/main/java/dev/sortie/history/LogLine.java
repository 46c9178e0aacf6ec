package dev.sortie.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sortie.model.MissionState;
import dev.sortie.model.Wait;
import dev.sortie.robot.Report;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of a log in JSON Lines. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = LogLine.Opening.class, name = "mission"),
    @JsonSubTypes.Type(value = LogLine.Transition.class, name = "node"),
    @JsonSubTypes.Type(value = LogLine.Entries.class, name = "blackboard"),
    @JsonSubTypes.Type(value = LogLine.Telemetry.class, name = "telemetry"),
    @JsonSubTypes.Type(value = LogLine.Action.class, name = "action"),
    @JsonSubTypes.Type(value = LogLine.State.class, name = "state"),
    @JsonSubTypes.Type(value = LogLine.Given.class, name = "command"),
    @JsonSubTypes.Type(value = LogLine.Lost.class, name = "lost"),
    @JsonSubTypes.Type(value = LogLine.Truncated.class, name = "truncated")
})
public sealed interface LogLine {
    /** What every line has. */
    record When(
            @Schema(description = "The ticks so far.") long tick,
            @Schema(description = "The tree's clock.") long timeMs,
            @Schema(format = "date-time") String at) {}

    /** A dry run has no name, robot or author. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Opening(
            @JsonUnwrapped When when,
            String id,
            @Nullable String name,
            @Nullable String robot,
            String tree,
            @Nullable String by,
            @Nullable String retryOf)
            implements LogLine {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Transition(
            @JsonUnwrapped When when,
            int nodeId,
            String node,

            @Schema(allowableValues = {"IDLE", "RUNNING", "SUCCESS", "FAILURE"})
            String previous,

            @Schema(allowableValues = {"IDLE", "RUNNING", "SUCCESS", "FAILURE", "SKIPPED"})
            String status,

            @Nullable Boolean halted,
            @Nullable Long times,
            @Nullable String message)
            implements LogLine {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Entries(@JsonUnwrapped When when, @Nullable Integer subtree, Map<String, @Nullable Object> entries)
            implements LogLine {}

    record Telemetry(@JsonUnwrapped When when, Map<String, @Nullable Object> values) implements LogLine {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Action(
            @JsonUnwrapped When when,

            @Schema(allowableValues = {"started", "halted", "ended", "outputs"})
            String phase,

            @JsonUnwrapped Leaf leaf,
            @Nullable String id,
            @Nullable Map<String, @Nullable Object> inputs,
            Report.@Nullable ActionState state,
            @Nullable String message,
            @Nullable Map<String, @Nullable Object> outputs)
            implements LogLine {}

    /** {@code nodeId} is null for a node of an earlier tree that the present one lacks. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Leaf(@Nullable Integer nodeId, String node, String action) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record State(
            @JsonUnwrapped When when,
            MissionState state,
            @Nullable Wait waitingFor) implements LogLine {}

    record Given(@JsonUnwrapped When when, String command, String by) implements LogLine {}

    record Lost(@JsonUnwrapped When when, String reason) implements LogLine {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Truncated(
            @JsonUnwrapped When when,
            String reason,
            @Nullable Long fromTick) implements LogLine {}
}
