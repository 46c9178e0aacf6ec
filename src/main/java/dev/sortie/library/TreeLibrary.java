package dev.sortie.library;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Programs;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Reservation;
import dev.sortie.memory.Work;
import dev.sortie.script.Values;
import dev.sortie.store.LibraryStore;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.Sources;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.Target;
import dev.sortie.tree.library.Library;
import dev.sortie.tree.xml.TreeFile;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The library in the store, with its current versions at hand. Methods may block. */
public final class TreeLibrary {
    public static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_ .@+-]{0,199}");

    static final int MAX_ENTRIES = 10_000;
    static final int MAX_LISTED_VERSIONS = 1000;
    static final long MAX_CHARACTERS = 32L << 20;

    /** Files are stored one at a time, in any order, so what one lacks may still come. */
    private static final Set<String> MAY_FOLLOW = Set.of("unknown-tree", "include");

    public record Entry(String name, int version, Instant createdAt, String createdBy, Sources sources) {}

    /** {@code isNew} says that the library had no tree of this name. */
    public record Stored(Entry entry, boolean isNew, List<Diagnostic> diagnostics) {}

    /** Files with all that they take from the library, and the entries that this comes from. */
    public record Completed(Sources sources, List<Entry> used) {}

    /** The stored form. */
    private record Body(
            Map<String, String> files,
            @Nullable String mainFile,
            @Nullable String mainTree) {}

    private record Current(long revision, Map<String, Entry> entries, Library library) {}

    private final LibraryStore store;
    private final Programs programs;
    private final Clock clock;
    private final boolean shared;
    private final MemoryBudget budget;
    private final Reservation memory;
    private volatile Current current = new Current(-1, Map.of(), Library.EMPTY);
    private volatile boolean stale = true;

    /** {@code shared} says that other processes change the store too, so that it is asked before each use. */
    public TreeLibrary(LibraryStore store, Programs programs, Clock clock, boolean shared, MemoryBudget budget) {
        this.budget = budget;
        memory = budget.reserve(MemoryBudget.Use.LIBRARY);
        this.store = store;
        this.programs = programs;
        this.clock = clock;
        this.shared = shared;
    }

    public Library snapshot() {
        return current().library();
    }

    public Completed complete(Sources sent) {
        Current now = current();
        Sources whole = now.library().complete(sent);
        return new Completed(
                whole,
                whole.files().keySet().stream()
                        .filter(file -> !sent.files().containsKey(file))
                        .map(now.library()::entryOf)
                        .distinct()
                        .sorted()
                        .map(name -> requireNonNull(now.entries().get(name)))
                        .toList());
    }

    public Collection<Entry> entries() {
        return current().entries().values();
    }

    /** A version of an entry, or without one the latest. */
    public Entry entry(String name, @Nullable Integer version) {
        Map<String, Entry> entries = current().entries();
        Entry latest = entries.get(name);
        if (latest == null) {
            throw new Refusal(
                    Refusal.Kind.NOT_FOUND,
                    "The library has no tree " + Values.describe(name) + "." + Spelling.hint(name, entries.keySet()));
        }
        if (version == null || version == latest.version()) {
            return latest;
        }
        Work.count(Json.bytesToLoad(store.length(name, version)));
        LibraryStore.Version older = store.find(name, version);
        if (older == null) {
            throw noVersion(latest, version);
        }
        return entry(older);
    }

    /** An entry's newest versions, from the latest down. */
    public List<LibraryStore.Stamp> versions(String name) {
        return store.versions(entry(name, null).name(), MAX_LISTED_VERSIONS);
    }

    /** Adds a version, unless the latest is the same. */
    public synchronized Stored put(String name, Sources sources, String by) {
        boolean isNew = !current().entries().containsKey(name);
        List<Diagnostic> diagnostics = admit(name, sources);
        try {
            LibraryStore.Version stored = store.put(name, body(sources), clock.millis(), by);
            return new Stored(
                    new Entry(
                            name,
                            stored.version(),
                            Instant.ofEpochMilli(stored.createdAt()),
                            stored.createdBy(),
                            sources),
                    isNew,
                    diagnostics);
        } finally {
            stale = true;
        }
    }

    /** Adds a version, if the file has changed since a folder last gave it. */
    synchronized void putFile(String name, Sources sources) {
        admit(name, sources);
        try {
            store.putFile(name, body(sources), clock.millis());
        } finally {
            stale = true;
        }
    }

    /** Removes a version, or without one all. */
    public synchronized void delete(String name, @Nullable Integer version) {
        Entry latest = entry(name, null);
        try {
            if (!store.delete(name, version) && version != null) {
                throw noVersion(latest, version);
            }
        } finally {
            stale = true;
        }
    }

    private static Refusal noVersion(Entry latest, int version) {
        return new Refusal(
                Refusal.Kind.NOT_FOUND,
                "The library's '" + latest.name() + "' has no version " + version + ". Its latest is "
                        + latest.version() + ".");
    }

    /** Returns the warnings about a new version, or throws why it cannot be stored. */
    private List<Diagnostic> admit(String name, Sources sources) {
        if (!NAME.matcher(name).matches() || name.equals("validate")) {
            throw Refusal.invalid(Values.describe(name)
                    + " is no name for a library tree. Use up to 200 letters, digits, spaces and _ . @ + -");
        }
        Collection<Entry> others =
                entries().stream().filter(entry -> !entry.name().equals(name)).toList();
        if (others.size() >= MAX_ENTRIES
                || others.stream().mapToLong(entry -> entry.sources().length()).sum() + sources.length()
                        > MAX_CHARACTERS) {
            throw Refusal.conflict("The library would pass its limit of " + MAX_ENTRIES + " trees or "
                    + (MAX_CHARACTERS >> 20) + " MiB. Delete some first.");
        }
        List<Diagnostic> diagnostics = check(sources);
        requireRoom(name, sources);
        return diagnostics;
    }

    private String body(Sources sources) {
        String body = Json.canonical(new Body(sources.files(), sources.mainFile(), sources.mainTree()));
        // The store compares it with the version before, and the indexes are built again after it.
        Work.count(HeapSize.text(body)
                + Json.bytesToLoad(body.length())
                + current.library().indexBytes());
        return body;
    }

    private void requireRoom(String name, Sources sources) {
        long growth = new Library(Map.of(name, sources)).bytes() - snapshot().bytes(name);
        if (growth > 0) {
            budget.requireRoom(MemoryBudget.Use.LIBRARY, growth, 0);
        }
    }

    private List<Diagnostic> check(Sources sources) {
        List<Diagnostic> found = programs.check(snapshot().complete(sources), Target.VALIDATION).diagnostics().stream()
                .filter(diagnostic -> !(diagnostic.code().equals("no-tree")
                        && sources.files().values().stream().anyMatch(TreeFile::mentionsPalette)))
                .map(diagnostic -> MAY_FOLLOW.contains(diagnostic.code()) ? diagnostic.asWarning() : diagnostic)
                .sorted(Comparator.comparing(Diagnostic::severity))
                .toList();
        if (!found.isEmpty() && found.get(0).severity() == Diagnostic.Severity.ERROR) {
            throw new InvalidTreeException(found);
        }
        return found;
    }

    private Current current() {
        Current known = current;
        return stale || (shared && store.revision() != known.revision())
                ? Work.unrefused(() -> Work.briefly(this::reload))
                : known;
    }

    private synchronized Current reload() {
        long revision = store.revision();
        if (revision != current.revision()) {
            Map<String, Entry> entries = latestEntries();
            Work.count(current.library().indexBytes());
            current = new Current(
                    revision,
                    entries,
                    current.library()
                            .updated(entries.values().stream().collect(Collectors.toMap(Entry::name, Entry::sources))));
            memory.force(current.library().bytes());
        }
        stale = false;
        return current;
    }

    /** Reads the sources of only those entries that have changed. */
    private Map<String, Entry> latestEntries() {
        Map<String, Entry> entries = new TreeMap<>();
        for (Map.Entry<String, LibraryStore.Stamp> latest : store.latest().entrySet()) {
            String name = latest.getKey();
            LibraryStore.Stamp stamp = latest.getValue();
            Entry known = current.entries().get(name);
            if (known != null
                    && known.version() == stamp.version()
                    && known.createdAt().toEpochMilli() == stamp.createdAt()) {
                entries.put(name, known);
                continue;
            }
            LibraryStore.Version changed = store.find(name, stamp.version());
            if (changed == null) {
                // Another replica has deleted it meanwhile, so an older version may be the latest.
                return latestEntries();
            }
            Work.count(Json.bytesToLoad(changed.sources().length()));
            entries.put(name, entry(changed));
        }
        return entries;
    }

    private static Entry entry(LibraryStore.Version version) {
        Body body = Json.read(version.sources(), Body.class);
        return new Entry(
                version.name(),
                version.version(),
                Instant.ofEpochMilli(version.createdAt()),
                version.createdBy(),
                new Sources(body.files(), body.mainFile(), body.mainTree()));
    }
}
