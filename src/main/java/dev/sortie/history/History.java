package dev.sortie.history;

import dev.sortie.archive.Archive;
import dev.sortie.archive.Recipes;
import dev.sortie.common.CpuBudget;
import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.mission.checkpoint.Checkpoint;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.MissionState;
import dev.sortie.model.MissionSummary;
import dev.sortie.model.PoolRule;
import dev.sortie.model.Submission;
import dev.sortie.store.MissionRow;
import dev.sortie.store.MissionStore;
import dev.sortie.store.RecordStore;
import dev.sortie.tree.Sources;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Logs and replays of stored missions. Every method blocks. */
public final class History {
    private final Archive archive;
    private final MissionStore store;
    private final Recipes recipes;
    private final Duration budget;

    /** {@code budget} is the CPU time of one log or replay. */
    public History(MissionStore store, Recipes recipes, Duration budget) {
        archive = new Archive(store, recipes);
        this.store = store;
        this.recipes = recipes;
        this.budget = budget;
    }

    public Log log(String mission, Log.Selection selection) {
        return new Log(new Playback(record(mission), selection.from()), selection, new CpuBudget(budget));
    }

    public RecordedRun run(String mission) {
        MissionRecord record = record(mission);
        return RecordedRun.of(record, recipes.body(record.recipe), new CpuBudget(budget));
    }

    /** How much of a record is kept. */
    public RecordView kept(String mission) {
        MissionRow row = archive.row(mission);
        Checkpoint.Progress progress;
        try {
            progress = Checkpoint.read(row.checkpoint()).progress();
        } catch (IllegalArgumentException e) {
            throw MissionRecord.unreadable(e.getMessage());
        }
        RecordStore records = store.records();
        RecordStore.Segment first = records.firstKept(mission);
        long bytes = records.bytes(mission);
        Instant to = Instant.ofEpochMilli(progress.savedAt());
        if (bytes == 0 && progress.history().parts() > 0) {
            return new RecordView(false, null, null, to, progress.ticks(), 0);
        }
        return new RecordView(
                first == null && !progress.history().truncated(),
                first == null
                        ? Json.read(row.summary(), MissionSummary.class).createdAt()
                        : Instant.ofEpochMilli(first.at()),
                first == null ? 1 : first.tick() + 1,
                to,
                progress.ticks(),
                bytes);
    }

    /** Runs the record again from a point, and beside it the edited tree if there is one. */
    public ReplayReport replay(String mission, @Nullable Sources edited, RecordPoint from) {
        MissionRecord record = record(mission);
        Program program = edited == null ? null : loadEdited(recipes.body(record.recipe), edited);
        Playback playback = new Playback(record, from);
        CpuBudget cpu = new CpuBudget(budget);
        boolean reached = from.isStart()
                || cpu.run(() -> playback.step(Playback.Listener.NONE), () -> {
                    playback.prepare();
                    return playback.isOver() || playback.hasReached(from);
                });
        long ticksBefore = playback.ticks();
        TreeComparison comparison = program == null
                ? null
                : new TreeComparison(playback, program, from.isStart() && playback.losses() == 0);
        Playback.Listener listener = comparison != null ? comparison : Playback.Listener.NONE;
        boolean inTime = reached
                && cpu.run(
                        () -> {
                            playback.step(listener);
                            if (comparison != null) {
                                comparison.countMemory();
                            }
                        },
                        () -> playback.isOver() || (comparison != null && comparison.isOver()));

        List<Difference> found = Stream.of(
                        comparison == null ? null : comparison.inBlackboard(),
                        comparison == null ? null : comparison.inCommandsOrResult(),
                        playback.difference())
                .filter(Objects::nonNull)
                .toList();
        String incomplete = inTime ? playback.truncation() : playback.outOfTime(cpu);
        if (reached && comparison != null && comparison.cannotFollow() != null) {
            incomplete = comparison.cannotFollow();
        }
        if (incomplete == null && record.endsBefore(from)) {
            incomplete = "The record ends at tick " + playback.ticks() + ", before the point that was asked for.";
        }
        return new ReplayReport(
                (found.isEmpty() && incomplete != null) ? null : found.isEmpty(),
                edited != null,
                record.summary.state(),
                ticksBefore + 1,
                playback.ticks() - ticksBefore,
                found.isEmpty() ? null : found.get(0),
                found.size() < 2 ? null : found.get(1),
                incomplete,
                playback.loss(),
                program == null
                        ? List.of()
                        : program.telemetryKeys().stream()
                                .filter(key -> !record.program.telemetryKeys().contains(key))
                                .toList());
    }

    /**
     * The submission that retries a failed mission, at the step that failed or {@code fromStart}.
     *
     * @param entries to be written on top of its blackboard
     */
    public Submission retry(
            String mission,
            boolean fromStart,
            Map<String, @Nullable Object> entries,
            Submission.@Nullable Key key,
            String by) {
        MissionRow row = archive.row(mission);
        MissionSummary failed = Json.read(row.summary(), MissionSummary.class);
        if (failed.state() != MissionState.FAILED) {
            throw Refusal.conflict("The mission is " + failed.state() + ". Only one that has FAILED can be retried.");
        }
        Retries retries = new Retries(this::record, budget);
        TreeCheckpoint origin = fromStart ? null : retries.failedStep(mission);
        Map<String, @Nullable Object> blackboard = fromStart ? retries.firstEntries(mission) : new LinkedHashMap<>();
        blackboard.putAll(entries);
        // A mission that has begun keeps its robot, which may carry the load. One that goes back to its pool soon moves
        // to another shard, where a repeated request would not find it, so it gets an idempotency key.
        PoolRule pool = failed.startedAt() == null ? failed.pool() : null;
        return new Submission(
                recipes.body(row.recipe()).sources(),
                failed.libraryTree(),
                failed.libraryTrees(),
                pool != null ? null : failed.robot(),
                failed.name(),
                blackboard,
                failed.tickPeriodMs(),
                failed.priority(),
                failed.preempt(),
                failed.timeoutMs(),
                key != null || pool == null
                        ? key
                        : Submission.Key.of("retry of " + mission, Map.of("retryOf", mission)),
                by,
                new MissionOptions(failed.cleanupTimeoutMs(), failed.onPreempt(), null, failed.overrideHold(), mission)
                        .with(failed.labels(), pool),
                origin);
    }

    /** The main tree that was chosen for the mission is also that of the edited files, unless another one is chosen. */
    private Program loadEdited(Recipes.Body recipe, Sources edited) {
        String mainTree = edited.mainTree() != null ? edited.mainTree() : recipe.mainTree();
        return recipes.check(recipe, new Sources(edited.files(), edited.mainFile(), mainTree))
                .require();
    }

    private MissionRecord record(String mission) {
        return new MissionRecord(mission, archive, store, recipes);
    }
}
