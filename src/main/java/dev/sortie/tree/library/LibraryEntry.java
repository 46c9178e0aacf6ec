package dev.sortie.tree.library;

import static java.util.Objects.requireNonNull;

import dev.sortie.memory.HeapSize;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Sources;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.FilePaths;
import dev.sortie.tree.xml.Findings;
import dev.sortie.tree.xml.Format;
import dev.sortie.tree.xml.PaletteReader;
import dev.sortie.tree.xml.TreeFile;
import dev.sortie.tree.xml.TreeReferences;
import dev.sortie.tree.xml.XmlWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One entry of the library, cut into the trees and declarations that a submission can take one by one. */
final class LibraryEntry {
    /** An element that is kept, or a part's or a file's places in the library's indexes. */
    private static final int BYTES_OF_AN_INDEX = 400;

    final long bytes;

    /** The part of {@link #bytes} that a library builds anew whenever any entry changes. */
    final long indexBytes;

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

    /** What a palette says of a leaf to keep a robot safe, and what an editor's copy of the declaration lacks. */
    enum Mark {
        SAFETY,
        UNREPEATABLE;

        /**
         * The marks that a declaration gives, each as a declaration that says nothing else. A value that is neither
         * true nor false counts, so that the loader gets to refuse it.
         */
        static Map<Mark, String> of(Element declaration) {
            Map<Mark, String> given = new EnumMap<>(Mark.class);
            Findings ofSafety = new Findings();
            if (declaration.isSafetyCondition(ofSafety) || ofSafety.hasErrors()) {
                given.put(SAFETY, XmlWriter.compact(declaration.withOnly(List.of("ID", "safety", "_safety"))));
            }
            if (declaration.isUnrepeatable(new Findings())) {
                given.put(UNREPEATABLE, XmlWriter.compact(declaration.withOnly(List.of("ID", Element.REPEATABLE))));
            }
            return Map.copyOf(given);
        }
    }

    /** A file's format and includes, or the whole text of one that cannot be read. */
    record File(
            String entry,
            Format format,
            List<Element> includes,
            @Nullable String unreadable) {}

    /**
     * A tree or a declaration as XML.
     *
     * @param defaults by the names of a declaration's ports
     * @param marks see {@link Mark#of}
     */
    record Part(
            Kind kind,
            String id,
            String entry,
            String file,
            int line,
            String xml,
            TreeReferences uses,
            @Nullable String script,
            Map<String, String> defaults,
            Map<Mark, String> marks) {

        boolean scripted() {
            return script != null;
        }

        /** Whether both state a script, or a default for one port, in different words. */
        boolean contradicts(Part other) {
            return (script != null && other.script != null && !script.equals(other.script))
                    || defaults.entrySet().stream()
                            .anyMatch(port -> !port.getValue()
                                    .equals(other.defaults.getOrDefault(port.getKey(), port.getValue())));
        }

        Part withMarksOf(Part other) {
            String added = String.join("", new TreeMap<>(other.marks).values());
            return new Part(kind, id, entry, file, line, xml + added, uses, script, defaults, marks);
        }
    }

    LibraryEntry(String name, Sources sources) {
        this.sources = sources;
        String home = FilePaths.LIBRARY + name;
        // An include may name the entry itself.
        files.put(home, new File(name, Format.VERSION_4, List.of(), null));
        Map<String, String> renamed = new TreeMap<>();
        sources.files().forEach((path, text) -> {
            boolean alone = sources.files().size() == 1
                    && List.of(Sources.UNNAMED, name, name + ".xml").contains(path);
            renamed.put(alone ? home : home + "/" + path, text);
        });
        renamed.forEach((file, text) -> files.put(file, new File(name, Format.UNKNOWN, List.of(), text)));
        Findings ignored = new Findings();
        List<TreeFile> readable = TreeFile.readAll(new Sources(renamed, null, null), ignored);
        Map<String, Format> formats = Format.ofEach(readable);
        for (TreeFile file : readable) {
            files.put(file.name(), new File(name, requireNonNull(formats.get(file.name())), file.includes(), null));
            file.trees().forEach(tree -> add(Kind.TREE, name, tree));
            file.declarations()
                    .forEach(model -> add(model.isSubtree() ? Kind.SUBTREE_MODEL : Kind.NODE_MODEL, name, model));
            models.addAll(PaletteReader.read(file.declarations(), Map.of(), ignored));
        }
        long includes =
                readable.stream().mapToLong(file -> file.includes().size()).sum();
        indexBytes = (parts.size() + files.size() + includes) * BYTES_OF_AN_INDEX;
        bytes = HeapSize.of(sources) + HeapSize.of(parts) + HeapSize.of(models) + indexBytes;
    }

    boolean isPalette() {
        return parts.stream().noneMatch(part -> part.kind == Kind.TREE);
    }

    private void add(Kind kind, String entry, Element element) {
        String id = element.attribute("ID");
        if (id != null) {
            TreeReferences uses = TreeReferences.of(kind == Kind.TREE ? List.of(element) : List.of());
            parts.add(new Part(
                    kind,
                    id,
                    entry,
                    element.file(),
                    element.line(),
                    XmlWriter.onSameLines(element),
                    uses,
                    element.attribute("script"),
                    kind == Kind.NODE_MODEL ? defaults(element) : Map.of(),
                    Mark.of(element)));
        }
    }

    private static Map<String, String> defaults(Element declaration) {
        Map<String, String> defaults = new HashMap<>();
        for (Element port : declaration.children()) {
            String name = port.attribute("name");
            String fallback = port.attribute("default");
            if (name != null && fallback != null) {
                defaults.put(name, fallback);
            }
        }
        return Map.copyOf(defaults);
    }
}
