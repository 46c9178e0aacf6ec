package dev.sortie.simulation;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.NodeDefinition;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a dry run went.
 *
 * @param status the root's last result, ERROR, CANCELED, or PAUSED if it stood still after the last tick
 * @param ticks ticks up to the end, those that were skipped or fell into a pause included
 * @param skippedTicks ticks that were left out because nothing could have changed
 * @param failure for FAILURE or SKIPPED, where it began
 * @param unscripted the leaves that ran and that the scenario says nothing about
 * @param log the lines of a mission's log, if they were asked for
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SimulationResult(
        @Schema(allowableValues = {"RUNNING", "SUCCESS", "FAILURE", "SKIPPED", "ERROR", "CANCELED", "PAUSED"})
        String status,

        long ticks,
        long skippedTicks,
        long starts,
        long elapsedNanos,
        Map<String, Object> blackboard,
        @Nullable List<Command> commands,
        @Nullable Failure error,
        @Nullable Failure failure,
        List<Diagnostic> diagnostics,
        List<NodePlace> unscripted,

        @ArraySchema(schema = @Schema(ref = "LogLine")) @Nullable
        List<Map<String, Object>> log) {
    static final int MAX_UNSCRIPTED = 500;

    /** Why the run did not succeed: its error, or else its failure. Null if it has neither. */
    public @Nullable Failure cause() {
        return error != null ? error : failure;
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Command(
            long tick,
            @Nullable String start,
            @Nullable String halt,
            @Nullable Map<String, Object> inputs,
            @JsonIgnore int nodeId) {}

    /** {@code node} is its path. */
    public record NodePlace(int nodeId, String node, String type, String file, int line) {
        public static NodePlace of(Program program, int id) {
            NodeDefinition node = program.definition(id);
            return new NodePlace(
                    id,
                    program.path(id),
                    node.model().id(),
                    node.place().file(),
                    node.place().line());
        }
    }
}
