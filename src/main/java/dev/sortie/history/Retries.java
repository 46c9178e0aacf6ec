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
import dev.sortie.mission.checkpoint.HistoryEntry;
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
    private static final Playback.Listener NOBODY = new Playback.Listener() {};

    private final Function<String, Playback> playbacks;
    private final Duration budget;

    Retries(Function<String, Playback> playbacks, Duration budget) {
        this.playbacks = playbacks;
        this.budget = budget;
    }

    /** A failure resets the tree, so the place is not in the last checkpoint. The record is run up to the step before it. */
    TreeCheckpoint failedStep(String mission) {
        Playback playback = playbacks.apply(mission);
        MissionRecord record = playback.record;
        Failure error = requireNonNull(record.summary.error());
        boolean inTree = error.kind() == Failure.Kind.FAILURE || error.kind() == Failure.Kind.ERROR;
        int node = inTree ? requireNonNullElse(error.nodeId(), 0) : 0;
        long step = findStep(playback, error.kind() == Failure.Kind.FAILURE ? node : 0);
        if (step < 0 && error.kind() == Failure.Kind.FAILURE) {
            throw noPlace("It failed in the mission that this one is a retry of, together with its clean-up.");
        }
        Playback before = playbacks.apply(mission);
        run(before, steps -> steps == step);
        TreeState tree = before.original.tree;
        Interruptions interruptions = tree.interruptionState();
        TreeCheckpoint last = record.checkpoint.tree();
        if (last == null
                || tree.program() != record.program
                || (interruptions != null && interruptions.mode() == Interruptions.Mode.ENDED)) {
            throw noPlace("The mission failed after its tree had ended, or its state was not stored.");
        }
        TreeCheckpoint point = TreeCheckpoint.of(tree);
        // What the branches beside the failed one have done since is not to be done again.
        Map<Integer, Long> lasted = stepsLasted(before, RetryPoint.parallelsAbove(record.program, node));
        Playback later = playbacks.apply(mission);
        long done = 0;
        for (Map.Entry<Integer, Long> parallel : lasted.entrySet()) {
            long more = step + parallel.getValue() - done;
            run(later, steps -> steps == more);
            done += more;
            point = RetryPoint.withBranch(
                    record.program, TreeCheckpoint.of(later.original.tree), parallel.getKey(), node, point);
        }
        return RetryPoint.of(record.program, point, node, last.entries());
    }

    /** The entries that the mission was submitted with, on top of those of the mission that it is a retry of. */
    Map<String, @Nullable Object> firstEntries(String mission) {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        String id = mission;
        for (int depth = 0; id != null && depth < MAX_EARLIER_RETRIES; depth++) {
            MissionRecord record = playbacks.apply(id).record;
            HistoryEntry entry = record.next();
            boolean wentOn = entry instanceof HistoryEntry.Restore restore && restore.recipe() == null;
            if ((wentOn ? record.next() : entry) instanceof HistoryEntry.Write write) {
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

    /** How many steps come before the node's last failure or, without a node, before the tree's end. Otherwise -1. */
    private long findStep(Playback playback, int node) {
        long[] found = {-1};
        long[] failures = {0};
        run(playback, steps -> {
            TreeState tree = playback.original.tree;
            long count = node == 0 || tree.program() != playback.record.program
                    ? 0
                    : tree.counters(node).failures();
            if (count > failures[0] || (node == 0 && tree.isDecided())) {
                found[0] = steps - 1;
            }
            failures[0] = count;
            return tree.isDecided();
        });
        return found[0];
    }

    /** For each of the nested nodes that runs on after the next step, for how many more steps it does. */
    private Map<Integer, Long> stepsLasted(Playback playback, List<Integer> innermostFirst) {
        Map<Integer, Long> lasted = new LinkedHashMap<>();
        List<Integer> running = new ArrayList<>(innermostFirst);
        run(playback, steps -> {
            if (steps > 0) {
                running.removeIf(node -> playback.original.tree.status(node) != Status.RUNNING);
                running.forEach(node -> lasted.put(node, steps));
            }
            return running.isEmpty();
        });
        return lasted;
    }

    /** Runs the record to its end, or until {@code done} says so. That is told the number of steps so far. */
    private void run(Playback playback, LongPredicate done) {
        long[] steps = {0};
        boolean[] stop = {done.test(0)};
        CpuBudget cpu = new CpuBudget(budget);
        boolean inTime = cpu.run(
                () -> {
                    playback.step(NOBODY);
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
