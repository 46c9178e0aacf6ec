package dev.sortie.cli;

import dev.sortie.engine.Programs;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.Target;
import dev.sortie.tree.library.FolderIndex;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "validate",
        description = "Checks tree files. Each may use the subtrees and palettes of the others.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {
            "0:No errors",
            "1:Errors, or warnings with --strict",
            "2:Wrong arguments, or a file cannot be read"
        })
final class Validate extends Subcommand implements Callable<Integer> {
    /** What is only wrong with a tree that runs on its own. */
    private static final Set<String> OF_A_MAIN_TREE = Set.of("never-written", "main-tree");

    @CommandLine.Parameters(
            arity = "1..*",
            paramLabel = "FILE|FOLDER",
            description = "Folders are searched for .xml and .btproj files.")
    List<Path> paths = new ArrayList<>();

    @CommandLine.Option(names = "--strict", description = "Fails on warnings too.")
    boolean strict;

    @CommandLine.Mixin
    CatalogOptions catalog = new CatalogOptions();

    @Override
    public Integer call() {
        TreeFiles files = new TreeFiles(paths);
        FolderIndex siblings = new FolderIndex(files.texts);
        Programs programs = catalog.programs();
        Set<Diagnostic> found = new LinkedHashSet<>(files.unreadable);
        for (String file : files.texts.keySet()) {
            programs.check(siblings.project(file, null), Target.VALIDATION).diagnostics().stream()
                    .filter(finding ->
                            !(siblings.isPalette(file) && finding.code().equals("no-tree")))
                    .filter(finding -> !(siblings.isUsedAsSubtree(file) && OF_A_MAIN_TREE.contains(finding.code())))
                    .forEach(found::add);
        }

        found.stream()
                .sorted(Comparator.comparing(Diagnostic::file).thenComparingInt(Diagnostic::line))
                .map(Lines::of)
                .forEach(this::print);
        long errors = found.stream()
                .filter(finding -> finding.severity() == Diagnostic.Severity.ERROR)
                .count();
        print(count(files.texts.size() + files.unreadable.size(), "file") + ", " + count(errors, "error") + ", "
                + count(found.size() - errors, "warning"));
        return errors > 0 || (strict && !found.isEmpty()) ? 1 : 0;
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
