package dev.sortie.api;

import dev.sortie.archive.Archive;
import dev.sortie.archive.Recipes;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.executor.Pools;
import dev.sortie.fleet.Fleet;
import dev.sortie.fleet.MissionCall;
import dev.sortie.fleet.ReplaceTree;
import dev.sortie.library.TreeLibrary;
import dev.sortie.model.LibraryTree;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.MissionView;
import dev.sortie.store.MissionRow;
import dev.sortie.tree.Sources;
import dev.sortie.tree.xml.FilePaths;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Gives a mission the library's latest versions of its tree and of all that it takes from the library. */
@Component
final class TreeUpgrades {
    record Upgrade(MissionSummary mission, boolean changed) {}

    private final Fleet fleet;
    private final Archive archive;
    private final Recipes recipes;
    private final TreeLibrary library;
    private final TreeRequests trees;
    private final Pools pools;

    TreeUpgrades(Fleet fleet, Archive archive, Recipes recipes, TreeLibrary library, TreeRequests trees, Pools pools) {
        this.fleet = fleet;
        this.archive = archive;
        this.recipes = recipes;
        this.library = library;
        this.trees = trees;
        this.pools = pools;
    }

    /** A mission that has them already is left alone, whatever its state. */
    CompletableFuture<Upgrade> upgrade(String id, boolean dryRun, String by) {
        return CompletableFuture.supplyAsync(() -> call(id, dryRun, by), pools.compiler())
                .thenCompose(call ->
                        fleet.call(call).thenApply(view -> new Upgrade(view.summary(), call instanceof ReplaceTree)));
    }

    private MissionCall<MissionView> call(String id, boolean dryRun, String by) {
        MissionRow row = archive.row(id);
        MissionSummary mission = Json.read(row.summary(), MissionSummary.class);
        Sources present = recipes.body(row.recipe()).sources();
        LibraryTree own = mission.libraryTree();
        TreeRequests.Resolved latest = own == null
                ? trees.complete(withoutLibrary(present), null)
                : trees.fromLibrary(own.name(), null, chosenTree(own, present));
        // A mission of 0.1.0 does not list the versions of its subtrees, and loading it again could change its meaning.
        return latest.sources().equals(present) && latest.libraryTrees().containsAll(mission.libraryTrees())
                ? new MissionCall.GetMission(id)
                : new ReplaceTree(id, latest.sources(), latest.libraryTree(), latest.libraryTrees(), dryRun, by);
    }

    private static Sources withoutLibrary(Sources whole) {
        Map<String, String> sent = new TreeMap<>(whole.files());
        sent.keySet().removeIf(FilePaths::isInLibrary);
        return new Sources(sent, whole.mainFile(), whole.mainTree());
    }

    /** The main tree, if the submission chose it and not the library's entry. */
    private @Nullable String chosenTree(LibraryTree own, Sources present) {
        try {
            String ofTheEntry =
                    library.entry(own.name(), own.version()).sources().mainTree();
            return Objects.equals(ofTheEntry, present.mainTree()) ? null : present.mainTree();
        } catch (Refusal versionIsDeleted) {
            return present.mainTree();
        }
    }
}
