package dev.sortie.mission.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.common.Json;
import dev.sortie.mission.packing.BitWriter;
import dev.sortie.mission.packing.ValueModel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs one or more parts of a record into a block. Ticks and telemetry go through the models of
 * {@link dev.sortie.mission.packing}, and all else is JSON. A block holds:
 *
 * <ol>
 *   <li>its format, in one byte
 *   <li>the lengths of the decisions, of the raw bits and of the JSON, in four bytes each
 *   <li>the decisions, the raw bits, and the JSON, which is deflated unless it is short
 *   <li>a CRC-32C of all that
 * </ol>
 */
public final class BlockWriter {
    static final byte FORMAT = 1;
    static final int HEADER_BYTES = 1 + 3 * Integer.BYTES;

    /** Deflating less would save little, and slow down the commits of brief missions. */
    static final int DEFLATED_FROM = 1024;

    /** Larger telemetry stays JSON, whose memory is counted while it is read. */
    private static final int MAX_MODELLED_WEIGHT = 16 << 10;

    private final BitWriter coder = new BitWriter();
    private final EntryModel model = new EntryModel(coder);
    private final EntryModel.Text text = new EntryModel.Text(new ArrayList<>(), new ArrayList<>());
    private @Nullable ValueModel values;

    /** A block of one part. */
    public static byte[] pack(List<HistoryEntry> entries) {
        BlockWriter writer = new BlockWriter();
        entries.forEach(writer::add);
        writer.endPart();
        return writer.finish();
    }

    public void add(HistoryEntry entry) {
        if (entry instanceof HistoryEntry.Ticks ticks) {
            model.kind(EntryModel.Kind.TICKS);
            model.ticks(ticks.steps());
        } else if (entry instanceof HistoryEntry.Telemetry report
                && Json.weight(report.values()) <= MAX_MODELLED_WEIGHT) {
            model.kind(EntryModel.Kind.TELEMETRY);
            model.reportTime(report.time());
            values = values != null ? values : new ValueModel(text.words());
            values.write(coder, report.values());
        } else {
            model.kind(EntryModel.Kind.OTHER);
            text.entries().add(entry);
        }
    }

    public void endPart() {
        model.kind(EntryModel.Kind.END_OF_PART);
    }

    public byte[] finish() {
        model.kind(EntryModel.Kind.END);
        byte[] decisions = coder.decisions();
        byte[] raw = coder.rawBits();
        byte[] json = Json.write(text).getBytes(UTF_8);
        byte[] stored = json.length < DEFLATED_FROM ? json : deflate(json);
        ByteBuffer block = ByteBuffer.allocate(
                        HEADER_BYTES + decisions.length + raw.length + stored.length + Integer.BYTES)
                .put(FORMAT)
                .putInt(decisions.length)
                .putInt(raw.length)
                .putInt(json.length)
                .put(decisions)
                .put(raw)
                .put(stored);
        return block.putInt(checksum(block.array())).array();
    }

    /** Of all but the last four bytes. */
    static int checksum(byte[] block) {
        CRC32C sum = new CRC32C();
        sum.update(block, 0, block.length - Integer.BYTES);
        return (int) sum.getValue();
    }

    private static byte[] deflate(byte[] json) {
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        ByteArrayOutputStream deflated = new ByteArrayOutputStream();
        try (OutputStream stream = new DeflaterOutputStream(deflated, deflater)) {
            stream.write(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
        return deflated.toByteArray();
    }
}
