package dev.sortie.tree.load;

import dev.sortie.tree.Catalog;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.Place;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.Target;
import dev.sortie.tree.xml.Findings;
import dev.sortie.tree.xml.TreeFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns a project's files into a checked definition. The same files and target always give the same result. */
public final class TreeLoader {
    private TreeLoader() {}

    public static LoadResult load(Sources sources, Target target, Catalog catalog, Dialect dialect) {
        Findings findings = new Findings();
        List<TreeFile> files = TreeFile.readAll(sources, dialect, findings);
        if (files.isEmpty() && !findings.hasErrors()) {
            findings.error("no-tree", new Place(Sources.UNNAMED, 1, "root"), "There is no tree file.");
        }
        // A tree or leaf that seems to be missing could be in a file that failed to parse, so loading stops here.
        if (findings.hasErrors()) {
            return new LoadResult(List.of(), List.of(), findings.sorted());
        }
        Project project = new Project(files, sources, target, catalog, dialect, findings);
        boolean several = project.candidates.size() > 1;
        TreeBuilder builder = new TreeBuilder(project, catalog, target, findings);
        List<LoadResult.Top> tops = project.candidates.stream()
                .map(tree -> new LoadResult.Top(project.palette.subtree(tree), builder.top(tree), builder.inputs(tree)))
                .toList();
        builder.checkTheRest();
        if (several) {
            reportSeveral(project, target, findings);
        }
        return new LoadResult(findings.hasErrors() ? List.of() : tops, tops, findings.sorted());
    }

    private static void reportSeveral(Project project, Target target, Findings findings) {
        Map<String, Long> uses =
                project.candidates.stream().collect(Collectors.groupingBy(TreeIndex::id, Collectors.counting()));
        List<String> names = project.candidates.stream()
                .map(tree -> TreeIndex.id(tree)
                        + (uses.getOrDefault(TreeIndex.id(tree), 0L) > 1 ? " (" + tree.file() + ")" : ""))
                .toList();
        String choice = project.candidatesAreNamed
                ? "Choose one with mainTree or --main-tree, or give its file as the main file."
                : "Choose one with mainTree or main_tree_to_execute.";
        String message = "Several trees could be the main one: " + Spelling.list(names) + ". "
                + (uses.size() > 1 ? choice : "Send only one of these files.");
        Place place = project.candidates.get(0).place();
        if (target.mode() == Target.Mode.VALIDATION) {
            findings.warning("main-tree", place, message);
        } else {
            findings.error("main-tree", place, message);
        }
    }
}
