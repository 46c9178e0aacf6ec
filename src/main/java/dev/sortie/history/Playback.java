package dev.sortie.history;

import dev.sortie.common.CpuBudget;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.model.MissionView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a mission's own tree through its record, step by step, and checks that it does what it did. */
final class Playback {
    /** Goes along with a playback. */
    interface Follower {
        /** Ticks before this time may be left out. */
        default long quietUntil() {
            return TreeState.NEVER;
        }

        /** Takes a step of its own that lies before this time, if it has one. */
        default boolean stepBefore(long time) {
            return false;
        }

        /** The tree was ticked. */
        default void ticked() {}

        /** The tree has been given the entry, if that is an input. */
        default void passed(HistoryEntry entry) {}
    }

    final MissionRecord record;
    final Rerun own;
    private final List<Issued> recorded = new ArrayList<>();
    private @Nullable HistoryEntry next;
    private int pair;
    private long ticksOfPairDone;
    private long ticks;
    private long lastTickTime;
    private long time;
    private Difference.Moment commandsMoment = new Difference.Moment(0, 0);
    private List<Issued> sent = List.of();
    private boolean over;
    private @Nullable Difference difference;
    private @Nullable String truncation;

    Playback(MissionRecord record) {
        this.record = record;
        own = new Rerun(record.program, record.summary.tickPeriodMs());
    }

    long ticks() {
        return ticks;
    }

    /** The tree's clock at the last step. */
    long time() {
        return time;
    }

    boolean isOver() {
        return over || difference != null;
    }

    /** How the tree strayed from its own record, as only a changed engine or plug-in can make it. */
    @Nullable
    Difference difference() {
        return difference;
    }

    /** Why the record ends before the mission did, or null. */
    @Nullable
    String truncation() {
        return truncation;
    }

    /** Says that the playback was stopped where it is now, because the budget ran out. */
    String outOfTime(CpuBudget budget) {
        return "The request used up its " + budget.total().toSeconds() + " s of CPU time at tick " + ticks + ".";
    }

    void step(Follower follower) {
        HistoryEntry entry = next != null ? next : record.next();
        next = entry;
        if (entry == null) {
            finish();
        } else if (entry instanceof HistoryEntry.Ticks run) {
            stepIn(run.steps(), follower);
        } else if (!(entry instanceof HistoryEntry.Input input) || !follower.stepBefore(input.time())) {
            next = null;
            apply(entry);
            follower.passed(entry);
        }
    }

    private void stepIn(long[] steps, Follower follower) {
        long gap = steps[pair];
        long left = steps[pair + 1] - ticksOfPairDone;
        if (!checkCommands() || follower.stepBefore(lastTickTime + gap)) {
            return;
        }
        long quiet = Math.min(own.quietUntil(), follower.quietUntil()) - lastTickTime;
        long skipped = quiet <= gap ? 0 : gap == 0 ? left : Math.min(left, (quiet - 1) / gap);
        long count = Math.max(1, skipped);
        ticks += count;
        lastTickTime += count * gap;
        time = Math.max(time, lastTickTime);
        ticksOfPairDone += count;
        if (count == left) {
            ticksOfPairDone = 0;
            pair = (pair + 2) % steps.length;
            next = pair == 0 ? null : next;
        }
        if (skipped == 0) {
            own.tick(lastTickTime);
            follower.ticked();
        }
        expectCommands(skipped == 0 ? own.issued : List.of());
    }

    private void apply(HistoryEntry entry) {
        if (entry instanceof HistoryEntry.Input input) {
            time = Math.max(time, input.time());
        }
        if (entry instanceof HistoryEntry.Write write) {
            own.write(write);
        } else if (entry instanceof HistoryEntry.Telemetry telemetry) {
            own.sense(telemetry);
        } else if (entry instanceof HistoryEntry.Result result) {
            own.finish(result.run(), result);
        } else if (entry instanceof HistoryEntry.Stop) {
            checkCommands();
            own.stop();
            expectCommands(own.issued);
        } else if (entry instanceof HistoryEntry.Start start) {
            recorded.add(Issued.start(start.type(), start.inputs(), start.node(), start.run(), false));
        } else if (entry instanceof HistoryEntry.Halt halt) {
            recorded.add(Issued.halt(halt.type(), halt.node(), halt.run()));
        } else if (entry instanceof HistoryEntry.Truncated cut) {
            // The cut may lie among a tick's commands, so those of the last tick prove nothing.
            truncation = "The record ends at tick " + ticks + ", because " + cut.reason() + ".";
            over = true;
        }
    }

    private void expectCommands(List<Issued> issued) {
        commandsMoment = new Difference.Moment(ticks, time);
        sent = issued.isEmpty()
                ? List.of()
                : issued.stream().filter(command -> !command.standIn()).toList();
    }

    /** A tick's commands follow it in the record, so they are checked before the next one. */
    private boolean checkCommands() {
        if (!recorded.isEmpty() || !sent.isEmpty()) {
            difference = commandsMoment.inCommands(recorded, sent, Issued::equals);
            recorded.clear();
            sent = List.of();
        }
        return difference == null;
    }

    private void finish() {
        over = true;
        if (!checkCommands()) {
            return;
        }
        TreeState stored;
        try {
            stored = record.checkpoint.restore(record.program, own);
        } catch (IllegalArgumentException e) {
            truncation = "The end of the record cannot be checked, because " + e.getMessage() + ".";
            return;
        }
        Difference.Moment end = new Difference.Moment(ticks, time);
        difference = end.inBlackboard(stored, own.tree);
        for (int id = 1; difference == null && id <= record.program.size(); id++) {
            MissionView.NodeChange expected = MissionView.NodeChange.of(stored, id);
            MissionView.NodeChange actual = MissionView.NodeChange.of(own.tree, id);
            if (!expected.equals(actual)) {
                difference = end.of(
                        id == 1 ? "result" : "status",
                        expected,
                        actual,
                        "The replay leaves " + record.program.path(id) + " in another status than the mission did.");
            }
        }
    }
}
