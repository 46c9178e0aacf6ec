package dev.sortie.tree.load;

import dev.sortie.script.Values;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.FilePaths;
import dev.sortie.tree.xml.Findings;
import dev.sortie.tree.xml.Includes;
import dev.sortie.tree.xml.TreeFile;
import dev.sortie.tree.xml.TreeReferences;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the trees of a project that could be the one to run. */
final class MainTrees {
    private static final String ATTRIBUTE = "main_tree_to_execute";

    private final List<TreeFile> files;
    private final TreeIndex trees;
    private final Findings findings;
    private final boolean lacksFiles;

    /** The files to look in. */
    private final List<TreeFile> own;

    private boolean areNamed;

    MainTrees(List<TreeFile> files, @Nullable String mainFile, TreeIndex trees, Includes includes, Findings findings) {
        this.files = files;
        this.trees = trees;
        this.findings = findings;
        lacksFiles = !includes.unresolved().isEmpty();
        List<TreeFile> sent = files.stream()
                .filter(file -> !FilePaths.isInLibrary(file.name()))
                .toList();
        TreeFile first = files.get(0);
        boolean isMain = first.name().equals(mainFile);
        if (isMain && (!first.trees().isEmpty() || first.root().attribute(ATTRIBUTE) != null)) {
            own = List.of(first);
            return;
        }
        // A .btproj file, or no main file at all.
        Set<String> listed = isMain && !first.includes().isEmpty() ? includes.reachedFrom(first.name()) : null;
        List<TreeFile> project = sent.stream()
                .filter(file -> listed == null || listed.contains(file.name()))
                .toList();
        Set<String> parts = project.stream()
                .filter(file -> !file.trees().isEmpty())
                .flatMap(file -> includes.of(file.name()).stream())
                .collect(Collectors.toSet());
        List<TreeFile> outer =
                project.stream().filter(file -> !parts.contains(file.name())).toList();
        own = outer.isEmpty() ? project : outer;
    }

    /** Empty after an error. */
    List<Element> candidates(@Nullable String chosen) {
        List<Element> candidates = chosen != null ? chosen(chosen) : named();
        areNamed = !candidates.isEmpty();
        if (candidates.isEmpty() && !findings.hasErrors()) {
            candidates = own.stream()
                    .flatMap(file -> file.trees().stream())
                    .filter(tree -> !trees.repeated().containsKey(tree))
                    .toList();
        }
        if (candidates.isEmpty() && !findings.hasErrors() && !lacksFiles) {
            boolean palette =
                    files.stream().anyMatch(file -> !file.declarations().isEmpty());
            findings.error(
                    "no-tree",
                    files.get(0).root().place(),
                    "There is no <BehaviorTree> to run" + (palette ? ", only a palette." : "."));
        }
        return outermost(candidates);
    }

    /** Whether the request or the files named the {@link #candidates}. */
    boolean areNamed() {
        return areNamed;
    }

    private List<Element> chosen(String id) {
        List<Element> inOwn = own.stream()
                .flatMap(file -> file.trees().stream())
                .filter(tree ->
                        TreeIndex.id(tree).equals(id) && !trees.repeated().containsKey(tree))
                .toList();
        return inOwn.isEmpty() ? find(id, files.get(0)) : inOwn;
    }

    private List<Element> named() {
        Set<Element> named = new LinkedHashSet<>();
        for (TreeFile file : own) {
            String id = file.root().attribute(ATTRIBUTE);
            if (id != null) {
                // Editors leave a stale name in a file of subtrees, which is no reason to refuse the whole project.
                findings.setLenient(own.size() > 1);
                named.addAll(find(id, file));
                findings.setLenient(false);
            }
        }
        return List.copyOf(named);
    }

    private List<Element> find(String id, TreeFile file) {
        List<Element> found = trees.find(id, file.name());
        if (found.isEmpty()) {
            String hint = findings.hint(id, trees.ids());
            findings.error(
                    "unknown-tree",
                    file.root().place(),
                    "There is no main tree " + Values.describe(id) + "."
                            + (hint.isEmpty() && !trees.ids().isEmpty()
                                    ? " The trees are: " + Spelling.list(trees.ids()) + "."
                                    : hint));
        }
        return found;
    }

    /** Leaves out the trees that another of them uses as a subtree. */
    private List<Element> outermost(List<Element> candidates) {
        if (candidates.size() < 2) {
            return candidates;
        }
        Set<Element> used = new HashSet<>();
        Set<Element> seen = new HashSet<>(candidates);
        Deque<Element> pending = new ArrayDeque<>(candidates);
        while (!pending.isEmpty()) {
            Element tree = pending.pop();
            for (String id : TreeReferences.of(List.of(tree)).subtrees()) {
                List<Element> subtrees = trees.find(id, tree.file());
                used.addAll(subtrees);
                subtrees.stream().filter(seen::add).forEach(pending::add);
            }
        }
        List<Element> outermost =
                candidates.stream().filter(tree -> !used.contains(tree)).toList();
        return outermost.isEmpty() ? candidates : outermost;
    }
}
