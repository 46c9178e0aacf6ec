package dev.sortie.tree;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The trees and palettes of a project's files, and which tree is the main one. */
final class Project {

    /** The BehaviorTree elements by ID. */
    final Map<String, Element> trees = new LinkedHashMap<>();

    final Map<String, NodeModel> palette = new LinkedHashMap<>();
    final Map<String, NodeModel> subtreeModels = new HashMap<>();

    private final Map<String, Element> roots = new LinkedHashMap<>();
    private final Sources sources;
    private final Catalog catalog;
    private final Findings findings;
    private boolean complete = true;

    Project(Sources sources, Catalog catalog, Findings findings) {
        this.sources = sources;
        this.catalog = catalog;
        this.findings = findings;
        if (sources.mainFile() != null) {
            readFile(sources.mainFile());
        }
        new TreeSet<>(sources.files().keySet())
                .stream()
                        .filter(file -> !file.equals(sources.mainFile()))
                        .sorted(Comparator.comparing(file -> file.startsWith(FilePaths.LIBRARY)))
                        .forEach(this::readFile);
    }

    /** False if a file could not be read, which makes any complaint about a missing tree or leaf a guess. */
    boolean isComplete() {
        return complete;
    }

    boolean isInMainFile(Element element) {
        return sources.mainFile() == null
                ? !element.file.startsWith(FilePaths.LIBRARY)
                : element.file.equals(sources.mainFile());
    }

    /** The top of the main file, for findings about the project as a whole. */
    Place place() {
        Element root = roots.values().iterator().next();
        return root.place();
    }

    /** The IDs of the trees that could be the main one. Empty after an error. */
    List<String> mainCandidates() {
        Set<String> named = new LinkedHashSet<>();
        if (sources.mainTree() != null) {
            named.add(sources.mainTree());
        } else {
            roots.values().stream()
                    .filter(this::isInMainFile)
                    .flatMap(root -> Stream.ofNullable(root.attribute("main_tree_to_execute")))
                    .forEach(named::add);
        }
        if (named.size() == 1 && !trees.keySet().containsAll(named)) {
            String id = named.iterator().next();
            findings.error(
                    "unknown-tree", place(), "There is no main tree '" + id + "'." + findings.hint(id, trees.keySet()));
            return List.of();
        }
        named.retainAll(trees.keySet());
        if (trees.isEmpty()) {
            findings.error(
                    "no-tree",
                    place(),
                    "There is no <BehaviorTree> to run" + (palette.isEmpty() ? "." : ", only a palette."));
        }
        return outermost(named.isEmpty() ? ownTrees() : named);
    }

    private Set<String> ownTrees() {
        Set<String> own = new LinkedHashSet<>();
        trees.forEach((id, tree) -> {
            if (isInMainFile(tree)) {
                own.add(id);
            }
        });
        return own.isEmpty() ? trees.keySet() : own;
    }

    /** Leaves out the trees that another of them uses as a subtree. */
    private List<String> outermost(Set<String> ids) {
        if (ids.size() < 2) {
            return List.copyOf(ids);
        }
        Set<String> used = new HashSet<>();
        Deque<Element> pending = new ArrayDeque<>();
        ids.forEach(id -> pending.add(requireNonNull(trees.get(id))));
        while (!pending.isEmpty()) {
            Element element = pending.pop();
            pending.addAll(element.children);
            String id = element.tag.equals(NodeKind.SUBTREE.tag()) ? element.attribute("ID") : element.tag;
            if (id != null && trees.containsKey(id) && used.add(id) && !ids.contains(id)) {
                pending.add(requireNonNull(trees.get(id)));
            }
        }
        List<String> outermost = ids.stream().filter(id -> !used.contains(id)).toList();
        return outermost.isEmpty() ? List.copyOf(ids) : outermost;
    }

    private void readFile(String file) {
        TreeFile read = TreeFile.read(file, requireNonNull(sources.files().get(file)), findings);
        if (read == null) {
            complete = false;
            return;
        }
        roots.put(file, read.root());
        read.trees().forEach(this::addTree);
        PaletteReader.read(read.declarations(), catalog.constants(), findings).forEach(this::addModel);
    }

    private void addTree(Element tree) {
        String id = requireNonNullElse(tree.attribute("ID"), "BehaviorTree_" + trees.size());
        Element earlier = trees.putIfAbsent(id, tree);
        if (earlier != null) {
            findings.error(
                    "duplicate-tree",
                    tree.place(),
                    "The tree '" + id + "' is also defined at " + earlier.place() + ".");
        }
    }

    private void addModel(NodeModel model) {
        (model.kind() == NodeKind.SUBTREE ? subtreeModels : palette).putIfAbsent(model.id(), model);
    }
}
