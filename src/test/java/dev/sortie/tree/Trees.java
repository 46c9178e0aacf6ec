package dev.sortie.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Programs;
import dev.sortie.simulation.ConformanceCase;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.simulation.Simulator;
import java.util.List;
import java.util.stream.Collectors;

/** Short forms for the tests that read tree files. */
public final class Trees {
    private Trees() {}

    /** A file of version 4 whose tree Main starts on line 1. */
    public static String file(String nodes, String... sections) {
        return "<root BTCPP_format='4' main_tree_to_execute='Main'>" + tree("Main", nodes) + String.join("", sections)
                + "</root>";
    }

    public static String tree(String id, String nodes) {
        return "<BehaviorTree ID='" + id + "'>" + nodes + "</BehaviorTree>";
    }

    public static String root(String... sections) {
        return "<root BTCPP_format='4'>" + String.join("", sections) + "</root>";
    }

    public static String palette(String declarations) {
        return "<TreeNodesModel>" + declarations + "</TreeNodesModel>";
    }

    public static Programs.Checked check(String xml) {
        return check(Sources.of(xml));
    }

    public static Programs.Checked check(Sources sources) {
        return ConformanceCase.PROGRAMS.check(sources, Target.VALIDATION);
    }

    /** Each finding as {@code code file:line}. */
    public static List<String> findings(Programs.Checked checked) {
        return checked.diagnostics().stream()
                .map(found -> found.code() + " " + found.file() + ":" + found.line())
                .toList();
    }

    /** Runs a scenario that is written with single quotes, and checks that skipping makes no difference. */
    public static SimulationResult run(Sources sources, String scenario) {
        ConformanceCase example =
                new ConformanceCase("", ConformanceCase.JSON.readTree(scenario.replace('\'', '"')), null);
        Simulator simulator = new Simulator(ConformanceCase.PROGRAMS, Simulator.BUDGET);
        SimulationResult result = simulator.run(sources, example.scenario(true));
        assertThat(simulator.run(sources, example.scenario(false)))
                .usingRecursiveComparison()
                .ignoringFields("elapsedNanos", "skippedTicks")
                .isEqualTo(result);
        return result;
    }

    public static SimulationResult run(String xml, String scenario) {
        return run(Sources.of(xml), scenario);
    }

    /** The commands as one line, such as {@code 0 Go{to=a}, 3 halt Go}. */
    public static String commands(SimulationResult result) {
        return result.commands().stream()
                .map(command -> command.tick() + " "
                        + (command.halt() != null
                                ? "halt " + command.halt()
                                : command.start()
                                        + (command.inputs() == null
                                                        || command.inputs().isEmpty()
                                                ? ""
                                                : command.inputs())))
                .collect(Collectors.joining(", "));
    }
}
