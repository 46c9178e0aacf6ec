package dev.sortie.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.memory.Reservation;
import dev.sortie.memory.Work;
import dev.sortie.script.Values;
import dev.sortie.store.LayoutStore;
import dev.sortie.store.LayoutStore.Heading;
import dev.sortie.tree.Spelling;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The stored layouts. Each is read once for all vehicles, and counted against the memory for robots. Methods block, and
 * look at the store each time, as another replica may have changed it.
 */
@Component
public final class Layouts {
    public static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.-]{0,127}");

    private static final int MAX_LAYOUTS = 100;

    /** What a list shows of a layout. */
    @Schema(name = "LayoutEntry")
    public record Listed(String name, long bytes, Instant storedAt, String storedBy) {}

    public record Put(boolean created, PlantLayout layout) {}

    private record Loaded(String hash, PlantLayout layout, Reservation memory) {}

    private final LayoutStore store;
    private final MemoryBudget budget;
    private final Map<String, Loaded> loaded = new ConcurrentHashMap<>();

    public Layouts(LayoutStore store, MemoryBudget budget) {
        this.store = store;
        this.budget = budget;
    }

    public List<Listed> list() {
        return store.list().stream()
                .map(each ->
                        new Listed(each.name(), each.bytes(), Instant.ofEpochMilli(each.storedAt()), each.storedBy()))
                .toList();
    }

    public String text(String name) {
        return text(heading(name));
    }

    public PlantLayout get(String name) {
        Heading heading = heading(name);
        Loaded known = loaded.get(name);
        return known != null && known.hash.equals(heading.hash()) ? known.layout : load(heading);
    }

    public synchronized Put put(String name, String text, String by) {
        if (!NAME.matcher(name).matches()) {
            throw Refusal.invalid(
                    Values.describe(name) + " is no name for a layout. Use up to 128 letters, digits and _ . -");
        }
        List<Heading> stored = store.list();
        boolean created = stored.stream().noneMatch(each -> each.name().equals(name));
        if (created && stored.size() >= MAX_LAYOUTS) {
            throw Refusal.conflict("There are " + MAX_LAYOUTS + " layouts, which is the limit. Delete one first.");
        }
        Heading heading =
                new Heading(name, Json.hash(text), text.getBytes(UTF_8).length, System.currentTimeMillis(), by);
        Loaded fresh = read(heading, text);
        try {
            store.put(heading, text);
        } catch (RuntimeException e) {
            fresh.memory.close();
            throw e;
        }
        release(loaded.put(name, fresh));
        return new Put(created, fresh.layout);
    }

    public synchronized void delete(String name) {
        store.delete(heading(name).name());
        release(loaded.remove(name));
    }

    private synchronized PlantLayout load(Heading heading) {
        Loaded known = loaded.get(heading.name());
        if (known == null || !known.hash.equals(heading.hash())) {
            release(loaded.remove(heading.name()));
            known = Work.briefly(() -> read(heading, text(heading)));
            loaded.put(heading.name(), known);
        }
        return known.layout;
    }

    private Loaded read(Heading heading, String text) {
        PlantLayout layout = LifReader.read(text);
        Reservation memory = budget.reserve(MemoryBudget.Use.ROBOTS);
        memory.hold(layout);
        return new Loaded(heading.hash(), layout, memory);
    }

    private String text(Heading heading) {
        Work.count(Json.bytesToLoad(heading.bytes()));
        String text = store.text(heading);
        if (text == null) {
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "The layout has just been changed. Try again.");
        }
        return text;
    }

    private Heading heading(String name) {
        Map<String, Heading> stored = store.list().stream().collect(Collectors.toMap(Heading::name, each -> each));
        loaded.keySet().stream()
                .filter(each -> !stored.containsKey(each))
                .forEach(gone -> release(loaded.remove(gone)));
        Heading heading = stored.get(name);
        if (heading == null) {
            throw new Refusal(
                    Refusal.Kind.NOT_FOUND,
                    "There is no layout " + Values.describe(name) + ". PUT /layouts/{name} stores one."
                            + Spelling.hint(name, stored.keySet()));
        }
        return heading;
    }

    private static void release(@Nullable Loaded old) {
        if (old != null) {
            old.memory.close();
        }
    }
}
