package dev.sortie.api;

import dev.sortie.fleet.IdleSubmissions;
import dev.sortie.fleet.LocalFleet;
import dev.sortie.model.Hold;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.Submission;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Finds robots' idle trees as a submission by {@code treeName} would. */
@Component
final class LibraryIdleTrees implements IdleSubmissions {
    private final TreeRequests trees;

    LibraryIdleTrees(TreeRequests trees, LocalFleet fleet) {
        this.trees = trees;
        fleet.findIdleTreesWith(this);
    }

    @Override
    public Submission of(String robot, String treeName) {
        TreeRequests.Resolved tree = trees.fromLibrary(treeName, null, null);
        return new Submission(
                tree.sources(),
                tree.libraryTree(),
                tree.libraryTrees(),
                robot,
                null,
                Map.of(),
                MissionRequest.DEFAULT_PERIOD_MS,
                0,
                false,
                null,
                null,
                Hold.SERVICE,
                MissionOptions.IDLE,
                null);
    }
}
