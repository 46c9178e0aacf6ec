package dev.sortie.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.Program;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.model.ExpandedXml;
import dev.sortie.model.MissionSummary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntUnaryOperator;

/** The file that BehaviorTree.CPP's FileLogger2 writes: a header with the tree, then nine bytes for each transition. */
final class BtLogWriter implements LogWriter {
    private static final byte[] MAGIC = "BTCPP4-FileLogger2".getBytes(UTF_8);
    private static final byte PROTOCOL = 1;
    private static final int TIMESTAMP_BITS = 48;

    private final LogBuffer output;
    private final long firstMillis;
    private long lastMicros = -1;
    private IntUnaryOperator ids = IntUnaryOperator.identity();

    BtLogWriter(LogBuffer output, MissionSummary mission, Program program) {
        this.output = output;
        firstMillis =
                requireNonNullElse(mission.startedAt(), mission.createdAt()).toEpochMilli();
        byte[] xml = ExpandedXml.of(program).getBytes(UTF_8);
        output.addRegardless(buffer(MAGIC.length + 1 + Integer.BYTES + xml.length + Long.BYTES)
                .put(MAGIC)
                .put(PROTOCOL)
                .putInt(xml.length)
                .put(xml)
                .putLong(firstMillis * 1000)
                .array());
    }

    @Override
    public void follow(TreeState tree, IntUnaryOperator presentIds) {
        ids = presentIds;
    }

    @Override
    public void node(Stamp stamp, int node, int from, int to, long times) {
        int id = ids.applyAsInt(node);
        if (id == 0) {
            return;
        }
        // BehaviorTree.CPP never sets a node to SKIPPED, and resets the root once that has ended.
        int status = to == Status.SKIPPED ? Status.IDLE : to;
        if (status != from) {
            add(stamp, id, status);
        }
        if (id == 1 && Status.isCompleted(status)) {
            add(stamp, id, Status.IDLE);
        }
    }

    private void add(Stamp stamp, long uid, int status) {
        // A microsecond apart, so that a reader that sorts by time keeps the order within a tick.
        lastMicros = Math.max(lastMicros + 1, (stamp.at() - firstMillis) * 1000);
        output.add(buffer(Long.BYTES + 1)
                .putLong(lastMicros | (uid << TIMESTAMP_BITS))
                .put((byte) status)
                .array());
    }

    private static ByteBuffer buffer(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
