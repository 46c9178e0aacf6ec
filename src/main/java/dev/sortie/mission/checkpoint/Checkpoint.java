package dev.sortie.mission.checkpoint;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.common.Json;
import dev.sortie.engine.Commands;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.engine.TreeState;
import dev.sortie.model.MissionView;
import dev.sortie.store.Lease;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * What a mission is continued from, beside its summary and its recipe. The names in here are the stored format.
 *
 * @param tree null only if it could not be written, which fails the mission
 */
public record Checkpoint(
        int format, Progress progress, @Nullable TreeCheckpoint tree) {
    public static final int FORMAT = 1;

    /**
     * All but the tree's state.
     *
     * @param savedAt the wall clock in milliseconds
     * @param time the tree's clock
     * @param active the time that counts towards {@code timeoutMs}
     * @param downtime that of the lease under which it was saved
     * @param questions how many it has put to an operator
     * @param cleanup the time that counts towards {@code cleanupTimeoutMs}
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Progress(
            long savedAt,
            boolean paused,
            boolean preempted,
            @Nullable Ending ending,
            Reading time,
            Reading active,
            long ticks,
            long skippedTicks,
            long overruns,
            List<OpenAction> actions,
            List<MissionView.Given> commands,
            HistoryRecorder.Position history,
            @Nullable Long downtime,
            @Nullable Flags flags,
            @Nullable Long questions,
            @Nullable Reading cleanup) {
        public static final Progress START = at(0);

        /** Before the first tick, with the tree's clock at a time. */
        public static Progress at(long time) {
            return new Progress(
                    0,
                    false,
                    false,
                    null,
                    new Reading(time, false),
                    Reading.ZERO,
                    0,
                    0,
                    0,
                    List.of(),
                    List.of(),
                    HistoryRecorder.Position.START,
                    null,
                    Flags.NONE,
                    null,
                    null);
        }

        /**
         * For how long its shard had an owner between this checkpoint and a lease. A running clock went on meanwhile.
         */
        public long unsavedMillis(Lease lease) {
            return Math.max(0, lease.acquiredAt() - savedAt - (lease.downtime() - requireNonNullElse(downtime, 0L)));
        }

        /** Without all that may hold a value from a user or a robot, for when the whole cannot be stored. */
        Progress withoutValues() {
            return new Progress(
                    savedAt,
                    paused,
                    preempted,
                    null,
                    time,
                    active,
                    ticks,
                    skippedTicks,
                    overruns,
                    List.of(),
                    List.of(),
                    history,
                    downtime,
                    null,
                    questions,
                    cleanup);
        }

        /** With its clocks stopped at the beginning of a lease. */
        public Progress stopped(Lease lease) {
            long unsaved = unsavedMillis(lease);
            return new Progress(
                    savedAt,
                    paused,
                    preempted,
                    ending,
                    time.stoppedAfter(unsaved),
                    active.stoppedAfter(unsaved),
                    ticks,
                    skippedTicks,
                    overruns,
                    actions,
                    commands,
                    history,
                    downtime,
                    flags,
                    questions,
                    cleanup == null ? null : cleanup.stoppedAfter(unsaved));
        }

        public Progress withActions(List<OpenAction> others) {
            return new Progress(
                    savedAt,
                    paused,
                    preempted,
                    ending,
                    time,
                    active,
                    ticks,
                    skippedTicks,
                    overruns,
                    others,
                    commands,
                    history,
                    downtime,
                    flags,
                    questions,
                    cleanup);
        }
    }

    /**
     * What {@code MissionLifecycle} knows beside its stage. A checkpoint of 0.1.0 has none.
     *
     * @param pauseReason why an operator must resume the mission before it moves its robot again
     * @param asking whether it is paused only because a preemption has moved its robot
     * @param moved whether it has sent its robot an action
     * @param displaced whether another mission has done so since this one was preempted
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Flags(@Nullable String pauseReason, boolean asking, boolean moved, boolean displaced) {
        public static final Flags NONE = new Flags(null, false, false, false);
    }

    /** What a clock showed, and whether it ran on. */
    public record Reading(long millis, boolean running) {
        public static final Reading ZERO = new Reading(0, false);

        public long after(long elapsed) {
            return running ? millis + elapsed : millis;
        }

        Reading stoppedAfter(long elapsed) {
            return new Reading(after(elapsed), false);
        }
    }

    /**
     * An action or a question that is not over.
     *
     * @param halted whether the tree no longer wants it
     * @param unseenSince if the robot has not accepted it, the wall time from which it may have had the start
     * @param failure why it is being cancelled although the tree wants it
     * @param unsent true if it was suspended before its start left
     * @param lacksCancel true if it ran at the last restart, and the cancel that has been decided since has not left
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record OpenAction(
            String id,
            int node,
            long run,
            int attempt,
            Map<String, Object> inputs,
            MissionView.Phase phase,
            boolean accepted,
            boolean halted,
            long startedAt,
            @Nullable String bootId,
            @Nullable Double progress,
            String message,
            @Nullable Long unseenSince,
            @Nullable String failure,
            @Nullable Boolean unsent,
            @Nullable Boolean lacksCancel) {
        /** The same action at another node of another tree. */
        public OpenAction at(int other) {
            return new OpenAction(
                    id,
                    other,
                    run,
                    attempt,
                    inputs,
                    phase,
                    accepted,
                    halted,
                    startedAt,
                    bootId,
                    progress,
                    message,
                    unseenSince,
                    failure,
                    unsent,
                    lacksCancel);
        }

        /** Throws IllegalArgumentException if the program has no such action. */
        public RemoteAction nodeIn(Program program) {
            if (node >= 1 && node <= program.size() && phase != null && program.node(node) instanceof RemoteAction it) {
                return it;
            }
            throw new IllegalArgumentException("its checkpoint names an action that the tree does not have");
        }
    }

    private record Header(int format) {}

    /** Throws IllegalArgumentException with the reason if it cannot be read. */
    public static Checkpoint read(String json) {
        try {
            int format = Json.read(json, Header.class).format();
            if (format != FORMAT) {
                String reason = "its checkpoint has format " + format + ", and this release reads format " + FORMAT;
                throw format > FORMAT ? new Unsupported(reason) : new IllegalArgumentException(reason);
            }
            Checkpoint checkpoint = Json.read(json, Checkpoint.class);
            Progress progress = checkpoint.progress();
            if (progress == null
                    || ObjectUtils.anyNull(
                            progress.time(),
                            progress.active(),
                            progress.actions(),
                            progress.commands(),
                            progress.history())) {
                throw new IllegalArgumentException("its checkpoint is damaged: a part is missing");
            }
            return checkpoint;
        } catch (JacksonException e) {
            throw new IllegalArgumentException("its checkpoint is damaged: " + e.getOriginalMessage(), e);
        }
    }

    /** The number of parts of the history that leads up to this checkpoint. */
    public int historyParts() {
        return progress.history().parts();
    }

    /** Throws IllegalArgumentException with the reason if it does not fit the program. */
    public TreeState restore(Program program, Commands commands) {
        if (tree == null) {
            throw new IllegalArgumentException("its checkpoint holds no tree");
        }
        return tree.restore(program, commands, true);
    }
}
