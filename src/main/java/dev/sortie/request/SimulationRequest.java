package dev.sortie.request;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.simulation.Scenario;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /simulations}. */
public record SimulationRequest(
        @Nullable String tree,
        @Nullable Map<String, @NotNull String> files,
        @Nullable String mainTree,
        @Nullable String treeName,
        @Min(1) @Nullable Integer treeVersion,
        @Nullable Map<String, @Nullable Object> blackboard,

        @Schema(defaultValue = "10") @Min(1) @Max(10_000) @Nullable
        Integer tickPeriodMs,

        @Schema(defaultValue = "10000") @Min(1) @Max(1_000_000_000_000L) @Nullable
        Long maxTicks,

        @Nullable Map<String, @NotEmpty List<@NotNull @Valid ActionRun>> actions,
        @Nullable Map<String, @NotNull List<@NotNull @Valid ConditionChange>> conditions,
        @Nullable List<@NotNull @Valid Write> writes,
        @Nullable List<@NotNull @Valid Write> telemetry,
        @Schema(defaultValue = "true") @Nullable Boolean skipUnchanged,
        @Schema(defaultValue = "true") @Nullable Boolean trace,

        @Schema(description = "When an operator cancels the run.") @Min(0) @Nullable
        Long cancelAtMs)
        implements TreeBody {

    private static final long DEFAULT_MAX_TICKS = 10_000;

    public enum Outcome {
        SUCCESS,
        FAILURE
    }

    public record ActionRun(
            @Min(0) @Nullable Long ms,
            @Nullable Outcome status,
            @Nullable Map<String, @Nullable Object> outputs,
            @Nullable String message) {

        Scenario.ActionRun toRun() {
            return new Scenario.ActionRun(
                    requireNonNullElse(ms, 0L),
                    status != Outcome.FAILURE,
                    Values.ofEach(requireNonNullElse(outputs, Map.of())),
                    requireNonNullElse(message, ""));
        }
    }

    public record ConditionChange(
            @Min(0) @Nullable Long atMs, @NotNull Boolean value) {
        Scenario.Change toChange() {
            return new Scenario.Change(requireNonNullElse(atMs, 0L), value);
        }
    }

    public record Write(
            @Min(0) @Nullable Long atMs,
            @NotBlank String key,
            @Nullable Object value) {
        Scenario.Write toWrite() {
            return new Scenario.Write(requireNonNullElse(atMs, 0L), key, value == null ? null : Values.of(value));
        }
    }

    public Scenario scenario() {
        Scenario scenario = new Scenario(
                Values.ofEach(requireNonNullElse(blackboard, Map.of())),
                requireNonNullElse(tickPeriodMs, DEFAULT_PERIOD_MS),
                requireNonNullElse(maxTicks, DEFAULT_MAX_TICKS),
                convertEach(actions, ActionRun::toRun),
                convertEach(conditions, ConditionChange::toChange),
                convert(writes, Write::toWrite),
                convert(telemetry, Write::toWrite),
                !Boolean.FALSE.equals(skipUnchanged),
                !Boolean.FALSE.equals(trace),
                cancelAtMs);
        for (String leaf : scenario.actions().keySet()) {
            if (scenario.conditions().containsKey(leaf)) {
                throw new ScriptException(Values.describe(leaf) + " stands under both actions and conditions");
            }
        }
        return scenario;
    }

    private static <A, B> List<B> convert(@Nullable List<A> items, Function<A, B> conversion) {
        return items == null ? List.of() : items.stream().map(conversion).toList();
    }

    private static <A, B> Map<String, List<B>> convertEach(
            @Nullable Map<String, List<A>> lists, Function<A, B> conversion) {
        Map<String, List<B>> converted = new TreeMap<>();
        if (lists != null) {
            lists.forEach((leaf, items) -> converted.put(leaf, convert(items, conversion)));
        }
        return converted;
    }
}
