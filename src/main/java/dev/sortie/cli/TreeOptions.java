package dev.sortie.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.request.TreeBody;
import dev.sortie.tree.Sources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The arguments by which a command is given one tree to run. */
final class TreeOptions {
    @CommandLine.Parameters(
            arity = "0..*",
            paramLabel = "FILE|FOLDER",
            description =
                    "The main file, then those with its subtrees and palettes. Without any, the tree in the JSON file is used.")
    List<Path> paths = new ArrayList<>();

    @CommandLine.Option(
            names = "--main-tree",
            paramLabel = "ID",
            description = "The tree to run, if not the one that the file names.")
    @Nullable
    String mainTree;

    Sources sources(TreeBody request) {
        String chosen = mainTree != null ? mainTree : request.mainTree();
        if (paths.isEmpty()) {
            if (request.tree() == null && request.files() == null) {
                throw new UnusableInput("Name a tree file, or a scenario that has a tree.");
            }
            Map<String, String> texts = new TreeMap<>(requireNonNullElse(request.files(), Map.of()));
            String main = request.tree();
            String mainFile = main == null
                    ? null
                    : texts.keySet().stream()
                            .filter(file -> main.equals(texts.get(file)))
                            .findFirst()
                            .orElse(Sources.UNNAMED);
            if (main != null) {
                texts.put(mainFile, main);
            }
            return new Sources(texts, mainFile, chosen);
        }
        Map<String, String> texts = new TreeFiles(paths).requireAll();
        return new Sources(
                texts,
                Files.isDirectory(paths.get(0))
                        ? null
                        : texts.keySet().iterator().next(),
                chosen);
    }
}
