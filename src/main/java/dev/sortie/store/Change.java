package dev.sortie.store;

import org.jspecify.annotations.Nullable;

/** One part of a commit. Applying a change twice is the same as applying it once, except that events repeat. */
public sealed interface Change {
    /**
     * Inserts a mission with its recipe. If another mission holds the key, the whole group is left out.
     *
     * @param recipe the body that belongs to the row's hash
     */
    record CreateMission(
            MissionRow row, String recipe, @Nullable KeyClaim key) implements Change {}

    /** Replaces a mission's state, end, summary and checkpoint, unless it has ended. */
    record UpdateMission(MissionRow row) implements Change {}

    /** For a mission that is stored, and whose summary is as it was. It spares the indexes a write. */
    record UpdateCheckpoint(String id, String checkpoint) implements Change {}

    /** Removes a mission with its key and history, if it is there. */
    record DeleteMission(String id) implements Change {}

    /** {@code number} counts a mission's parts from 0. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record AppendHistory(String mission, int number, byte[] packed) implements Change {}

    /** Notes that a part of the same group begins a segment. */
    record BeginSegment(RecordStore.Segment segment) implements Change {}

    /** Gives a mission another recipe, and keeps the one before for its record. */
    record ReplaceRecipe(String mission, String earlier, String hash, String body) implements Change {}

    /** Null lifts it. */
    record SetFleetHold(@Nullable String hold) implements Change {}

    /** The shard's robots have been held for its last outage or restore, if that was needed. */
    record OutageHandled() implements Change {}

    /** Without a body it removes the document. It may be addressed to another shard. */
    record PutDocument(Document document) implements Change {}

    /** Gives a mission to a shard, and to a robot or none. */
    record MoveMission(String id, int shard, @Nullable String robot) implements Change {}

    record PutRobot(String id, String spec) implements Change {}

    record PutRobotState(String id, String state) implements Change {}

    /** Removes a robot with its state. */
    record DeleteRobot(String id) implements Change {}

    /** A change that {@link ScheduleChanges} writes. */
    sealed interface OfSchedule extends Change {}

    /** A null {@code mission} leaves the stored one as it is. */
    record PutSchedule(String name, String state, @Nullable String mission) implements OfSchedule {}

    record DeleteSchedule(String name) implements OfSchedule {}

    /** Takes an idempotency key for a day or more, unless a mission has it, so that no late submission can use it. */
    record CloseKey(String key) implements OfSchedule {}

    /** Adds to the fleet's events, which the store numbers in the order of their commits, without gaps. */
    record Announce(String type, @Nullable String robot, String data) implements Change {}
}
