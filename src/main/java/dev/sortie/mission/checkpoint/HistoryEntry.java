package dev.sortie.mission.checkpoint;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sortie.engine.Interruption;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.model.MissionState;
import dev.sortie.model.Wait;
import dev.sortie.robot.Report;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One step of a mission's record. Giving a fresh tree its inputs and ticks in order repeats the run; the commands that
 * follow a tick are what that tick asked for. {@code at} is the wall clock in milliseconds, {@code time} the tree's.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "entry")
@JsonSubTypes({
    @JsonSubTypes.Type(value = HistoryEntry.Ticks.class, name = "ticks"),
    @JsonSubTypes.Type(value = HistoryEntry.Write.class, name = "write"),
    @JsonSubTypes.Type(value = HistoryEntry.Telemetry.class, name = "telemetry"),
    @JsonSubTypes.Type(value = HistoryEntry.Result.class, name = "result"),
    @JsonSubTypes.Type(value = HistoryEntry.Stop.class, name = "stop"),
    @JsonSubTypes.Type(value = HistoryEntry.Interrupt.class, name = "interrupt"),
    @JsonSubTypes.Type(value = HistoryEntry.Restore.class, name = "restore"),
    @JsonSubTypes.Type(value = HistoryEntry.Start.class, name = "start"),
    @JsonSubTypes.Type(value = HistoryEntry.Halt.class, name = "halt"),
    @JsonSubTypes.Type(value = HistoryEntry.Clock.class, name = "clock"),
    @JsonSubTypes.Type(value = HistoryEntry.State.class, name = "state"),
    @JsonSubTypes.Type(value = HistoryEntry.Action.class, name = "action"),
    @JsonSubTypes.Type(value = HistoryEntry.Given.class, name = "command"),
    @JsonSubTypes.Type(value = HistoryEntry.Head.class, name = "head"),
    @JsonSubTypes.Type(value = HistoryEntry.Truncated.class, name = "truncated")
})
public sealed interface HistoryEntry {
    /** What one checkpoint adds to a record. A {@link BlockWriter} packs it. Records of 0.1.0 hold it as JSON. */
    record Part(int format, List<HistoryEntry> entries) {}

    /** Something that the tree was given, with its clock at that moment. */
    interface Input {
        long time();
    }

    /** An entry that has the wall clock. */
    interface Dated {
        long at();
    }

    /** Ticks in a row. {@code steps} holds pairs: so many milliseconds after the tick before, so many times. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and boxed it would be several times the size.
    record Ticks(long[] steps) implements HistoryEntry {}

    /** Input: entries of the main tree. Null unsets one. */
    record Write(long at, long time, Map<String, @Nullable Object> entries) implements HistoryEntry, Input, Dated {}

    /** Input: the values that changed, of those that the tree reads. */
    record Telemetry(long time, Map<String, @Nullable Object> values) implements HistoryEntry, Input {}

    /** Input: how an action ended. */
    record Result(long time, int node, long run, boolean success, Map<String, @Nullable Object> outputs, String message)
            implements HistoryEntry, Input {}

    /** Input: the whole tree was halted from outside. */
    record Stop(long at, long time) implements HistoryEntry, Input, Dated {}

    /** Input: a cancel or a preemption, which the tree may make wait. */
    record Interrupt(long at, long time, Interruption kind) implements HistoryEntry, Input, Dated {}

    /**
     * Input: the tree goes on from a state that it did not tick its way to, as in a retry.
     *
     * @param recipe if the mission was given another tree, that one's
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Restore(long at, long time, @Nullable String recipe, TreeCheckpoint state)
            implements HistoryEntry, Input, Dated {}

    record Start(int node, long run, String type, Map<String, Object> inputs) implements HistoryEntry {}

    record Halt(int node, long run, String type) implements HistoryEntry {}

    /** The tree's clock began to run. */
    record Clock(long at, long time) implements HistoryEntry, Dated {}

    record State(long at, MissionState state, @Nullable Wait waitingFor) implements HistoryEntry, Dated {}

    /** An action under one id began, or with a {@code state} ended. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Action(
            long at,
            String id,
            int node,
            long run,
            Report.@Nullable ActionState state,
            @Nullable String message) implements HistoryEntry, Dated {}

    record Given(long at, String command, String by) implements HistoryEntry, Dated {}

    /**
     * The checkpoint that a segment begins with, so that the record can be run from here.
     *
     * @param ticks the number of ticks before it
     * @param lastTick the tree's time at the last of those
     */
    record Head(long at, long time, long ticks, long lastTick, String recipe, TreeCheckpoint state)
            implements HistoryEntry {}

    /** The record breaks off here, although the mission went on. It goes on with the next {@link Head}, if any. */
    record Truncated(long at, String reason) implements HistoryEntry {}
}
