package dev.sortie.archive;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sortie.common.Json;
import dev.sortie.engine.NodeTypes;
import dev.sortie.engine.Program;
import dev.sortie.engine.Programs;
import dev.sortie.engine.nodes.http.ServiceNames;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.Unsupported;
import dev.sortie.model.Capabilities;
import dev.sortie.script.Values;
import dev.sortie.store.MissionStore;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.Sources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stores what a mission's program is made from, so that a later process makes the same one. */
public final class Recipes {
    private final Programs programs;
    private final MissionStore store;
    private final Set<String> services;
    private final Cache<Programs.Checked, Stored> stored =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    /** The programs that are still on the heap, by their recipes' hashes. A large one is in no other cache. */
    private final Cache<String, Program> inUse =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

    /** Saves reading the same recipe for each order of a pool. */
    private final Cache<List<Object>, Programs.Checked> forOtherRobots = Caffeine.newBuilder()
            .weakValues()
            .maximumSize(256)
            .executor(Runnable::run)
            .build();

    /** Lets shards that are recovered together share a tree. */
    private final Cache<String, Programs.Checked> loaded =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

    /**
     * The stored form. The names in here are part of the stored format.
     *
     * @param nodeTypes those that the tree uses and that run inside Sortie; null in a recipe of 0.1.0
     */
    public record Body(
            Map<String, String> files,
            @Nullable String mainFile,
            @Nullable String mainTree,
            Capabilities offer,
            Map<String, Object> constants,
            @Nullable Set<String> nodeTypes) {
        public Sources sources() {
            return new Sources(files, mainFile, mainTree);
        }
    }

    public record Stored(String hash, String body) {}

    /** {@code services} are the names that a new mission's tree may call. */
    public Recipes(Programs programs, MissionStore store, Set<String> services) {
        this.services = services;
        this.programs = programs;
        this.store = store;
    }

    public Map<String, Object> constants() {
        return programs.types().constants();
    }

    /** Loads a submission's sources for what its robot offers. */
    public Programs.Checked check(Sources sources, Capabilities capabilities) {
        return ServiceNames.check(programs.check(sources, capabilities.target()), services)
                .forMission();
    }

    public Stored toStore(Programs.Checked checked, Capabilities offer) {
        Stored made = stored.get(checked, unused -> {
            Sources sources = checked.recipe().sources();
            String body = Json.canonical(new Body(
                    sources.files(),
                    sources.mainFile(),
                    sources.mainTree(),
                    offer,
                    checked.recipe().constants(),
                    checked.recipe().dialect() == Dialect.RELEASE_0_1
                            ? null
                            : checked.require().nodeTypes()));
            return new Stored(Json.hash(body), body);
        });
        inUse.asMap().putIfAbsent(made.hash(), checked.require());
        return made;
    }

    /** Blocks. */
    public Body body(String hash) {
        Work.count(Json.bytesToLoad(store.recipeLength(hash)));
        String body = store.recipe(hash);
        if (body == null) {
            throw new IllegalArgumentException("its tree is not in the store");
        }
        return Json.read(body, Body.class);
    }

    /** Loads these sources as the recipe's own were loaded. */
    public Programs.Checked check(Body body, Sources sources) {
        return check(body, sources, body.offer());
    }

    /** Loads a stored recipe for another robot, with the constants that it was submitted with. Blocks. */
    public Programs.Checked checkFor(String hash, Capabilities offer) {
        List<Object> key = List.of(hash, offer);
        Programs.Checked checked = forOtherRobots.getIfPresent(key);
        if (checked == null) {
            Body body = body(hash);
            checked = check(body, body.sources(), offer).forMission();
            forOtherRobots.put(key, checked);
        }
        return checked;
    }

    private Programs.Checked check(Body body, Sources sources, Capabilities offer) {
        Map<String, Object> constants = new HashMap<>();
        body.constants().forEach((name, value) -> constants.put(name, Values.of(value)));
        return programs.check(new Programs.Recipe(
                sources,
                offer.target(),
                Map.copyOf(constants),
                body.nodeTypes() == null ? Dialect.RELEASE_0_1 : Dialect.CURRENT));
    }

    /** For recovery. Blocks. */
    public Programs.Checked load(String hash) {
        Programs.Checked known = loaded.getIfPresent(hash);
        return known != null ? known : loaded.asMap().merge(hash, read(hash), (first, second) -> first);
    }

    /** Throws {@link InvalidTreeException} if the tree no longer loads. Blocks. */
    public Program program(String hash) {
        Program known = inUse.getIfPresent(hash);
        Program program = known != null ? known : read(hash).require();
        Work.share(program);
        return program;
    }

    private Programs.Checked read(String hash) {
        Programs.Checked checked = Work.briefly(() -> {
            Body body = body(hash);
            // Without its plug-in, a node could pass for a robot's leaf.
            for (String type : requireNonNullElse(body.nodeTypes(), Set.<String>of())) {
                if (!programs.types().has(type)) {
                    throw new Unsupported("its node type '" + type + "' is not installed here");
                }
            }
            Programs.Checked found = check(body, body.sources());
            if (body.nodeTypes() == null && found.program() != null) {
                // A tree of 0.1.0 can only have had a later built-in node's name from a plug-in.
                found.program().nodeTypes().stream()
                        .filter(type -> type.endsWith(NodeTypes.BUILT_IN))
                        .findFirst()
                        .ifPresent(type -> {
                            throw new Unsupported(
                                    "the plug-in that it used in place of '" + type + "' is not installed here");
                        });
            }
            return found;
        });
        if (checked.program() != null) {
            inUse.put(hash, checked.program());
        }
        return checked;
    }
}
