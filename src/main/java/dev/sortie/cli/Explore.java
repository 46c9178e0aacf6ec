package dev.sortie.cli;

import dev.sortie.common.Refusal;
import dev.sortie.exploration.ExplorationResult;
import dev.sortie.exploration.Explorer;
import dev.sortie.exploration.SearchLimits;
import dev.sortie.request.ExplorationRequest;
import dev.sortie.request.TreeBody;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "explore",
        description = "Tries every way that a tree can go, checks rules in all of them, and prints the result as JSON.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {
            "0:The rules hold",
            "1:One is broken, the tree is invalid, or with --strict there are warnings",
            "2:Wrong arguments, or a file cannot be read",
            "3:Not everything could be tried"
        })
final class Explore extends Subcommand implements Callable<Integer> {
    private static final int UNKNOWN = 3;

    @CommandLine.Mixin
    TreeOptions tree = new TreeOptions();

    @CommandLine.Option(
            names = {"--rules", "--scenario"},
            paramLabel = "FILE",
            description = "JSON with the fields of POST /explorations.")
    @Nullable
    Path rulesFile;

    @CommandLine.Option(
            names = "--save",
            paramLabel = "FILE",
            description = "Where to write the scenario that breaks a rule, for simulate --scenario.")
    @Nullable
    Path saved;

    @CommandLine.Option(
            names = "--strict",
            description = "Also fail on warnings, such as a node that never runs or a state that never ends.")
    boolean strict;

    @CommandLine.Mixin
    CatalogOptions catalog = new CatalogOptions();

    @Override
    public Integer call() {
        ExplorationRequest request = ScenarioFile.read(rulesFile, ExplorationRequest.class);
        Sources sources = tree.sources(request);
        ExplorationResult result;
        try {
            result = new Explorer(catalog.programs())
                    .explore(
                            sources,
                            request.exploration(),
                            SearchLimits.ofProcess(request.timeLimit(), request.stateLimit()));
        } catch (ScriptException | Refusal e) {
            throw UnusableInput.in(rulesFile, e);
        }
        ExplorationResult shown = result.withTree(TreeBody.fieldsOf(sources));

        List<Diagnostic> warnings = result.warnings();
        warnings.forEach(found -> printError(Lines.of(found)));
        printError(result.message());
        printJson(shown);
        if (saved != null && shown.scenario() != null) {
            save(saved, json(shown.scenario()));
        }
        return switch (result.verdict()) {
            case HOLDS -> strict && !warnings.isEmpty() ? 1 : 0;
            case BROKEN -> 1;
            case UNKNOWN -> UNKNOWN;
        };
    }

    private static void save(Path file, String json) {
        try {
            Files.writeString(file, json + "\n");
        } catch (IOException e) {
            throw new UnusableInput(file + ": cannot be written: " + e);
        }
    }
}
