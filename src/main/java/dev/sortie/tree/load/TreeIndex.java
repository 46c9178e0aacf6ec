package dev.sortie.tree.load;

import static java.util.Objects.requireNonNull;

import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.FilePaths;
import dev.sortie.tree.xml.Includes;
import dev.sortie.tree.xml.TreeFile;
import dev.sortie.tree.xml.XmlWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A project's trees by ID. Files may use one ID for different trees; a reference then means the nearest. */
final class TreeIndex {
    /** An ID that more files than this define is ambiguous outside them. */
    private static final int MAX_COMPARED = 100;

    private final List<Element> all = new ArrayList<>();
    private final Map<String, Map<String, Element>> byIdAndFile = new LinkedHashMap<>();
    private final Map<Element, String> texts = new HashMap<>();
    private final Map<List<String>, List<Element>> found = new HashMap<>();
    private final Map<Element, Element> repeated = new LinkedHashMap<>();
    private final Includes includes;
    private String mainFile = "";
    private Set<String> reachedFromMain = Set.of();

    TreeIndex(List<TreeFile> files, Includes includes) {
        this.includes = includes;
        int unnamed = 0;
        for (TreeFile file : files) {
            for (Element tree : file.trees()) {
                if (tree.attribute("ID") == null) {
                    tree.attributes().put("ID", "BehaviorTree_" + unnamed++);
                }
                Element earlier = byIdAndFile
                        .computeIfAbsent(id(tree), unused -> new LinkedHashMap<>())
                        .putIfAbsent(tree.file(), tree);
                if (earlier == null) {
                    all.add(tree);
                } else {
                    repeated.put(tree, earlier);
                }
            }
        }
    }

    static String id(Element tree) {
        return requireNonNull(tree.attribute("ID"));
    }

    List<Element> all() {
        return all;
    }

    Set<String> ids() {
        return byIdAndFile.keySet();
    }

    /** Each tree whose ID an earlier one in the same file has, and that one. */
    Map<Element, Element> repeated() {
        return repeated;
    }

    /** From now on the main file's trees win everywhere, as in BehaviorTree.CPP, which registers them last. */
    void setMainFile(String file) {
        mainFile = file;
        reachedFromMain = includes.reachedFrom(file);
        found.clear();
    }

    /** The tree that an ID means in a file: none, one, or several that differ and are equally near. */
    List<Element> find(String id, String file) {
        Map<String, Element> namesakes = byIdAndFile.getOrDefault(id, Map.of());
        if (namesakes.size() < 2) {
            return List.copyOf(namesakes.values());
        }
        Element own = namesakes.getOrDefault(mainFile, namesakes.get(file));
        return own != null
                ? List.of(own)
                : found.computeIfAbsent(List.of(id, file), unused -> nearest(namesakes.values(), file));
    }

    private List<Element> nearest(Collection<Element> namesakes, String file) {
        if (namesakes.size() > MAX_COMPARED) {
            return namesakes.stream().limit(2).toList();
        }
        String folder = FilePaths.folder(file);
        List<Predicate<String>> preferences = List.of(
                includes.of(file)::contains,
                other -> FilePaths.isInLibrary(other) == FilePaths.isInLibrary(file),
                reachedFromMain::contains,
                other -> other.startsWith(folder));
        Collection<Element> nearest = namesakes;
        for (Predicate<String> preference : preferences) {
            List<Element> preferred = nearest.stream()
                    .filter(tree -> preference.test(tree.file()))
                    .toList();
            nearest = preferred.isEmpty() ? nearest : preferred;
        }
        Set<String> distinct = new HashSet<>();
        return nearest.stream()
                .filter(tree -> distinct.add(texts.computeIfAbsent(tree, XmlWriter::compact)))
                .toList();
    }
}
