package dev.sortie.history;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How much of a mission's record is kept.
 *
 * @param complete false if its start, or all of it, was removed to stay within a cap, or if it has broken off
 * @param from the earliest time at which a log or replay can begin. Null if nothing is kept
 * @param fromTick the first tick that is kept. Null if nothing is
 * @param to the time of the mission's last checkpoint, which the record reaches
 * @param bytes what it takes in the store
 */
@Schema(name = "KeptRecord")
public record RecordView(
        boolean complete, @Nullable Instant from, @Nullable Long fromTick, Instant to, long toTick, long bytes) {}
