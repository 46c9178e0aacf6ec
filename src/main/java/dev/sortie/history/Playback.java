package dev.sortie.history;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.CpuBudget;
import dev.sortie.engine.Program;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.model.MissionView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a mission's own tree through its record, step by step, and checks that it does what it did. */
final class Playback {
    /** Is told of each step of a playback, in order to write a log or to run a second tree beside it. */
    interface Listener {
        /** Ticks before this time may be left out. */
        default long quietUntil() {
            return TreeState.NEVER;
        }

        /** Lets the listener tick a tree of its own before this time. Returns whether it did. */
        default boolean stepBefore(long time) {
            return false;
        }

        /** The tree was ticked. */
        default void ticked() {}

        /** The playback has reached this entry. If it is an input, the tree has already been given it. */
        default void applied(HistoryEntry entry) {}
    }

    final MissionRecord record;
    final ReplayedTree original;
    private final List<TreeCommand> recorded = new ArrayList<>();
    private @Nullable HistoryEntry next;
    private @Nullable Program nextProgram;
    private int pair;
    private long ticksOfPairDone;
    private long ticks;
    private long lastTickTime;
    private long time;
    private Difference.Moment commandsMoment = new Difference.Moment(0, 0);
    private List<TreeCommand> sent = List.of();
    private boolean over;
    private @Nullable Difference difference;
    private @Nullable String truncation;

    Playback(MissionRecord record) {
        this.record = record;
        original = new ReplayedTree(record.firstProgram, record.summary.tickPeriodMs());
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

    /** Where the tree departed from its record, or null. Only a changed engine or plug-in can cause that. */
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

    /** At least what this keeps on the heap, without its program. */
    long bytes() {
        return record.bytes() + original.bytes();
    }

    /** Reads what the next step needs. If that throws {@link NoRoom}, nothing has changed. */
    void prepare() {
        next = next != null ? next : record.next();
        if (next instanceof HistoryEntry.Restore restore) {
            nextProgram = record.program(restore.recipe(), original.tree.program());
        }
        original.countMemory();
    }

    void step(Listener listener) {
        prepare();
        HistoryEntry entry = next;
        if (entry == null) {
            finish();
        } else if (entry instanceof HistoryEntry.Ticks run) {
            stepIn(run.steps(), listener);
        } else if (!(entry instanceof HistoryEntry.Input input) || !listener.stepBefore(input.time())) {
            next = null;
            apply(entry);
            listener.applied(entry);
        }
    }

    private void stepIn(long[] steps, Listener listener) {
        long gap = steps[pair];
        long left = steps[pair + 1] - ticksOfPairDone;
        if (!checkCommands() || listener.stepBefore(lastTickTime + gap)) {
            return;
        }
        long quiet = Math.min(original.quietUntil(), listener.quietUntil()) - lastTickTime;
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
            original.tick(lastTickTime);
            listener.ticked();
        }
        expectCommands(skipped == 0 ? original.issued : List.of());
    }

    private void apply(HistoryEntry entry) {
        if (entry instanceof HistoryEntry.Input input) {
            time = Math.max(time, input.time());
        }
        if (entry instanceof HistoryEntry.Write write) {
            original.write(write);
        } else if (entry instanceof HistoryEntry.Telemetry telemetry) {
            original.setTelemetry(telemetry);
        } else if (entry instanceof HistoryEntry.Result result) {
            original.finish(result.run(), result);
        } else if (entry instanceof HistoryEntry.Stop) {
            checkCommands();
            original.stop();
            expectCommands(original.issued);
        } else if (entry instanceof HistoryEntry.Interrupt interrupt) {
            checkCommands();
            original.interrupt(interrupt);
            expectCommands(original.issued);
        } else if (entry instanceof HistoryEntry.Restore restore) {
            checkCommands();
            original.restore(requireNonNull(nextProgram), restore.state());
        } else if (entry instanceof HistoryEntry.Start start) {
            recorded.add(TreeCommand.start(start.type(), start.inputs(), start.node(), start.run(), false));
        } else if (entry instanceof HistoryEntry.Halt halt) {
            recorded.add(TreeCommand.halt(halt.type(), halt.node(), halt.run()));
        } else if (entry instanceof HistoryEntry.Truncated cut) {
            // The record may have been cut in the middle of the last tick's commands, so those are not checked.
            truncation = "The record ends at tick " + ticks + ", because " + cut.reason() + ".";
            over = true;
        }
    }

    private void expectCommands(List<TreeCommand> issued) {
        commandsMoment = new Difference.Moment(ticks, time);
        sent = issued.isEmpty()
                ? List.of()
                : issued.stream().filter(command -> !command.standIn()).toList();
    }

    /** A tick's commands follow it in the record, so they are checked before the next one. */
    private boolean checkCommands() {
        if (!recorded.isEmpty() || !sent.isEmpty()) {
            difference = commandsMoment.inCommands(recorded, sent, TreeCommand::equals);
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
            stored = record.checkpoint.restore(record.program, original);
        } catch (IllegalArgumentException e) {
            truncation = "The end of the record cannot be checked, because " + e.getMessage() + ".";
            return;
        }
        Difference.Moment end = new Difference.Moment(ticks, time);
        difference = end.inBlackboard(stored, original.tree);
        for (int id = 1; difference == null && id <= record.program.size(); id++) {
            MissionView.NodeChange expected = MissionView.NodeChange.of(stored, id);
            MissionView.NodeChange actual = MissionView.NodeChange.of(original.tree, id);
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
