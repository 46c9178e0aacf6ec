package dev.sortie.history;

import dev.sortie.engine.Failure;
import dev.sortie.engine.NodeMatch;
import dev.sortie.engine.Program;
import dev.sortie.engine.StateTransfer;
import dev.sortie.mission.checkpoint.HistoryEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs an edited tree beside a mission's own. Nodes are never matched up: the trees agree for as long as they give the
 * same commands, and the n-th start of one gets the result of the n-th start of the other.
 */
final class TreeComparison implements Playback.Listener {
    private final Playback playback;
    private final ReplayedTree original;
    private final ReplayedTree edited;
    /** For a node of the mission's own tree, the edited tree's run that stands for its latest start. */
    private final Map<Integer, Long> editedRuns = new HashMap<>();

    private @Nullable Difference inBlackboard;
    private @Nullable Difference inCommandsOrResult;
    private @Nullable String cannotFollow;

    /** Unless {@code fromStart}, the edited tree takes over the state that the playback has reached. */
    TreeComparison(Playback playback, Program program, boolean fromStart) {
        this.playback = playback;
        original = playback.original;
        edited = new ReplayedTree(program, playback.record.summary.tickPeriodMs(), true);
        if (!fromStart) {
            follow();
        }
    }

    /** The first difference in the blackboard. The comparison goes on after it. */
    @Nullable
    Difference inBlackboard() {
        return inBlackboard;
    }

    /** The first difference in commands or result. After it the record no longer says what the robot would do. */
    @Nullable
    Difference inCommandsOrResult() {
        return inCommandsOrResult;
    }

    /** Why the edited tree could not take over the mission's state. Nothing is compared from there on. */
    @Nullable
    String cannotFollow() {
        return cannotFollow;
    }

    boolean isOver() {
        return inCommandsOrResult != null || cannotFollow != null;
    }

    @Override
    public long quietUntil() {
        return edited.quietUntil();
    }

    /**
     * The mission skipped its ticks up to its own next deadline. If the edited tree has an earlier deadline, the record
     * has no tick for it, so that tick is added here.
     */
    @Override
    public boolean stepBefore(long time) {
        long due = edited.due();
        if (due >= time || due >= original.due() || playback.ticks() == 0) {
            return false;
        }
        edited.tick(due);
        compare(
                new Difference.Moment(playback.ticks() + 1, due),
                List.of(),
                edited.tree.board().changed());
        return true;
    }

    @Override
    public void ticked() {
        edited.tick(original.tree.now());
        compare(
                now(),
                original.issued,
                original.tree.board().changed() || edited.tree.board().changed());
    }

    @Override
    public void applied(HistoryEntry entry) {
        if (entry instanceof HistoryEntry.Write write) {
            edited.write(write);
        } else if (entry instanceof HistoryEntry.Telemetry telemetry) {
            edited.setTelemetry(telemetry);
        } else if (entry instanceof HistoryEntry.Result result) {
            edited.finish(editedRuns.getOrDefault(result.node(), 0L), result);
        } else if (entry instanceof HistoryEntry.Stop) {
            edited.stop();
            compare(now(), original.issued, true);
        } else if (entry instanceof HistoryEntry.Restore) {
            follow();
        } else if (entry instanceof HistoryEntry.Interrupt interrupt) {
            edited.interrupt(interrupt);
            compare(now(), original.issued, true);
        }
    }

    @Override
    public void resumed(String loss) {
        follow();
    }

    /** The mission was put into a state, by a retry or with another tree. The edited tree goes on from the same place. */
    private void follow() {
        Program program = edited.tree.program();
        try {
            edited.restore(program, StateTransfer.of(original.tree, new NodeMatch(original.tree.program(), program)));
            editedRuns.clear();
            original.openRuns().forEach((run, action) -> editedRuns.put(action.id(), run));
        } catch (IllegalArgumentException e) {
            cannotFollow = "The edited tree cannot take over after tick " + playback.ticks() + ". " + e.getMessage();
        }
    }

    private Difference.Moment now() {
        return new Difference.Moment(playback.ticks(), playback.time());
    }

    private void compare(Difference.Moment moment, List<TreeCommand> expected, boolean written) {
        if (cannotFollow != null) {
            return;
        }
        inCommandsOrResult = moment.inCommands(expected, edited.issued, this::pairUp);
        if (inCommandsOrResult == null && !original.result().equals(edited.result())) {
            inCommandsOrResult = moment.of(
                    "result",
                    original.result(),
                    edited.result(),
                    "The replay gives " + edited.result() + " where the mission gave " + original.result() + ".");
        }
        Failure error = edited.tree.error();
        if (inCommandsOrResult != null && error != null) {
            inCommandsOrResult = moment.of("result", original.result(), edited.result(), error.message());
        }
        if (inCommandsOrResult == null && inBlackboard == null && written) {
            inBlackboard = moment.inBlackboard(original.tree, edited.tree);
        }
    }

    private boolean pairUp(TreeCommand expected, TreeCommand actual) {
        if (!expected.isLike(actual)) {
            return false;
        }
        if (expected.halt() != null) {
            return editedRuns.remove(expected.nodeId(), actual.run());
        }
        editedRuns.put(expected.nodeId(), actual.run());
        return true;
    }

    /** See {@link ReplayedTree#countMemory}. */
    void countMemory() {
        edited.countMemory();
    }
}
