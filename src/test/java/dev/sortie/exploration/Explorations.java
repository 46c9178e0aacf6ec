package dev.sortie.exploration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.common.Json;
import dev.sortie.engine.Programs;
import dev.sortie.request.ExplorationRequest;
import dev.sortie.request.JsonBody;
import dev.sortie.request.SimulationRequest;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.simulation.Scenario;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.simulation.Simulator;
import dev.sortie.tree.Sources;
import java.time.Duration;
import java.util.Map;

/** Explorations and simulations from the JSON of their requests. */
final class Explorations {
    private Explorations() {}

    /** Single quotes stand for double ones. */
    static ExplorationResult explore(String xml, String json) {
        return explore(ConformanceCase.PROGRAMS, xml, json, 2);
    }

    static ExplorationResult explore(Programs programs, String xml, String json, int threads) {
        ExplorationRequest request = JsonBody.read(json.replace('\'', '"').getBytes(UTF_8), ExplorationRequest.class);
        return new Explorer(programs)
                .explore(
                        Sources.of(xml),
                        request.exploration(),
                        new SearchLimits(Duration.ofMinutes(5), request.stateLimit(), 64 << 20, threads, bytes -> {}));
    }

    static Scenario scenario(Map<String, Object> body) {
        return JsonBody.read(Json.write(body).getBytes(UTF_8), SimulationRequest.class)
                .scenario();
    }

    static SimulationResult simulate(String xml, Map<String, Object> body) {
        return new Simulator(ConformanceCase.PROGRAMS, Simulator.BUDGET).run(Sources.of(xml), scenario(body));
    }
}
