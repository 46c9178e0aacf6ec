package dev.sortie.simulation;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.engine.Failure;
import dev.sortie.tree.Diagnostic;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a dry run went.
 *
 * @param status the root's last result, ERROR or CANCELED
 * @param ticks ticks up to the end, those that were skipped included
 * @param skippedTicks ticks that were left out because nothing could have changed
 * @param failure for FAILURE or SKIPPED, where it began
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SimulationResult(
        String status,
        long ticks,
        long skippedTicks,
        long starts,
        long elapsedNanos,
        Map<String, Object> blackboard,
        @Nullable List<Command> commands,
        @Nullable Failure error,
        @Nullable Failure failure,
        List<Diagnostic> diagnostics) {

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Command(
            long tick,
            @Nullable String start,
            @Nullable String halt,
            @Nullable Map<String, Object> inputs) {}
}
