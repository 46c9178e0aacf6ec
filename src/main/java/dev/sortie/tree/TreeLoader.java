package dev.sortie.tree;

import java.util.List;
import java.util.stream.Collectors;

/** The way from a project's files to a checked definition. The same files and target always give the same result. */
public final class TreeLoader {
    private static final int MAX_LISTED = 50;

    private TreeLoader() {}

    public static LoadResult load(Sources sources, Target target, Catalog catalog) {
        Findings findings = new Findings();
        Project project = new Project(sources, catalog, findings);
        if (!project.isComplete()) {
            return new LoadResult(null, null, findings.sorted());
        }
        List<String> candidates = project.mainCandidates();
        TreeBuilder builder = new TreeBuilder(project, catalog, target, findings);
        List<NodeDefinition> roots = candidates.stream().map(builder::top).toList();
        builder.checkTheRest();
        if (candidates.size() > 1) {
            reportSeveral(candidates, project.place(), target, findings);
        }
        if (findings.hasErrors() || candidates.size() != 1) {
            return new LoadResult(null, null, findings.sorted());
        }
        return new LoadResult(candidates.get(0), roots.get(0), findings.sorted());
    }

    private static void reportSeveral(List<String> candidates, Place place, Target target, Findings findings) {
        String message = "Several trees could be the main one: "
                + candidates.stream().limit(MAX_LISTED).collect(Collectors.joining(", "))
                + (candidates.size() > MAX_LISTED ? " and more" : "")
                + ". Choose one with mainTree or main_tree_to_execute.";
        if (target.mode() == Target.Mode.VALIDATION) {
            findings.warning("main-tree", place, message);
        } else {
            findings.error("main-tree", place, message);
        }
    }
}
