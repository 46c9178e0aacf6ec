package dev.sortie.treetest;

import static java.util.Objects.requireNonNull;

import dev.sortie.tree.Sources;
import dev.sortie.tree.TreeLimits;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.Findings;
import dev.sortie.tree.xml.Format;
import dev.sortie.tree.xml.Includes;
import dev.sortie.tree.xml.PaletteReader;
import dev.sortie.tree.xml.TreeFile;
import dev.sortie.tree.xml.TreeReferences;
import dev.sortie.tree.xml.XmlWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Leaves out the files of a folder that have no bearing on a test's tree. Loading a project checks all of its trees, so
 * without this each test would load the whole folder. Here a file is parsed once for all tests.
 *
 * <p>Files stay whole and the loader still chooses among namesakes, so the tree comes out as from the whole folder.
 */
final class NeededFiles {
    /**
     * What a file defines, and what its trees name.
     *
     * @param faulty whether its palette has an error, for which a project is refused even if no tree uses that leaf
     */
    private record Outline(
            TreeFile file,
            Format format,
            Set<String> trees,
            Set<String> uses,
            List<Declaration> declarations,
            boolean faulty,
            TreeFile.Size size) {
        String name() {
            return file.name();
        }
    }

    private record Declaration(String id, String xml) {}

    /** By a file's name and text. Empty for one that does not parse as a tree file. */
    private final Map<Map.Entry<String, String>, Optional<Outline>> outlines = new HashMap<>();

    /** {@code scripted} are the names that the test gives under {@code actions} and {@code conditions}. */
    Sources of(Sources all, Set<String> scripted) {
        if (all.files().size() > TreeLimits.MAX_FILES || all.length() > TreeLimits.MAX_CHARACTERS) {
            return all;
        }
        // In the order in which the loader prefers their declarations.
        List<Outline> files = new ArrayList<>();
        new TreeMap<>(all.files())
                .forEach((name, text) -> outlines.computeIfAbsent(Map.entry(name, text), NeededFiles::parse)
                        .ifPresent(files::add));
        Optional<Outline> main = files.stream()
                .filter(file -> file.name().equals(all.mainFile()) && hasMainTree(file, all))
                .findFirst();
        if (main.isEmpty()
                || TreeFile.Size.exceedLimits(files.stream().map(Outline::size).toList())) {
            return all;
        }
        Set<String> needed = needed(main.get(), files, scripted);
        // A file that does not parse stays, for the loader to report.
        Map<String, String> texts = new HashMap<>(all.files());
        files.stream().map(Outline::name).filter(name -> !needed.contains(name)).forEach(texts::remove);
        return new Sources(texts, all.mainFile(), all.mainTree());
    }

    private static boolean hasMainTree(Outline file, Sources all) {
        String chosen =
                all.mainTree() != null ? all.mainTree() : file.file().root().attribute("main_tree_to_execute");
        return chosen == null ? !file.file().trees().isEmpty() : file.trees().contains(chosen);
    }

    private static Set<String> needed(Outline main, List<Outline> files, Set<String> scripted) {
        List<Outline> withSubtrees = withSubtrees(main, files);
        Set<String> needed = withSubtrees.stream().map(Outline::name).collect(Collectors.toCollection(HashSet::new));
        Set<String> names = new HashSet<>(scripted);
        withSubtrees.forEach(file -> names.addAll(file.uses()));
        names.addAll(main.trees());

        Set<Declaration> declared = new HashSet<>();
        Set<Format> formats = new HashSet<>();
        Set<String> unmentioned = new HashSet<>(scripted);
        for (Outline file : files) {
            // Editors copy the palette into every file, and the first copy of a declaration is enough.
            boolean declares = declared.addAll(file.declarations().stream()
                    .filter(declaration -> names.contains(declaration.id()))
                    .toList());
            // A file that shows no format is given that of the others.
            boolean showsFormat = !file.file().trees().isEmpty() && formats.add(file.format());
            // A scenario may script a leaf that only another tree has.
            boolean mentions = unmentioned.removeIf(
                    name -> file.uses().contains(name) || file.trees().contains(name));
            if (declares || showsFormat || mentions || file.faulty()) {
                needed.add(file.name());
            }
        }
        Includes includes = new Includes(files.stream().map(Outline::file).toList(), new Findings());
        return needed.stream()
                .flatMap(name -> includes.reachedFrom(name).stream())
                .collect(Collectors.toSet());
    }

    /** The main file, and each file with a tree that it may use, directly or not. Its own trees win over namesakes. */
    private static List<Outline> withSubtrees(Outline main, List<Outline> files) {
        List<Outline> found = new ArrayList<>(List.of(main));
        Set<String> taken = new HashSet<>(Set.of(main.name()));
        for (int next = 0; next < found.size(); next++) {
            Set<String> wanted = new HashSet<>(found.get(next).uses());
            wanted.removeAll(main.trees());
            files.stream()
                    .filter(file -> !Collections.disjoint(wanted, file.trees()) && taken.add(file.name()))
                    .forEach(found::add);
        }
        return found;
    }

    private static Optional<Outline> parse(Map.Entry<String, String> text) {
        return TreeFile.readAll(new Sources(Map.ofEntries(text), null, null), new Findings()).stream()
                .findFirst()
                .map(NeededFiles::outline);
    }

    private static Outline outline(TreeFile file) {
        TreeReferences uses = TreeReferences.of(file.trees());
        // Without the test's constants a sound script may seem faulty. Its file stays, and the loader decides.
        Findings inPalette = new Findings();
        PaletteReader.read(file.declarations(), Map.of(), inPalette);

        return new Outline(
                file,
                requireNonNull(Format.ofEach(List.of(file)).get(file.name())),
                file.trees().stream().map(NeededFiles::id).collect(Collectors.toSet()),
                // Version 3 also names a subtree by its tag.
                Stream.concat(uses.subtrees().stream(), uses.types().stream()).collect(Collectors.toSet()),
                file.declarations().stream()
                        .map(model -> new Declaration(id(model), XmlWriter.compact(model)))
                        .toList(),
                inPalette.hasErrors(),
                file.size());
    }

    private static String id(Element element) {
        return element.attributes().getOrDefault("ID", "");
    }
}
