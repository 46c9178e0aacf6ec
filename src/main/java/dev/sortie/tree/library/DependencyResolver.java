package dev.sortie.tree.library;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.tree.Sources;
import dev.sortie.tree.library.LibraryEntry.Kind;
import dev.sortie.tree.library.LibraryEntry.Mark;
import dev.sortie.tree.library.LibraryEntry.Part;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.FilePaths;
import dev.sortie.tree.xml.Findings;
import dev.sortie.tree.xml.Format;
import dev.sortie.tree.xml.Includes;
import dev.sortie.tree.xml.TreeFile;
import dev.sortie.tree.xml.TreeReferences;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Works out what one submission needs from the library, and writes that as excerpts of the library's files. */
final class DependencyResolver {
    private static final int MAX_CONTRADICTING = 5;

    private final Library library;
    private final Sources sent;
    private final Set<String> sentTrees = new HashSet<>();

    /** The IDs that the sent files declare, with the marks that they give them. */
    private final Map<String, Set<Mark>> sentModels = new HashMap<>();

    private final Set<String> includedFiles = new HashSet<>();
    private final Set<String> followed = new HashSet<>();
    private final Set<String> includedEntries = new HashSet<>();
    private final Map<String, Set<Part>> taken = new TreeMap<>();
    private final Deque<Part> pending = new ArrayDeque<>();

    DependencyResolver(Library library, Sources sent) {
        this.library = library;
        this.sent = sent;
    }

    Sources result() {
        Findings ignored = new Findings();
        List<TreeFile> files = TreeFile.readAll(sent, ignored);
        new Includes(files, ignored).unresolved().forEach(this::include);
        if (ignored.hasErrors()) {
            return sent;
        }
        for (TreeFile file : files) {
            file.trees().forEach(tree -> sentTrees.add(tree.attributes().getOrDefault("ID", "")));
            file.declarations()
                    .forEach(model -> sentModels
                            .computeIfAbsent(model.attributes().getOrDefault("ID", ""), id -> new HashSet<>())
                            .addAll(Mark.of(model).keySet()));
        }
        takeWhatIsUsed(
                TreeReferences.of(
                        files.stream().flatMap(file -> file.trees().stream()).toList()),
                null);
        while (!pending.isEmpty()) {
            Part tree = pending.pop();
            if (followed.add(tree.file())) {
                library.file(tree.file()).includes().forEach(include -> includedFiles.addAll(library.find(include)));
            }
            takeWhatIsUsed(tree.uses(), tree);
        }
        if (taken.isEmpty()) {
            return sent;
        }
        Map<String, String> whole = new TreeMap<>(sent.files());
        taken.forEach((file, parts) -> whole.putIfAbsent(file, excerpt(library.file(file), parts)));
        return new Sources(Collections.unmodifiableMap(whole), sent.mainFile(), sent.mainTree());
    }

    private void include(Element include) {
        for (String file : library.find(include)) {
            includedFiles.add(file);
            includedEntries.add(library.file(file).entry());
            taken.putIfAbsent(file, new LinkedHashSet<>());
        }
    }

    private void takeWhatIsUsed(TreeReferences uses, @Nullable Part user) {
        for (String id : uses.subtrees()) {
            if (!sentTrees.contains(id)) {
                // If several are equally near, all are taken: the loader then refuses them unless they are the same.
                nearest(library.parts(Kind.TREE, id), user).forEach(this::takeTree);
            }
        }
        for (String id : uses.types()) {
            if (user != null && library.file(user.file()).format() != Format.VERSION_4) {
                // Version 3 also names a subtree by its tag.
                library.parts(Kind.TREE, id).stream()
                        .filter(tree -> tree.entry().equals(user.entry()))
                        .forEach(this::takeTree);
            }
            takeDeclarations(id, user);
        }
    }

    /** Takes a leaf's nearest declaration unless one was sent, its nearest script, and the marks of every entry. */
    private void takeDeclarations(String id, @Nullable Part user) {
        List<Part> models = library.parts(Kind.NODE_MODEL, id);
        Set<Part> chosen = new LinkedHashSet<>(sentModels.containsKey(id) ? List.of() : choose(models, user));
        chosen.addAll(choose(models.stream().filter(Part::scripted).toList(), user));
        Set<Mark> marks = new HashSet<>(sentModels.getOrDefault(id, Set.of()));
        chosen.forEach(model -> marks.addAll(model.marks().keySet()));
        List<Part> parts = new ArrayList<>(chosen);
        for (Part model : models) {
            if (marks.addAll(model.marks().keySet())) {
                if (parts.isEmpty()) {
                    parts.add(model);
                } else {
                    // As a file of its own it could be read first, and its ports would count.
                    parts.set(0, parts.get(0).withMarksOf(model));
                }
            }
        }
        parts.forEach(this::take);
    }

    /**
     * The first of the nearest declarations, then those that contradict it and lose only by their names. The loader
     * reads these later, and warns of them.
     */
    private List<Part> choose(List<Part> models, @Nullable Part user) {
        List<Part> nearest = nearest(models, user);
        if (nearest.isEmpty()) {
            return nearest;
        }
        Part first = nearest.get(0);
        boolean inPalette = library.entry(first.entry()).isPalette();
        Stream<Part> losers = nearest.stream()
                .skip(1)
                .filter(other -> other.contradicts(first) && other.file().compareTo(first.file()) >= 0)
                .filter(other -> library.entry(other.entry()).isPalette() == inPalette);
        return Stream.concat(Stream.of(first), losers.limit(MAX_CONTRADICTING)).toList();
    }

    private void takeTree(Part tree) {
        if (take(tree)) {
            pending.add(tree);
            library.parts(Kind.SUBTREE_MODEL, tree.id()).stream()
                    .filter(model -> model.entry().equals(tree.entry()))
                    .limit(1)
                    .forEach(this::take);
        }
    }

    private boolean take(Part part) {
        return taken.computeIfAbsent(part.file(), unused -> new LinkedHashSet<>())
                .add(part);
    }

    private List<Part> nearest(List<Part> parts, @Nullable Part user) {
        int least = parts.stream().mapToInt(part -> distance(part, user)).min().orElse(0);
        return parts.stream().filter(part -> distance(part, user) == least).toList();
    }

    /** The rank of the first rule that a part meets. {@code user} is the library tree that needs it, if any. */
    private int distance(Part part, @Nullable Part user) {
        return List.of(
                        user != null && part.file().equals(user.file()),
                        includedFiles.contains(part.file())
                                && (user == null || part.entry().equals(user.entry())),
                        user != null && part.entry().equals(user.entry()),
                        includedFiles.contains(part.file()),
                        includedEntries.contains(part.entry()),
                        part.entry().equalsIgnoreCase(part.id()),
                        part.file()
                                .startsWith(
                                        user != null
                                                ? FilePaths.folder(user.file())
                                                : FilePaths.LIBRARY
                                                        + FilePaths.folder(requireNonNullElse(sent.mainFile(), ""))),
                        true)
                .indexOf(true);
    }

    /**
     * Writes the parts on the same lines as in their file, so that the line of a diagnostic is right for the stored
     * entry.
     */
    private static String excerpt(LibraryEntry.File file, Set<Part> parts) {
        if (file.unreadable() != null) {
            return file.unreadable();
        }
        Work.count(parts.stream()
                .mapToLong(part -> 2 * HeapSize.text(part.xml().length()))
                .sum());
        StringBuilder xml =
                new StringBuilder("<root BTCPP_format=\"" + file.format().declaration() + "\">");
        int line = 1;
        for (Part part :
                parts.stream().sorted(Comparator.comparingInt(Part::line)).toList()) {
            xml.append("\n".repeat(Math.max(0, part.line() - line)));
            xml.append(part.kind() == Kind.TREE ? part.xml() : "<TreeNodesModel>" + part.xml() + "</TreeNodesModel>");
            line = part.line() + StringUtils.countMatches(part.xml(), '\n');
        }
        return xml.append("</root>").toString();
    }
}
