package dev.sortie.mission.action;

import dev.sortie.claim.Claim;
import dev.sortie.claim.ClaimCalls;
import dev.sortie.claim.ClaimNotice;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.WithResource;
import dev.sortie.mission.checkpoint.Checkpoints;
import dev.sortie.model.MissionSummary;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** What a mission's claims need of it. It is made when one is, so that other missions do not carry it. */
public record MissionClaims(
        MissionSummary mission,
        TreeState tree,
        Checkpoints checkpoints,
        ClaimCalls calls,
        Consumer<Failure> failMission) {
    Claim.Claimant claimant() {
        return new Claim.Claimant(
                mission.id(), StringUtils.abbreviate(mission.name(), 100), mission.robot(), mission.priority());
    }

    /** Runs {@code then} once the notice is on disk, with the next checkpoint. */
    void send(ClaimNotice notice, Runnable then) {
        checkpoints.attach(notice.toChange(), () -> {
            calls.noticesStored();
            then.run();
        });
    }

    List<Long> grantsAround(RemoteAction node) {
        Program program = tree.program();
        return IntStream.iterate(program.parent(node.id()), id -> id != 0, program::parent)
                .mapToObj(program::node)
                .filter(WithResource.class::isInstance)
                .map(outer -> ((WithResource) outer).currentRun(tree))
                .filter(run -> run != 0)
                .toList();
    }

    void deadlocked(RemoteAction node, String cycle) {
        failMission.accept(Failure.at(
                Failure.Kind.DEADLOCK,
                tree.program(),
                node.id(),
                "The mission is the youngest in a cycle of waits, at ",
                ": " + cycle
                        + ". A resource that its robot has entered and not left stays with it until it is released."));
    }
}
