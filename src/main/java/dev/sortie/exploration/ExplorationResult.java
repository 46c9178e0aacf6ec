package dev.sortie.exploration;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.tree.Diagnostic;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an exploration found.
 *
 * @param message the verdict in a sentence
 * @param rule the one that is broken
 * @param scenario a shortest body for a simulation, whose last tick breaks the rule
 * @param commands the starts and halts of that simulation
 * @param status that of the simulation after its last tick
 * @param neverRuns the topmost nodes that cannot run; only after a whole search
 * @param neverEnds only after a whole search that found such a state
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ExplorationResult(
        Verdict verdict,
        String message,
        long states,
        long transitions,
        long elapsedNanos,
        @Nullable String rule,
        @Schema(ref = "SimulationRequest") @Nullable Map<String, Object> scenario,
        @Nullable List<SimulationResult.Command> commands,
        @JsonIgnore @Nullable String status,
        @Nullable List<SimulationResult.NodePlace> neverRuns,
        @Nullable DeadEnd neverEnds,
        List<Diagnostic> diagnostics) {

    public enum Verdict {
        @JsonProperty("holds")
        HOLDS,
        @JsonProperty("broken")
        BROKEN,
        /** No rule was seen to break, and not everything could be tried. */
        @JsonProperty("unknown")
        UNKNOWN
    }

    /**
     * The states from which only a cancel can end the mission, or nothing.
     *
     * @param running the innermost nodes that run in the nearest such state
     * @param scenario a shortest way there
     */
    public record DeadEnd(
            long states,
            List<SimulationResult.NodePlace> running,
            @Schema(ref = "SimulationRequest") Map<String, Object> scenario) {}

    /** The diagnostics, and one for each node that never runs or is left running for good. */
    public List<Diagnostic> warnings() {
        List<Diagnostic> all = new ArrayList<>(diagnostics);
        requireNonNullElse(neverRuns, List.<SimulationResult.NodePlace>of())
                .forEach(node -> all.add(warning("never-runs", node, "'" + node.node() + "' can never run.")));
        if (neverEnds != null) {
            neverEnds
                    .running()
                    .forEach(node -> all.add(warning(
                            "never-ends",
                            node,
                            "The mission can come to a state, with '" + node.node()
                                    + "' running, from which it cannot end by itself.")));
        }
        return all;
    }

    private static Diagnostic warning(String code, SimulationResult.NodePlace node, String message) {
        return new Diagnostic(Diagnostic.Severity.WARNING, code, node.file(), node.line(), node.node(), message);
    }

    /** The same, with the fields that give a simulation its tree at the head of each scenario. */
    public ExplorationResult withTree(Map<String, Object> fields) {
        return new ExplorationResult(
                verdict,
                message,
                states,
                transitions,
                elapsedNanos,
                rule,
                scenario == null ? null : joined(fields, scenario),
                commands,
                status,
                neverRuns,
                neverEnds == null
                        ? null
                        : new DeadEnd(neverEnds.states(), neverEnds.running(), joined(fields, neverEnds.scenario())),
                diagnostics);
    }

    private static Map<String, Object> joined(Map<String, Object> first, Map<String, Object> second) {
        Map<String, Object> all = new LinkedHashMap<>(first);
        all.putAll(second);
        return all;
    }
}
