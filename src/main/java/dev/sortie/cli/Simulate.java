package dev.sortie.cli;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Failure;
import dev.sortie.history.SimulationLog;
import dev.sortie.request.SimulationRequest;
import dev.sortie.script.ScriptException;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.simulation.Simulator;
import dev.sortie.tree.Sources;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "simulate",
        description = "Runs a tree on a virtual clock, and prints the result as JSON.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {
            "0:The tree succeeded",
            "1:It is invalid, or did not succeed",
            "2:Wrong arguments, or a file cannot be read",
            "3:It still ran after the last tick"
        })
final class Simulate extends Subcommand implements Callable<Integer> {
    private static final int STILL_RUNNING = 3;

    @CommandLine.Mixin
    TreeOptions tree = new TreeOptions();

    @CommandLine.Option(
            names = "--scenario",
            paramLabel = "FILE",
            description = "JSON with the fields of POST /simulations.")
    @Nullable
    Path scenarioFile;

    @CommandLine.Mixin
    CatalogOptions catalog = new CatalogOptions();

    @Override
    public Integer call() {
        SimulationRequest request = ScenarioFile.read(scenarioFile, SimulationRequest.class);
        Sources sources = tree.sources(request);
        SimulationResult result;
        try {
            result = new Simulator(catalog.programs(), Simulator.BUDGET)
                    .simulate(sources, request.scenario(), request.wantsLog() ? new SimulationLog() : null)
                    .result();
        } catch (ScriptException | Refusal e) {
            throw UnusableInput.in(scenarioFile, e);
        }

        result.diagnostics().forEach(found -> printError(Lines.of(found)));
        Failure failure = result.cause();
        if (failure != null) {
            printError(
                    (failure.file() == null ? "" : failure.file() + ":" + failure.line() + ": ") + failure.message());
        }
        printJson(result);
        return switch (result.status()) {
            case "SUCCESS" -> 0;
            case "RUNNING", "PAUSED" -> STILL_RUNNING;
            default -> 1;
        };
    }
}
