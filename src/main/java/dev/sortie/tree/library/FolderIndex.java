package dev.sortie.tree.library;

import static java.util.Objects.requireNonNull;

import dev.sortie.tree.Sources;
import dev.sortie.tree.xml.FilePaths;
import dev.sortie.tree.xml.Findings;
import dev.sortie.tree.xml.TreeFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tree files of a folder. Each can be loaded as a main file, with what it needs from the others. */
public final class FolderIndex {
    private final Map<String, String> texts;
    private final Library library;
    private final Set<String> palettes = new HashSet<>();
    private final Set<String> usedAsSubtree = new HashSet<>();

    /** Takes each file's text by its path. */
    public FolderIndex(Map<String, String> texts) {
        this.texts = Map.copyOf(texts);
        Map<String, Sources> entries = new HashMap<>();
        texts.keySet().forEach(path -> entries.put(path, alone(path, null)));
        library = new Library(entries);
        texts.keySet().forEach(path -> {
            LibraryEntry entry = library.entry(path);
            if (entry.isPalette()
                    && (!entry.parts.isEmpty()
                            || entry.files.values().stream()
                                    .anyMatch(file -> !file.includes().isEmpty()))) {
                palettes.add(path);
            }
            entry.parts.stream()
                    .flatMap(tree -> tree.uses().subtrees().stream())
                    .distinct()
                    .map(id -> library.parts(LibraryEntry.Kind.TREE, id).stream()
                            .map(LibraryEntry.Part::entry)
                            .toList())
                    .filter(homes -> !homes.contains(path))
                    .forEach(usedAsSubtree::addAll);
        });
    }

    /** The paths that a file includes, relative to its folder. Those in a ROS package are left out. */
    public static List<String> includes(String text) {
        return TreeFile.readAll(Sources.of(text), new Findings()).stream()
                .flatMap(file -> file.includes().stream())
                .filter(include -> include.attribute("ros_pkg") == null)
                .flatMap(include -> Stream.ofNullable(include.attribute("path")))
                .toList();
    }

    public Sources project(String path, @Nullable String mainTree) {
        Map<String, String> files = new TreeMap<>(Map.of(path, requireNonNull(texts.get(path))));
        library.complete(alone(path, mainTree))
                .files()
                .forEach((name, text) -> files.putIfAbsent(
                        name.substring(FilePaths.isInLibrary(name) ? FilePaths.LIBRARY.length() : 0), text));
        return new Sources(files, path, mainTree);
    }

    /** Whether the file holds a palette or lists files, and has no tree. */
    public boolean isPalette(String path) {
        return palettes.contains(path);
    }

    /** Whether another file uses a tree of this one as a subtree. */
    public boolean isUsedAsSubtree(String path) {
        return usedAsSubtree.contains(path);
    }

    private Sources alone(String path, @Nullable String mainTree) {
        return new Sources(Map.of(path, requireNonNull(texts.get(path))), path, mainTree);
    }
}
