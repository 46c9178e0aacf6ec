package dev.sortie.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.model.MissionState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a replay went.
 *
 * @param matches null if no difference was found but the replay could not reach the end, which {@code incomplete} explains
 * @param state the mission's state at the checkpoint that the record reaches
 * @param fromTick the first tick that was replayed
 * @param ticks the number of ticks that were replayed
 * @param difference the first difference that was found
 * @param consequence after a difference in the blackboard, the first in commands or result, if any
 * @param lost what the record no longer has of the stretch that was asked for. The rest was replayed
 * @param unrecordedTelemetry what only the edited tree reads. The record does not hold it, so the replay finds it missing
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ReplayReport(
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Boolean matches,
        boolean edited,
        MissionState state,
        long fromTick,
        long ticks,
        @Nullable Difference difference,
        @Nullable Difference consequence,
        @Nullable String incomplete,
        @Nullable String lost,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> unrecordedTelemetry) {}
