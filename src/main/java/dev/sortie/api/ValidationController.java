package dev.sortie.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.http.ServiceNames;
import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.RobotCall;
import dev.sortie.gateway.ServiceDirectory;
import dev.sortie.history.SimulationLog;
import dev.sortie.memory.Work;
import dev.sortie.request.SimulationRequest;
import dev.sortie.simulation.Scenario;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.simulation.Simulator;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import dev.sortie.tree.analysis.TreeShape;
import dev.sortie.tree.load.Outline;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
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
            @Nullable List<Outline> nodes) {}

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
    @ApiResponse(responseCode = "404", description = "There is no such robot.")
    Mono<Validation> validate(
            @Parameter(description = "Also list the nodes, even of a tree with errors.")
                    @RequestParam(defaultValue = "false")
                    boolean nodes,
            ServerWebExchange exchange) {
        return trees.read(exchange, MissionRequest.class, "nodes")
                .flatMap(sent -> {
                    Sources sources = trees.resolve(sent).sources();
                    Set<String> supplied = requireNonNullElse(sent.fields().blackboard(), Map.<String, Object>of())
                            .keySet();
                    String robot = StringUtils.trimToNull(sent.fields().robot());
                    return robot == null
                            ? Mono.just(check(sources, Target.VALIDATION, supplied, nodes))
                            : Replies.of(fleet.call(new RobotCall.GetOffer(robot))
                                    .thenApplyAsync(
                                            offer -> check(sources, offer.target(), supplied, nodes),
                                            pools.compiler()));
                })
                .onErrorResume(
                        InvalidTreeException.class,
                        unreadable -> Mono.just(
                                new Validation(false, unreadable.diagnostics(), null, nodes ? List.of() : null)));
    }

    @PostMapping("/simulations")
    @Operation(operationId = "simulateTree", summary = "Run a tree on a virtual clock, with scripted leaves")
    @TakesTree(SimulationRequest.class)
    Mono<SimulationResult> simulate(ServerWebExchange exchange) {
        return trees.read(exchange, SimulationRequest.class).flatMap(sent -> {
            Sources sources = trees.resolve(sent).sources();
            Scenario scenario = sent.fields().scenario();
            boolean logged = sent.fields().wantsLog();
            return simulations.run(() -> simulator
                    .simulate(sources, scenario, logged ? new SimulationLog() : null)
                    .result());
        });
    }

    private Validation check(Sources sources, Target target, Set<String> supplied, boolean withNodes) {
        Programs.Checked found = ServiceNames.check(programs.check(sources, target), services.names());
        Programs.Checked checked = target.mode() == Target.Mode.VALIDATION ? found : found.forMission();
        return new Validation(
                checked.valid(),
                checked.diagnostics(supplied),
                checked.shape(),
                withNodes ? Work.briefly(() -> Outline.of(sources, target, programs.types())) : null);
    }
}
