package dev.sortie.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.CpuBudget;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Interruptions;
import dev.sortie.engine.RetryPoint;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeCheckpoint;
import dev.sortie.engine.TreeState;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.store.RecordStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Works out from a failed mission's record where a new one goes on. Every method blocks. */
final class Retries {
    private static final int MAX_EARLIER_RETRIES = 100;
    private static final int MAX_SEGMENTS_BACK = 1000;

    /**
     * Where a failure lies in a playback.
     *
     * @param step how many steps come before it, or -1 if there is none
     * @param lastSteps for each parallel node above it that runs on, innermost first, the last step after which it does
     */
    private record FailureStep(long step, Map<Integer, Long> lastSteps) {}

    private final Function<String, MissionRecord> records;
    private final Duration budget;

    Retries(Function<String, MissionRecord> records, Duration budget) {
        this.records = records;
        this.budget = budget;
    }

    /** A failure resets the tree, so the place is not in the last checkpoint. The record is run up to the step before it. */
    TreeCheckpoint failedStep(String mission) {
        MissionRecord record = records.apply(mission);
        Failure error = requireNonNull(record.summary.error());
        boolean inTree = error.kind() == Failure.Kind.FAILURE || error.kind() == Failure.Kind.ERROR;
        int node = inTree ? requireNonNullElse(error.nodeId(), 0) : 0;
        int counted = error.kind() == Failure.Kind.FAILURE ? node : 0;
        List<Integer> parallels = RetryPoint.parallelsAbove(record.program, node);

        // A clean-up or a parallel branch may have gone on for many segments since.
        RecordStore.Segment segment =
                lastOpenSegment(record, record.checkpoint.historyParts(), counted, Long.MAX_VALUE);
        Playback search = new Playback(record, segment);
        long failuresBefore = failures(search, counted);
        FailureStep place = find(search, counted, parallels);
        if (place.step() < 0 && counted != 0 && segment != null) {
            segment = lastOpenSegment(record, segment.part(), counted, failuresBefore);
            search = new Playback(record, segment);
            place = find(search, counted, parallels);
        }
        if (place.step() < 0 && search.loss() != null && (counted != 0 || search.original.tree.isDecided())) {
            throw noPlace(search.loss());
        }
        if (place.step() < 0 && error.kind() == Failure.Kind.FAILURE) {
            throw noPlace("It failed in the mission that this one is a retry of, together with its clean-up.");
        }
        return stateAt(new Playback(record, segment), place, node);
    }

    private TreeCheckpoint stateAt(Playback playback, FailureStep place, int node) {
        MissionRecord record = playback.record;
        run(playback, steps -> steps == place.step());
        TreeState tree = playback.original.tree;
        Interruptions interruptions = tree.interruptionState();
        TreeCheckpoint last = record.checkpoint.tree();
        if (last == null
                || tree.program() != record.program
                || (interruptions != null && interruptions.mode() == Interruptions.Mode.ENDED)) {
            throw noPlace("The mission failed after its tree had ended, or its state was not stored.");
        }
        TreeCheckpoint point = TreeCheckpoint.of(tree);
        // What the branches beside the failed one have done since is not to be done again.
        long done = place.step();
        for (Map.Entry<Integer, Long> parallel : place.lastSteps().entrySet()) {
            long more = parallel.getValue() - done;
            run(playback, steps -> steps == more);
            done += more;
            point = RetryPoint.withBranch(
                    record.program, TreeCheckpoint.of(playback.original.tree), parallel.getKey(), node, point);
        }
        return RetryPoint.of(record.program, point, node, last);
    }

    /**
     * The last segment before a part at whose beginning the tree had not ended, and the node had failed fewer than so
     * many times. Null stands for the first that is kept.
     */
    private static RecordStore.@Nullable Segment lastOpenSegment(
            MissionRecord record, int part, int node, long failures) {
        RecordStore.Segment segment = record.segmentBefore(part);
        for (int back = 0; segment != null && back < MAX_SEGMENTS_BACK; back++) {
            RecordStore.Segment tried = segment;
            boolean fits = Work.briefly(() -> {
                Playback playback = new Playback(record, tried);
                return !playback.original.tree.isDecided() && failures(playback, node) < failures;
            });
            if (fits) {
                return segment;
            }
            segment = record.segmentBefore(segment.part());
        }
        return null;
    }

    /** The entries that the mission was submitted with, on top of those of the mission that it is a retry of. */
    Map<String, @Nullable Object> firstEntries(String mission) {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        String id = mission;
        for (int depth = 0; id != null && depth < MAX_EARLIER_RETRIES; depth++) {
            MissionRecord record = records.apply(id);
            RecordReader first = record.read(null);
            HistoryEntry entry = first.next();
            if (entry instanceof HistoryEntry.Truncated cut) {
                throw Refusal.conflict("The blackboard that mission " + id + " began with is not known, because "
                        + cut.reason() + ". Submit the mission anew.");
            }
            boolean wentOn = entry instanceof HistoryEntry.Restore restore && restore.recipe() == null;
            if ((wentOn ? first.next() : entry) instanceof HistoryEntry.Write write) {
                write.entries().forEach((key, value) -> {
                    if (!entries.containsKey(key)) {
                        entries.put(key, value);
                    }
                });
            }
            id = wentOn ? record.summary.retryOf() : null;
        }
        return entries;
    }

    /** Finds the node's last failure or, without a node, the tree's end. */
    private FailureStep find(Playback playback, int node, List<Integer> parallels) {
        long[] found = {-1};
        long[] failures = {failures(playback, node)};
        int[] losses = {playback.losses()};
        Map<Integer, Long> lastSteps = new LinkedHashMap<>();
        List<Integer> running = new ArrayList<>();
        run(playback, steps -> {
            TreeState tree = playback.original.tree;
            long count = failures(playback, node);
            if (count > failures[0] || (node == 0 && tree.isDecided())) {
                // What shows right after a loss happened within it.
                found[0] = playback.losses() > losses[0] ? -1 : steps - 1;
                lastSteps.clear();
                running.clear();
                running.addAll(tree.program() == playback.record.program ? parallels : List.of());
            }
            failures[0] = count;
            losses[0] = playback.losses();
            running.removeIf(parallel -> tree.status(parallel) != Status.RUNNING);
            running.forEach(parallel -> lastSteps.put(parallel, steps));
            return tree.isDecided();
        });
        return new FailureStep(found[0], lastSteps);
    }

    private static long failures(Playback playback, int node) {
        TreeState tree = playback.original.tree;
        return node == 0 || tree.program() != playback.record.program
                ? 0
                : tree.counters(node).failures();
    }

    /** Runs the record to its end, or until {@code done} says so. That is told the number of steps so far. */
    private void run(Playback playback, LongPredicate done) {
        long[] steps = {0};
        boolean[] stop = {done.test(0)};
        CpuBudget cpu = new CpuBudget(budget);
        boolean inTime = cpu.run(
                () -> {
                    playback.step(Playback.Listener.NONE);
                    stop[0] = done.test(++steps[0]);
                },
                () -> stop[0] || playback.isOver());
        Difference difference = playback.difference();
        String cut =
                !inTime ? playback.outOfTime(cpu) : difference != null ? difference.message() : playback.truncation();
        if (cut != null) {
            throw noPlace(cut);
        }
    }

    private static Refusal noPlace(String why) {
        return Refusal.conflict(
                "The step that failed cannot be found. " + why + " Retry with {\"from\": \"start\"} if that is safe.");
    }
}
