package dev.sortie.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Failure;
import dev.sortie.history.SimulationLog;
import dev.sortie.request.SimulationRequest;
import dev.sortie.script.ScriptException;
import dev.sortie.simulation.SimulationResult;
import dev.sortie.simulation.Simulator;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import tools.jackson.databind.json.JsonMapper;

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
final class Simulate implements Callable<Integer> {
    private static final int STILL_RUNNING = 3;

    @CommandLine.Parameters(
            arity = "0..*",
            paramLabel = "FILE|FOLDER",
            description =
                    "The main file, then those with its subtrees and palettes. Without any, the scenario's tree runs.")
    List<Path> paths = new ArrayList<>();

    @CommandLine.Option(
            names = "--scenario",
            paramLabel = "FILE",
            description = "JSON with the fields of POST /simulations.")
    @Nullable
    Path scenarioFile;

    @CommandLine.Option(
            names = "--main-tree",
            paramLabel = "ID",
            description = "The tree to run, if not the one that the file names.")
    @Nullable
    String mainTree;

    @CommandLine.Mixin
    CatalogOptions catalog = new CatalogOptions();

    @CommandLine.Spec
    CommandLine.Model.@Nullable CommandSpec spec;

    @Override
    public Integer call() {
        SimulationRequest request = ScenarioFile.read(scenarioFile);
        Sources sources = sources(request, mainTree != null ? mainTree : request.mainTree());
        SimulationResult result;
        try {
            result = new Simulator(catalog.programs(), Simulator.BUDGET)
                    .simulate(sources, request.scenario(), request.wantsLog() ? new SimulationLog() : null)
                    .result();
        } catch (ScriptException | Refusal e) {
            throw new UnusableInput(scenarioFile + ": " + e.getMessage());
        }
        CommandLine command = requireNonNull(spec).commandLine();
        result.diagnostics().forEach(found -> command.getErr().println(Lines.of(found)));
        Failure failure = result.error() != null ? result.error() : result.failure();
        if (failure != null) {
            command.getErr()
                    .println(
                            Lines.printable((failure.file() == null ? "" : failure.file() + ":" + failure.line() + ": ")
                                    + failure.message()));
        }
        command.getOut()
                .println(JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(result));
        return switch (result.status()) {
            case "SUCCESS" -> 0;
            case "RUNNING", "PAUSED" -> STILL_RUNNING;
            default -> 1;
        };
    }

    private Sources sources(SimulationRequest request, @Nullable String chosen) {
        if (paths.isEmpty()) {
            if (request.tree() == null) {
                throw new UnusableInput("Name a tree file, or a scenario that has a tree.");
            }
            Map<String, String> texts = new TreeMap<>(requireNonNullElse(request.files(), Map.of()));
            texts.put(Sources.UNNAMED, request.tree());
            return new Sources(texts, Sources.UNNAMED, chosen);
        }
        TreeFiles files = new TreeFiles(paths);
        if (!files.unreadable.isEmpty()) {
            throw new InvalidTreeException(files.unreadable);
        }
        return new Sources(
                files.texts,
                Files.isDirectory(paths.get(0))
                        ? null
                        : files.texts.keySet().iterator().next(),
                chosen);
    }
}
