package dev.sortie.history;

import dev.sortie.common.CpuBudget;
import dev.sortie.engine.NodeMatch;
import dev.sortie.engine.Program;
import dev.sortie.engine.Status;
import dev.sortie.engine.Transitions;
import dev.sortie.engine.TreeState;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.model.MissionSummary;
import java.util.Collection;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A mission's log, made piece by piece from its record. One thread at a time may use it. */
public final class Log {
    private static final int PIECE_BYTES = 64 << 10;
    private static final int BYTES_OF_A_NODES_LINES = 400;

    public enum Format {
        JSON_LINES,
        BTLOG
    }

    /** The types of line that a reader can choose among. */
    public static final List<String> TYPES = List.of("node", "blackboard", "telemetry", "action", "state", "command");

    /**
     * What is asked for.
     *
     * @param from a log that begins later than the first tick opens with what the tree held before it
     * @param types the lines to keep, of {@link #TYPES}
     */
    public record Selection(Format format, RecordPoint from, Collection<String> types) {}

    private final Playback playback;
    private final RecordPoint from;
    private final CpuBudget budget;
    private final LogBuffer output = new LogBuffer();
    private final LogWriter writer;
    private final Playback.Listener listener = new LogListener();
    /** The statuses that were last written, by the nodes' present ids. */
    private final byte[] shown;

    private TreeState tree;
    private Transitions transitions;
    private LogWriter.Stamp stamp;
    /** A loss that ends where the playback stands. If the log begins here, the point that was asked for lies in it. */
    private @Nullable String lossBeforeBeginning;

    private boolean begun;
    private boolean over;

    Log(Playback playback, Selection selection, CpuBudget budget) {
        this.playback = playback;
        shown = new byte[playback.record.program.size() + 1];
        from = selection.from();
        this.budget = budget;
        tree = playback.original.tree;
        MissionSummary mission = playback.record.summary;
        stamp = new LogWriter.Stamp(0, 0, mission.createdAt().toEpochMilli());
        writer = selection.format() == Format.BTLOG
                ? new BtLogWriter(output, mission, program())
                : new JsonLinesWriter(output, mission, tree, selection.types());
        transitions = follow();
        lossBeforeBeginning = playback.loss();
        begun = from.isStart() && playback.losses() == 0;
    }

    public Program program() {
        return playback.record.program;
    }

    /** At least what this keeps on the heap between two pieces, without its program. */
    public long bytes() {
        return playback.bytes() + output.waiting() + 2L * PIECE_BYTES;
    }

    /** The next piece, or null after the last. Blocks. After {@link NoRoom} it can be called again, and nothing is lost. */
    public byte @Nullable [] next() {
        if (over || output.waiting() >= PIECE_BYTES) {
            return output.waiting() == 0 ? null : output.take();
        }
        // One tick may give lines for every node, and one with the whole blackboard.
        Work.count(Math.min(LogBuffer.MAX_WAITING, (long) program().size() * BYTES_OF_A_NODES_LINES)
                + 2 * tree.board().bytes());
        boolean inTime =
                budget.run(this::step, () -> playback.isOver() || output.isFull() || output.waiting() >= PIECE_BYTES);
        return Work.unrefused(() -> finishPiece(inTime));
    }

    private byte[] finishPiece(boolean inTime) {
        Difference difference = playback.difference();
        String cut = playback.truncation();
        over = !inTime || output.isFull() || playback.isOver();
        if (output.isFull()) {
            writer.truncated(stamp, "The log reached its limit of " + (LogBuffer.MAX_BYTES >> 20) + " MiB.", true);
        } else if (!inTime) {
            writer.truncated(stampNow(), playback.outOfTime(budget), begun);
        } else if (difference != null) {
            writer.truncated(
                    stamp,
                    "The tree no longer repeats its record at tick " + difference.tick() + ". " + difference.message(),
                    false);
        } else if (cut != null) {
            writer.truncated(stampNow(), cut, false);
        }
        return output.take();
    }

    /** Lines name nodes by their ids in the mission's present tree, also those of a tree that it had before. */
    private Transitions follow() {
        tree = playback.original.tree;
        IntUnaryOperator ids = tree.program() == program()
                ? IntUnaryOperator.identity()
                : new NodeMatch(tree.program(), program())::counterpart;
        writer.follow(tree, ids);
        return new Transitions(tree, (id, previous, to, times) -> {
            int present = ids.applyAsInt(id);
            // A node that went on in another tree has not begun again.
            if (previous != Status.IDLE || to != shown[present] || present == 0) {
                writer.node(stamp, id, previous, to, times);
            }
            shown[present] = (byte) (to == Status.SKIPPED ? Status.IDLE : to);
        });
    }

    private void step() {
        playback.prepare();
        Work.unrefused(() -> {
            writeStep();
            return this;
        });
    }

    private void writeStep() {
        if (!begun && playback.hasReached(from)) {
            begun = true;
            writeState(lossBeforeBeginning);
        }
        lossBeforeBeginning = null;
        playback.step(listener);
    }

    /** Writes where the tree stands, when the lines that led there are left out or lost. */
    private void writeState(@Nullable String loss) {
        stampNow();
        if (loss != null) {
            writer.lost(stamp, loss);
        }
        writer.beganMidRun(stamp);
        for (int id = 1; tree.program() == program() && id < shown.length; id++) {
            if (shown[id] != Status.IDLE && shown[id] != tree.status(id)) {
                writer.node(stamp, id, shown[id], Status.IDLE, 0);
                shown[id] = Status.IDLE;
            }
        }
        transitions.catchUp();
        writer.blackboardWritten(stamp);
    }

    private LogWriter.Stamp stampNow() {
        return stampAt(playback.wallMillis());
    }

    private LogWriter.Stamp stampAt(long wall) {
        stamp = new LogWriter.Stamp(playback.ticks(), playback.time(), Math.max(stamp.at(), wall));
        return stamp;
    }

    private final class LogListener implements Playback.Listener {
        @Override
        public void ticked() {
            if (!begun) {
                return;
            }
            if (tree.isSettled()) {
                // The tick changed nothing, so its repeated evaluations of conditions are left out of the log.
                transitions.catchUp();
                return;
            }
            stampNow();
            transitions.report(TreeEffects.nodeInError(playback.original.tree));
            playback.original.issued.stream()
                    .filter(TreeCommand::standIn)
                    .forEach(command -> writer.standIn(stamp, command));
            if (tree.board().changed()) {
                writer.blackboardWritten(stamp);
            }
        }

        @Override
        public void resumed(String loss) {
            transitions = follow();
            if (begun) {
                writeState(loss);
            } else {
                lossBeforeBeginning = loss;
            }
        }

        @Override
        public void applied(HistoryEntry entry) {
            if (entry instanceof HistoryEntry.Restore) {
                transitions = follow();
            }
            if (!begun) {
                return;
            }
            writer.entry(entry instanceof HistoryEntry.Dated dated ? stampAt(dated.at()) : stampNow(), entry);
            if (TreeEffects.halts(entry)) {
                transitions.report(0);
            }
            if (entry instanceof HistoryEntry.Restore) {
                transitions.catchUp();
            }
            if (TreeEffects.writes(entry)) {
                writer.blackboardWritten(stamp);
            }
        }
    }
}
