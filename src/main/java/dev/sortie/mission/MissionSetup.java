package dev.sortie.mission;

import dev.sortie.engine.Commands;
import dev.sortie.engine.Program;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.mission.checkpoint.CheckpointSaver;
import dev.sortie.model.MissionSummary;
import dev.sortie.store.Lease;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Mission} is built from: a submission, or what the store holds of it.
 *
 * @param recipe the hash of what its tree is made from
 * @param unsavedMillis how long the mission went on after its checkpoint
 * @param tree makes the tree's state, given where its commands go
 * @param insertion null for a mission that is in the store already
 */
public record MissionSetup(
        MissionSummary summary,
        String recipe,
        Checkpoint.Progress progress,
        long unsavedMillis,
        Function<Commands, TreeState> tree,
        CheckpointSaver.@Nullable Insertion insertion) {

    /**
     * Assumes that the robot was moved if the checkpoint cannot rule it out: it has no flags, or an unanswered start.
     */
    Checkpoint.Flags flags() {
        Checkpoint.Flags stored = progress.flags();
        if (stored == null) {
            return new Checkpoint.Flags(null, false, progress.ticks() > 0, false);
        }
        boolean mayHaveLeft = progress.actions().stream().anyMatch(action -> action.unseenSince() != null);
        return mayHaveLeft
                ? new Checkpoint.Flags(stored.pauseReason(), stored.asking(), true, stored.displaced())
                : stored;
    }

    public static MissionSetup submitted(
            MissionSummary summary,
            String recipe,
            Program program,
            CheckpointSaver.Insertion insertion,
            @Nullable TreeCheckpoint origin) {
        return new MissionSetup(
                summary,
                recipe,
                origin == null ? Checkpoint.Progress.START : Checkpoint.Progress.at(origin.time()),
                0,
                commands -> origin == null
                        ? new TreeState(program, commands, true)
                        : origin.restore(program, commands, true),
                insertion);
    }

    /** For a mission that goes on in this process with another tree. */
    public static MissionSetup replaced(MissionSummary summary, String recipe, Program program, Checkpoint checkpoint) {
        return new MissionSetup(
                summary, recipe, checkpoint.progress(), 0, commands -> checkpoint.restore(program, commands), null);
    }

    public static MissionSetup recovered(
            MissionSummary summary, String recipe, Program program, Checkpoint checkpoint, Lease lease) {
        return new MissionSetup(
                summary,
                recipe,
                checkpoint.progress(),
                checkpoint.progress().unsavedMillis(lease),
                commands -> checkpoint.restore(program, commands),
                null);
    }
}
