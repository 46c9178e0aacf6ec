package dev.sortie.tree.library;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Work;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Sources;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.FilePaths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An immutable snapshot of the tree library, from which a submission takes what it lacks. */
public final class Library {
    public static final Library EMPTY = new Library(Map.of());

    private static final long CACHED_CHARACTERS = MemoryBudget.CACHE_BYTES / 8;
    private static final int WEIGHT_OF_A_FILE = 200;

    private final Map<String, LibraryEntry> entries = new TreeMap<>();
    private final Map<String, LibraryEntry.File> files = new TreeMap<>();
    private final Map<String, List<LibraryEntry.Part>> parts = new HashMap<>();
    private final List<NodeModel> models;
    private final FilePaths paths;
    private final Cache<Sources, Sources> completed = Caffeine.newBuilder()
            .maximumWeight(CACHED_CHARACTERS)
            .weigher((Sources sent, Sources whole) ->
                    whole.length() + WEIGHT_OF_A_FILE * (whole.files().size() + 1))
            .executor(Runnable::run)
            .build();

    /** Takes the current version of each entry, by its name. */
    public Library(Map<String, Sources> current) {
        this(current, Map.of());
    }

    private Library(Map<String, Sources> current, Map<String, LibraryEntry> known) {
        current.forEach((name, sources) -> {
            LibraryEntry entry = known.get(name);
            entries.put(
                    name,
                    entry != null && entry.sources.equals(sources)
                            ? entry
                            : Work.briefly(() -> new LibraryEntry(name, sources)));
        });
        Map<String, NodeModel> firstModels = new TreeMap<>();
        // Entries that hold only a palette come first, so that they win over an editor's copy in a tree's file.
        entries.values().stream()
                .sorted(Comparator.comparing(entry -> !entry.isPalette()))
                .forEachOrdered(entry -> {
                    files.putAll(entry.files);
                    entry.parts.forEach(part -> parts.computeIfAbsent(part.id(), unused -> new ArrayList<>())
                            .add(part));
                    entry.models.forEach(model -> firstModels.merge(
                            model.id(),
                            model,
                            (first, later) -> first.kind() == later.kind() ? first.withMarksOf(later) : first));
                });
        models = List.copyOf(firstModels.values());
        paths = new FilePaths(files.keySet());
    }

    /** The same as a new library of these entries, but reads only those that differ from this one's. */
    public Library updated(Map<String, Sources> current) {
        return new Library(current, entries);
    }

    /** What the entries' palettes declare, sorted by ID. */
    public List<NodeModel> models() {
        return models;
    }

    /**
     * The sent files, and as further files named {@code library:ENTRY} the trees and declarations that they need. The
     * result loads without the library.
     */
    public Sources complete(Sources sent) {
        return entries.isEmpty() ? sent : resolved(sent);
    }

    private Sources resolved(Sources sent) {
        Sources whole = completed.getIfPresent(sent);
        if (whole == null) {
            // Outside the cache's locks, where a large project would hold up small ones.
            whole = Work.briefly(() -> new DependencyResolver(this, sent).result());
            completed.put(sent, whole);
        }
        return whole;
    }

    /** At least what the entries take on the heap, with their sources. */
    public long bytes() {
        return entries.values().stream().mapToLong(entry -> entry.bytes).sum();
    }

    /** The same for one entry, or zero if there is none. */
    public long bytes(String name) {
        LibraryEntry entry = entries.get(name);
        return entry == null ? 0 : entry.bytes;
    }

    /** About what {@link #updated} builds for the entries that have not changed. */
    public long indexBytes() {
        return entries.values().stream().mapToLong(entry -> entry.indexBytes).sum();
    }

    /** The entry from which {@link #complete} took a file. */
    public String entryOf(String file) {
        return file(file).entry();
    }

    List<LibraryEntry.Part> parts(LibraryEntry.Kind kind, String id) {
        return parts.getOrDefault(id, List.of()).stream()
                .filter(part -> part.kind() == kind)
                .toList();
    }

    List<String> find(Element include) {
        return paths.find(include);
    }

    LibraryEntry entry(String name) {
        return requireNonNull(entries.get(name));
    }

    LibraryEntry.File file(String name) {
        return requireNonNull(files.get(name));
    }
}
