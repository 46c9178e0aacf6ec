package dev.sortie.model;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.Diagnostic;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A mission in full.
 *
 * @param blackboard left out of the answer to a change if there is no room for it
 * @param paused whether a pause is in force, which only a resume lifts. A hold or a preemption alone is none
 * @param ticks times that the tree was traversed
 * @param skippedTicks periods slept through because nothing could have changed
 * @param overruns periods dropped because the tick before was late
 * @param commands the latest that it was given
 * @param nodes in a snapshot event: the nodes that are not as before the first tick
 * @param diagnostics in the answer to a submission: its warnings
 */
public record MissionView(
        @JsonUnwrapped MissionSummary summary,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, Object> blackboard,
        boolean paused,
        long ticks,
        long skippedTicks,
        long overruns,
        List<Activity> actions,
        List<Question> questions,
        List<Given> commands,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<NodeChange> nodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Diagnostic> diagnostics) {

    /** An action that is not over. {@code staleInputs} are those whose entries have changed since it was given them. */
    public record Activity(
            String id,
            int nodeId,
            String node,
            String type,
            Map<String, Object> inputs,
            List<String> staleInputs,
            Phase state,
            @Nullable Double progress,
            String message) {}

    /** A mix-in for Jackson, for the answer to a change when memory is short. */
    @JsonIgnoreProperties("blackboard")
    public interface WithoutBlackboard {}

    public enum Phase {
        /** The robot has not accepted it yet. */
        STARTING,
        RUNNING,
        CANCELING,
        /** Stopped by a pause. */
        SUSPENDED
    }

    /** Without options, any text answers it. */
    public record Question(String id, int nodeId, String node, String question, List<String> options) {}

    public record Given(String command, String by, Instant at) {}

    /** {@code lastResult} is how an idle node's last run ended. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record NodeChange(
            int id,
            String name,

            @Schema(allowableValues = {"IDLE", "RUNNING", "SUCCESS", "FAILURE"})
            String status,

            @Schema(allowableValues = {"SUCCESS", "FAILURE", "SKIPPED", "HALTED"}) @Nullable
            String lastResult) {
        public static NodeChange of(TreeState tree, int id) {
            int last = tree.lastResult(id);
            return new NodeChange(
                    id,
                    tree.program().definition(id).name(),
                    Status.name(tree.status(id)),
                    last == Status.IDLE ? null : Status.name(last));
        }
    }

    /** Without anything that only its checkpoint tells. */
    public static MissionView of(MissionSummary summary) {
        return new MissionView(summary, null, false, 0, 0, 0, List.of(), List.of(), List.of(), null, null);
    }

    public MissionView with(@Nullable List<NodeChange> changed, @Nullable List<Diagnostic> warnings) {
        return new MissionView(
                summary,
                blackboard,
                paused,
                ticks,
                skippedTicks,
                overruns,
                actions,
                questions,
                commands,
                changed,
                warnings);
    }
}
