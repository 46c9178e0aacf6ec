package dev.sortie.tree;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of the library, cut into the trees and declarations that a submission can take one by one. */
final class LibraryEntry {
    final Sources sources;
    final List<Part> parts = new ArrayList<>();
    final List<NodeModel> models = new ArrayList<>();

    /** By the names that they have in a submission. */
    final Map<String, File> files = new LinkedHashMap<>();

    enum Kind {
        TREE,
        SUBTREE_MODEL,
        NODE_MODEL
    }

    /** A file's format and includes, or the whole text of one that cannot be read. */
    record File(
            String entry,
            String format,
            List<Element> includes,
            @Nullable String unreadable) {}

    /**
     * A tree or a declaration as XML.
     *
     * @param binding whether it has a script or marks a safety condition, which an editor's copy of it lacks
     */
    record Part(Kind kind, String id, String entry, String file, int line, String xml, Uses uses, boolean binding) {}

    LibraryEntry(String name, Sources sources) {
        this.sources = sources;
        String home = FilePaths.LIBRARY + name;
        // An include may name the entry itself.
        files.put(home, new File(name, "4", List.of(), null));
        Findings unheard = new Findings();
        new TreeMap<>(sources.files()).forEach((path, text) -> {
            boolean alone = sources.files().size() == 1
                    && (path.equals(Sources.UNNAMED) || path.equals(name) || path.equals(name + ".xml"));
            String fileName = alone ? home : home + "/" + path;
            TreeFile file = TreeFile.read(fileName, text, unheard);
            if (file == null) {
                files.put(fileName, new File(name, "", List.of(), text));
            } else {
                files.put(
                        fileName,
                        new File(
                                name, file.root().attributes.getOrDefault("BTCPP_format", "4"), file.includes(), null));
                file.trees().forEach(tree -> add(Kind.TREE, name, tree));
                file.declarations()
                        .forEach(model -> add(
                                NodeKind.ofTag(model.tag) == NodeKind.SUBTREE ? Kind.SUBTREE_MODEL : Kind.NODE_MODEL,
                                name,
                                model));
                models.addAll(PaletteReader.read(file.declarations(), Map.of(), unheard));
            }
        });
    }

    boolean isPalette() {
        return parts.stream().noneMatch(part -> part.kind == Kind.TREE);
    }

    private void add(Kind kind, String entry, Element element) {
        String id = element.attribute("ID");
        if (id != null) {
            Uses uses = Uses.of(kind == Kind.TREE ? List.of(element) : List.of());
            boolean binding = Stream.of("script", "safety", "_safety").anyMatch(element.attributes::containsKey);
            parts.add(new Part(
                    kind, id, entry, element.file, element.line, XmlWriter.onSameLines(element), uses, binding));
        }
    }
}
