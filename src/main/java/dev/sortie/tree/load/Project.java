package dev.sortie.tree.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.tree.Catalog;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Target;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.FilePaths;
import dev.sortie.tree.xml.Findings;
import dev.sortie.tree.xml.Format;
import dev.sortie.tree.xml.Includes;
import dev.sortie.tree.xml.TreeFile;
import dev.sortie.tree.xml.Version3;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A project's files, translated to version 4: their trees, their palette, and which trees could be the main one. */
final class Project {
    final TreeIndex trees;
    final Palette palette;
    final Dialect dialect;

    /** Empty after an error. */
    final List<Element> candidates;

    /** Whether the request or a {@code main_tree_to_execute} names each of the candidates. */
    final boolean candidatesAreNamed;

    private final Map<String, Format> formats;

    /** The file of the main tree, if there is just one such file. */
    private final @Nullable String mainFile;

    Project(List<TreeFile> files, Sources sources, Target target, Catalog catalog, Dialect dialect, Findings findings) {
        this.dialect = dialect;

        formats = Format.ofEach(files);
        Includes includes = new Includes(files, findings);
        trees = new TreeIndex(files, includes);
        Set<String> types = new HashSet<>(catalog.models().keySet());
        types.addAll(target.leaves().keySet());
        files.forEach(file -> file.declarations().stream()
                .filter(model -> !model.isSubtree())
                .forEach(model -> types.add(model.attributes().getOrDefault("ID", ""))));
        for (TreeFile file : files) {
            Predicate<String> namesTree = tag -> !types.contains(tag)
                    && trees.find(tag, file.name()).stream()
                            .anyMatch(tree -> FilePaths.isInLibrary(tree.file()) == FilePaths.isInLibrary(file.name()));
            Version3.translate(file, format(file.root()), namesTree, dialect, findings);
        }
        MainTrees mainTrees = new MainTrees(files, sources.mainFile(), trees, includes, findings);
        candidates = mainTrees.candidates(sources.mainTree());
        candidatesAreNamed = mainTrees.areNamed();
        List<String> homes =
                candidates.stream().map(tree -> tree.file()).distinct().toList();
        mainFile = homes.size() == 1 ? homes.get(0) : null;
        Set<String> reached = new HashSet<>();
        if (mainFile != null) {
            trees.setMainFile(mainFile);
            reached.addAll(includes.reachedFrom(mainFile));
            reached.add(requireNonNullElse(sources.mainFile(), mainFile));
        }
        includes.check(file -> mainFile == null || reached.contains(file), findings);
        palette = new Palette(
                files.stream()
                        .sorted(Comparator.comparing(
                                        (TreeFile file) -> !file.name().equals(mainFile))
                                .thenComparing(file -> FilePaths.isInLibrary(file.name()))
                                .thenComparing(file -> !reached.contains(file.name())))
                        .toList(),
                catalog.constants(),
                findings);
    }

    /** Whether an error in this tree counts even if the tree does not run. */
    boolean isInMainFile(Element tree) {
        return mainFile == null
                ? !FilePaths.isInLibrary(tree.file())
                : tree.file().equals(mainFile);
    }

    Format format(Element element) {
        return requireNonNull(formats.get(element.file()));
    }
}
