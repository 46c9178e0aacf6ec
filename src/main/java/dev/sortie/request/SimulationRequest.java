package dev.sortie.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sortie.model.Command;
import dev.sortie.model.OnPreempt;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /simulations}. */
@Schema(
        example = "{\"tree\": \"<root BTCPP_format='4'><BehaviorTree ID='Main'><Dock/></BehaviorTree></root>\","
                + " \"actions\": {\"Dock\": [{\"ms\": 500}]}}")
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
        Long cancelAtMs,

        @Schema(description = "What an operator tells the mission, and when.") @Nullable
        List<@NotNull @Valid OperatorCommand> operator,

        @Schema(description = "When more urgent missions ask for the robot, and for how long each then has it.")
        @Nullable
        List<@NotNull @Valid Preemption> preemptions,

        @Schema(defaultValue = "ask") @Nullable OnPreempt onPreempt,

        @Schema(description = "Each goes to the oldest open question, or else to the next.") @Nullable
        List<@NotNull @Valid TimedAnswer> answers,

        @Min(1) @Nullable Long timeoutMs,
        @Schema(defaultValue = "300000") @Min(1) @Nullable Long cleanupTimeoutMs,

        @Schema(description = "Times at which the tree is ticked before its period is over.") @Nullable
        List<@NotNull @Min(0) Long> ticksAtMs,

        @Schema(description = "Also answer with the log that a mission has.", defaultValue = "false") @Nullable
        Boolean log)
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
            @Nullable String message,

            @Schema(description = "How long the robot takes to confirm a halt.") @Min(0) @Nullable
            Long stopMs) {

        Scenario.ActionRun toRun() {
            return new Scenario.ActionRun(
                    requireNonNullElse(ms, 0L),
                    status != Outcome.FAILURE,
                    Values.ofEach(requireNonNullElse(outputs, Map.of())),
                    requireNonNullElse(message, ""),
                    requireNonNullElse(stopMs, 0L));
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

    public enum Verb {
        @JsonProperty("pause")
        PAUSE,
        @JsonProperty("resume")
        RESUME,
        @JsonProperty("cancel")
        CANCEL,
        @JsonProperty("force-cancel")
        FORCE_CANCEL
    }

    public record OperatorCommand(
            @Min(0) @Nullable Long atMs, @NotNull Verb command) {
        Scenario.OperatorCommand toCommand() {
            return new Scenario.OperatorCommand(requireNonNullElse(atMs, 0L), Command.valueOf(command.name()));
        }
    }

    public record Preemption(
            @Min(0) @Nullable Long atMs, @NotNull @Min(1) Long ms) {
        Scenario.Preemption toPreemption() {
            return new Scenario.Preemption(requireNonNullElse(atMs, 0L), ms);
        }
    }

    public record TimedAnswer(
            @Min(0) @Nullable Long atMs, @NotNull String answer) {
        Scenario.Answer toAnswer() {
            return new Scenario.Answer(requireNonNullElse(atMs, 0L), answer);
        }
    }

    public boolean wantsLog() {
        return Boolean.TRUE.equals(log);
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
                requireNonNullElse(ticksAtMs, List.of()),
                interventions());
        for (String leaf : scenario.actions().keySet()) {
            if (scenario.conditions().containsKey(leaf)) {
                throw new ScriptException(Values.describe(leaf) + " stands under both actions and conditions");
            }
        }
        return scenario;
    }

    private Scenario.Interventions interventions() {
        List<Scenario.OperatorCommand> commands = new ArrayList<>(convert(operator, OperatorCommand::toCommand));
        if (cancelAtMs != null) {
            commands.add(new Scenario.OperatorCommand(cancelAtMs, Command.CANCEL));
        }
        return new Scenario.Interventions(
                commands,
                convert(preemptions, Preemption::toPreemption),
                requireNonNullElse(onPreempt, Scenario.Interventions.NONE.onPreempt()),
                convert(answers, TimedAnswer::toAnswer),
                timeoutMs,
                requireNonNullElse(cleanupTimeoutMs, Scenario.Interventions.NONE.cleanupTimeoutMs()));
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
