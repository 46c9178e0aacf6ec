package dev.sortie.mission;

import dev.sortie.engine.Commands;
import dev.sortie.engine.Program;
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

    public static MissionSetup submitted(
            MissionSummary summary, String recipe, Program program, CheckpointSaver.Insertion insertion) {
        return new MissionSetup(
                summary,
                recipe,
                Checkpoint.Progress.START,
                0,
                commands -> new TreeState(program, commands, true),
                insertion);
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
