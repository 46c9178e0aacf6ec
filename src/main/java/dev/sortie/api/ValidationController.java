package dev.sortie.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.http.ServiceNames;
import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.RobotCall;
import dev.sortie.gateway.ServiceDirectory;
import dev.sortie.history.SimulationLog;
import dev.sortie.memory.Work;
import dev.sortie.model.TreeView;
import dev.sortie.request.SimulationRequest;
import dev.sortie.simulation.Scenario;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.simulation.Simulator;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import dev.sortie.tree.analysis.TreeShape;
import dev.sortie.tree.load.LoadResult;
import dev.sortie.tree.load.MainTree;
import dev.sortie.tree.load.Outline;
import dev.sortie.tree.load.TreeLoader;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Tries trees out without running a mission. */
@RestController
@Tag(name = "Trees")
class ValidationController {
    /** {@code shape} is there if the files have a single main tree without errors. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Validation(
            boolean valid,
            List<Diagnostic> diagnostics,
            @Nullable TreeShape shape,
            @Nullable List<Outline> nodes,
            @Nullable List<MainTree> mainTrees,
            @Nullable Map<String, String> files) {
        static Validation refused(InvalidTreeException unreadable, boolean withNodes) {
            return new Validation(
                    false,
                    unreadable.diagnostics(),
                    null,
                    withNodes ? List.of() : null,
                    withNodes ? List.of() : null,
                    null);
        }

        Validation with(@Nullable Sources sent) {
            return new Validation(valid, diagnostics, shape, nodes, mainTrees, sent == null ? null : sent.files());
        }
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Schema(name = "SimulationResult")
    record Simulation(
            @JsonUnwrapped SimulationResult result,
            @Nullable List<TreeView.NodeView> nodes) {}

    private final TreeRequests trees;
    private final Fleet fleet;
    private final Programs programs;
    private final Pools pools;
    private final ServiceDirectory services;
    private final Simulations simulations;
    private final Simulator simulator;

    ValidationController(
            TreeRequests trees,
            Fleet fleet,
            Programs programs,
            Pools pools,
            Simulations simulations,
            ServiceDirectory services) {
        this.services = services;
        this.trees = trees;
        this.fleet = fleet;
        this.programs = programs;
        this.pools = pools;
        this.simulations = simulations;
        simulator = new Simulator(programs, Simulator.BUDGET);
    }

    @PostMapping("/trees/validate")
    @TakesTree
    @Operation(operationId = "validateTree", summary = "Check a tree, for a robot if one is named")
    Mono<Validation> validate(
            @Parameter(
                            description =
                                    "Also list the nodes, and the possible main trees with their inputs, even after errors.")
                    @RequestParam(defaultValue = "false")
                    boolean nodes,
            @Parameter(description = "Also answer with the sent files, as the texts that they were read as.")
                    @RequestParam(defaultValue = "false")
                    boolean texts,
            ServerWebExchange exchange) {
        return trees.read(exchange, MissionRequest.class, "nodes", "texts")
                .flatMap(sent -> validate(sent, nodes).map(found -> found.with(texts ? sent.files() : null)))
                .onErrorResume(
                        InvalidTreeException.class, unreadable -> Mono.just(Validation.refused(unreadable, nodes)));
    }

    private Mono<Validation> validate(TreeRequests.Sent<MissionRequest> sent, boolean withNodes) {
        Sources sources = trees.resolve(sent).sources();
        Set<String> supplied = requireNonNullElse(sent.fields().blackboard(), Map.<String, Object>of())
                .keySet();
        String robot = StringUtils.trimToNull(sent.fields().robot());
        return robot == null
                ? Mono.just(check(sources, Target.VALIDATION, supplied, withNodes))
                : Replies.of(fleet.call(new RobotCall.GetOffer(robot))
                        .thenApplyAsync(
                                offer -> check(sources, offer.target(), supplied, withNodes), pools.compiler()));
    }

    @PostMapping("/simulations")
    @Operation(operationId = "simulateTree", summary = "Run a tree on a virtual clock, with scripted leaves")
    @TakesTree(SimulationRequest.class)
    Mono<Simulation> simulate(
            @Parameter(description = "Also list the nodes as the run left them, as for a mission.")
                    @RequestParam(defaultValue = "false")
                    boolean nodes,
            ServerWebExchange exchange) {
        return trees.read(exchange, SimulationRequest.class, "nodes").flatMap(sent -> {
            Sources sources = trees.resolve(sent).sources();
            Scenario scenario = sent.fields().scenario();
            boolean logged = sent.fields().wantsLog();
            return simulations.run(() -> {
                Simulator.Finished run = simulator.simulate(sources, scenario, logged ? new SimulationLog() : null);
                return new Simulation(
                        run.result(), nodes ? TreeView.of(run.tree(), Map.of()).nodes() : null);
            });
        });
    }

    private Validation check(Sources sources, Target target, Set<String> supplied, boolean withNodes) {
        Programs.Checked found = ServiceNames.check(programs.check(sources, target), services.names());
        Programs.Checked checked = target.mode() == Target.Mode.VALIDATION ? found : found.forMission();
        List<Diagnostic> diagnostics = checked.diagnostics(supplied);
        Validation validation = !withNodes
                ? new Validation(checked.valid(), diagnostics, checked.shape(), null, null, null)
                : Work.briefly(() -> {
                    LoadResult loaded = TreeLoader.load(sources, target, programs.types(), Dialect.CURRENT);
                    return new Validation(
                            checked.valid(),
                            diagnostics,
                            checked.shape(),
                            Outline.of(loaded),
                            MainTree.allOf(loaded),
                            null);
                });
        Work.mostlyDone();
        return validation;
    }
}
