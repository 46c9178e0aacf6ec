package dev.sortie.schedule;

import dev.sortie.model.Submission;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The way from a schedule to its missions, which other replicas may own. Nothing blocks, and results come on any
 * thread.
 */
public interface ScheduleLauncher {
    /** True also for a mission that is no longer kept. */
    CompletableFuture<Boolean> hasEnded(String mission);

    /**
     * Submits the stored mission under the key of this time, and gives its id. It fails with a {@link Refusal} of the
     * kind INVALID or CONFLICT if that is final. After any other failure the mission may or may not have been made.
     */
    CompletableFuture<String> submit(ScheduleDefinition schedule, Instant time);

    /** The mission that was made under a key, if any. */
    CompletableFuture<Optional<String>> find(Submission.Key key);
}
