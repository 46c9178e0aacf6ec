package dev.sortie.history;

import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.mission.checkpoint.HistoryEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs an edited tree beside a mission's own. Nodes are never matched up: the trees agree for as long as they give the
 * same commands, and the n-th start of one gets the result of the n-th start of the other.
 */
final class TreeComparison implements Playback.Follower {
    private final Playback playback;
    private final Rerun own;
    private final Rerun edited;
    /** For a node of the mission's own tree, the edited tree's run that stands for its latest start. */
    private final Map<Integer, Long> editedRuns = new HashMap<>();

    private @Nullable Difference inBlackboard;
    private @Nullable Difference inConduct;

    TreeComparison(Playback playback, Program program) {
        this.playback = playback;
        own = playback.own;
        edited = new Rerun(program, playback.record.summary.tickPeriodMs());
    }

    /** The first difference in the blackboard. The comparison goes on after it. */
    @Nullable
    Difference inBlackboard() {
        return inBlackboard;
    }

    /** The first difference in commands or result. After it the record no longer says what the robot would do. */
    @Nullable
    Difference inConduct() {
        return inConduct;
    }

    @Override
    public long quietUntil() {
        return edited.quietUntil();
    }

    /** The mission slept until its own next deadline, so the record lacks the ticks that an earlier one needs. */
    @Override
    public boolean stepBefore(long time) {
        long due = edited.due();
        if (due >= time || due >= own.due() || playback.ticks() == 0) {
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
        edited.tick(own.tree.now());
        compare(
                now(),
                own.issued,
                own.tree.board().changed() || edited.tree.board().changed());
    }

    @Override
    public void passed(HistoryEntry entry) {
        if (entry instanceof HistoryEntry.Write write) {
            edited.write(write);
        } else if (entry instanceof HistoryEntry.Telemetry telemetry) {
            edited.sense(telemetry);
        } else if (entry instanceof HistoryEntry.Result result) {
            edited.finish(editedRuns.getOrDefault(result.node(), 0L), result);
        } else if (entry instanceof HistoryEntry.Stop) {
            edited.stop();
            compare(now(), own.issued, true);
        }
    }

    private Difference.Moment now() {
        return new Difference.Moment(playback.ticks(), playback.time());
    }

    private void compare(Difference.Moment moment, List<Issued> expected, boolean written) {
        inConduct = moment.inCommands(expected, edited.issued, this::pairUp);
        if (inConduct == null && !own.result().equals(edited.result())) {
            inConduct = moment.of(
                    "result",
                    own.result(),
                    edited.result(),
                    "The replay gives " + edited.result() + " where the mission gave " + own.result() + ".");
        }
        Failure error = edited.error();
        if (inConduct != null && error != null) {
            inConduct = moment.of("result", own.result(), edited.result(), error.message());
        }
        if (inConduct == null && inBlackboard == null && written) {
            inBlackboard = moment.inBlackboard(own.tree, edited.tree);
        }
    }

    private boolean pairUp(Issued expected, Issued actual) {
        if (!expected.isLike(actual)) {
            return false;
        }
        if (expected.halt() != null) {
            return editedRuns.remove(expected.nodeId(), actual.run());
        }
        editedRuns.put(expected.nodeId(), actual.run());
        return true;
    }
}
