package dev.sortie.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.engine.Program;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.simulation.DryRun;
import dev.sortie.simulation.RandomScenarios;
import dev.sortie.simulation.RandomTrees;
import dev.sortie.simulation.Scenario;
import dev.sortie.simulation.Simulator;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The trees that ticks are timed on. */
final class Workloads {
    private static final int MIXED_PARTS = 6;
    private static final int MIXED_BUSY_TICKS = 3000;

    private Workloads() {}

    /** A run of a workload from bench/workloads.jsonl, or of {@code mixed<seed>}, that does not end. */
    static DryRun start(String name) {
        if (name.startsWith("mixed")) {
            long seed = Long.parseLong(name.substring("mixed".length()));
            return start(
                    Sources.of(mixed(seed)), RandomScenarios.of(seed, MIXED_BUSY_TICKS, Long.MAX_VALUE, false, false));
        }
        ConformanceCase workload = ConformanceCase.read("/bench/workloads.jsonl")
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no workload " + name));
        ((ObjectNode) workload.request()).put("maxTicks", Long.MAX_VALUE);
        return start(workload.sources(), workload.scenario(false));
    }

    /** A random tree, started again whenever it ends. */
    static String mixed(long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        String largest = Stream.generate(() -> RandomTrees.xml(
                        random, RandomScenarios.ACTIONS, RandomScenarios.CONDITIONS, Set.of(RandomTrees.Feature.PORTS)))
                .limit(MIXED_PARTS)
                .max(Comparator.comparingInt(String::length))
                .orElseThrow();
        return largest.replaceFirst(
                "(<BehaviorTree ID=\"Main\">)(.*?)(</BehaviorTree>)",
                "$1<KeepRunningUntilFailure><ForceSuccess>$2</ForceSuccess></KeepRunningUntilFailure>$3");
    }

    static Program fleet() throws IOException {
        try (InputStream file = Workloads.class.getResourceAsStream("/bench/fleet.xml")) {
            return ConformanceCase.PROGRAMS
                    .check(Sources.of(new String(file.readAllBytes(), UTF_8)), Target.NO_ROBOT)
                    .require();
        }
    }

    /** A service runs many kinds of tree, which keeps the JIT compiler from specializing on one. */
    static void runEveryNodeType() {
        Simulator simulator = new Simulator(ConformanceCase.PROGRAMS, Simulator.BUDGET);
        ConformanceCase.all().forEach(example -> {
            simulator.run(example.sources(), example.scenario(false));
            simulator.run(example.sources(), example.scenario(true));
        });
        for (int round = 0; round < 10; round++) {
            Stream.of("small", "patrol", "wide", "deep", "scripts", "churn", "mixed" + round)
                    .forEach(name -> start(name).advance(200));
        }
    }

    private static DryRun start(Sources sources, Scenario scenario) {
        return new DryRun(
                ConformanceCase.PROGRAMS.check(sources, scenario.target()).require(), scenario, null);
    }
}
