package dev.sortie.history;

import static java.util.Objects.requireNonNull;

import dev.sortie.common.CpuBudget;
import dev.sortie.engine.Program;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.store.RecordStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a mission's own tree through its record, step by step, and checks that it does what it did. */
final class Playback {
    /** Is told of each step of a playback, in order to write a log or to run a second tree beside it. */
    interface Listener {
        Listener NONE = new Listener() {};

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

        /** Some of the record is lost, and the tree has been put into the state with which it goes on. */
        default void resumed(String loss) {}
    }

    final MissionRecord record;
    final ReplayedTree original;
    private final RecordReader reader;
    private final List<TreeCommand> recorded = new ArrayList<>();
    private @Nullable HistoryEntry next;
    private @Nullable Program nextProgram;

    /** In the {@link HistoryEntry.Ticks} that is next, the index of the pair of a gap and a count that is being played. */
    private int pair;

    private long ticksOfPairDone;
    private long ticks;
    private long lastTickTime;
    private long time;
    private long wallAtTimeZero;
    private Difference.Moment commandsMoment = new Difference.Moment(0, 0);
    private List<TreeCommand> sent = List.of();
    private boolean over;
    private @Nullable Difference difference;
    private @Nullable String truncation;

    /** Why the record has broken off, while the playback is on its way to the next segment. */
    private @Nullable String breakCause;

    private @Nullable String loss;
    private int losses;

    /** From the start of the record, or of what is kept of it. */
    Playback(MissionRecord record) {
        this(record, RecordPoint.START);
    }

    /** From the last segment that begins before a point. {@link #hasReached} tells when it is there. */
    Playback(MissionRecord record, RecordPoint point) {
        this(record, record.segmentBefore(point));
    }

    /** From a segment, or with null from the first that is kept. */
    Playback(MissionRecord record, RecordStore.@Nullable Segment segment) {
        this.record = record;
        RecordStore.Segment first = segment != null ? segment : record.firstKept();
        reader = record.read(first);
        original = new ReplayedTree(
                first == null ? record.firstProgram : record.program, record.summary.tickPeriodMs(), false);
        wallAtTimeZero = record.summary.createdAt().toEpochMilli();
        if (first != null) {
            breakCause = RecordReader.REMOVED;
            prepare();
            if (next instanceof HistoryEntry.Head head) {
                next = null;
                resume(head);
                if (segment == null) {
                    noteLoss("The record before tick " + (ticks + 1)
                            + " was removed to keep the records within their caps.");
                }
            }
        }
    }

    long ticks() {
        return ticks;
    }

    /** The tree's clock at the last step. */
    long time() {
        return time;
    }

    /** The wall clock at the last step, as far as the tree's clock tells. */
    long wallMillis() {
        return wallAtTimeZero + time;
    }

    /** Whether the next step lies at or after a point. Call {@link #prepare} first. */
    boolean hasReached(RecordPoint point) {
        long at = wallMillis();
        if (next instanceof HistoryEntry.Dated dated) {
            at = dated.at();
        } else if (next instanceof HistoryEntry.Input input) {
            at = wallAtTimeZero + input.time();
        } else if (next instanceof HistoryEntry.Ticks run) {
            at = wallAtTimeZero + lastTickTime + run.steps()[pair];
        }
        return ticks + 1 >= point.tick() && at >= point.at();
    }

    /** Says what the record lacks of the stretch that has been played, or is null. Of several losses it names the last. */
    @Nullable
    String loss() {
        return loss;
    }

    /** How many stretches were missing so far. */
    int losses() {
        return losses;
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
        return record.bytes() + reader.bytes() + original.bytes();
    }

    /** Reads what the next step needs. If that throws {@link NoRoom}, nothing has changed. */
    void prepare() {
        next = next != null ? next : reader.next();
        if (next instanceof HistoryEntry.Restore restore) {
            nextProgram = record.program(restore.recipe(), original.tree.program());
        } else if (next instanceof HistoryEntry.Head head && breakCause != null) {
            nextProgram = record.program(head.recipe(), record.program);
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
        } else if (entry instanceof HistoryEntry.Head head) {
            next = null;
            reachHead(head, listener);
        } else if (!(entry instanceof HistoryEntry.Input input) || !listener.stepBefore(input.time())) {
            next = null;
            apply(entry);
            listener.applied(entry);
        }
    }

    private void reachHead(HistoryEntry.Head head, Listener listener) {
        if (breakCause != null) {
            String lost = "The record lacks what happened from tick " + ticks + " to tick " + head.ticks()
                    + ", because " + breakCause + ".";
            resume(head);
            noteLoss(lost);
            listener.resumed(lost);
        } else if (checkCommands()) {
            setClock(head);
            compareWith(() -> head.state().restore(original.tree.program(), original, true));
        }
    }

    private void resume(HistoryEntry.Head head) {
        try {
            original.restore(requireNonNull(nextProgram), head.state());
        } catch (IllegalArgumentException e) {
            throw MissionRecord.unreadable(e.getMessage() + ".");
        }
        breakCause = null;
        ticks = head.ticks();
        lastTickTime = head.lastTick();
        recorded.clear();
        sent = List.of();
        setClock(head);
    }

    /** The wall clock may have been set since the tree's clock was started. */
    private void setClock(HistoryEntry.Head head) {
        time = Math.max(time, head.time());
        wallAtTimeZero = head.at() - head.time();
    }

    private void noteLoss(String sentence) {
        loss = sentence;
        losses++;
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
        } else if (entry instanceof HistoryEntry.Clock clock) {
            wallAtTimeZero = clock.at() - clock.time();
        } else if (entry instanceof HistoryEntry.Truncated cut) {
            // The record may have been cut in the middle of the last tick's commands, so those are not checked.
            breakCause = cut.reason();
            over = !reader.goesOn();
            if (over) {
                truncation = (ticks == 0 ? "Nothing of the record is kept" : "The record ends at tick " + ticks)
                        + ", because " + cut.reason() + ".";
            }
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
        if (checkCommands()) {
            compareWith(() -> record.checkpoint.restore(record.program, original));
        }
    }

    private void compareWith(Supplier<TreeState> checkpoint) {
        try {
            difference = new Difference.Moment(ticks, time).inState(checkpoint.get(), original.tree);
        } catch (IllegalArgumentException e) {
            over = true;
            truncation = "The end of the record cannot be checked, because " + e.getMessage() + ".";
        }
    }
}
